package shop;

import shop.core.Orders;

public final class Main {
  public static void main(String[] args) {
    System.out.println(Orders.none() ? "no orders" : "orders");
  }
}
