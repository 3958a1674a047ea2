package com.example.money;

/** An amount in cents. Version 2.0 adds {@link #times}. */
public final class Money {
    private final long cents;

    public Money(long cents) {
        this.cents = cents;
    }

    public Money times(int factor) {
        return new Money(cents * factor);
    }

    public String format() {
        return String.format("%d.%02d", cents / 100, cents % 100);
    }
}
