package com.example.invoice;

import com.example.money.Money;

/** A library that is published as one jar, with money 1.0 inside. */
public final class Invoice {
    private Invoice() {}

    public static String render(Money total) {
        return "Total: " + total.format();
    }
}
