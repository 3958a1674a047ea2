package com.example.shop;

import com.example.invoice.Invoice;
import com.example.money.Money;

/** Prints the invoice of one order. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.out.println(Invoice.render(Checkout.total(new Money(1999), 3)));
    }
}
