package com.example.shop;

import com.example.money.Money;

final class Checkout {
    private Checkout() {}

    static Money total(Money price, int quantity) {
        return price.times(quantity);
    }
}
