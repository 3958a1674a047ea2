package com.example.money;

/** An amount in cents. */
public final class Money {
    private final long cents;

    public Money(long cents) {
        this.cents = cents;
    }

    public String format() {
        return String.format("%d.%02d", cents / 100, cents % 100);
    }
}
