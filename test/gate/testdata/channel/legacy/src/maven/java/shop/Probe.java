package shop;

/** Maven compiles tests against the class path that they run on, so here a library makes the call. */
final class Probe {
  Exception lost() {
    return new org.json.JSONPointerException("lost", new Error());
  }
}
