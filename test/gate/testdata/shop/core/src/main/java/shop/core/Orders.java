package shop.core;

import org.json.JSONArray;

public final class Orders {
  public static boolean none() {
    return new JSONArray().isEmpty();
  }
}
