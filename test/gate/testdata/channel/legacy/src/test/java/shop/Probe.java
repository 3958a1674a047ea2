package shop;

final class Probe {
  boolean none() {
    return new org.json.JSONArray().isEmpty();
  }
}
