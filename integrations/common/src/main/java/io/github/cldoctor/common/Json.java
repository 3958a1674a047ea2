package io.github.cldoctor.common;

import java.util.Collection;
import java.util.Map;
import java.util.StringJoiner;

/** Writes JSON, so that the plugins add no library to a build's class path. */
final class Json {
  private Json() {}

  /** Renders a map without its null values, a collection, a number, a boolean, or text. */
  static String of(Object value, String indent) {
    String inner = indent + "  ";
    if (value instanceof Map) {
      StringJoiner members = new StringJoiner("," + inner, "{" + inner, indent + "}");
      for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
        if (member.getValue() != null) {
          members.add(quote(member.getKey().toString()) + ": " + of(member.getValue(), inner));
        }
      }
      return members.toString();
    }
    if (value instanceof Collection) {
      StringJoiner items = new StringJoiner("," + inner, "[" + inner, indent + "]");
      ((Collection<?>) value).forEach(item -> items.add(of(item, inner)));
      return items.setEmptyValue("[]").toString();
    }
    boolean bare = value instanceof Number || value instanceof Boolean;
    return bare ? value.toString() : quote(value.toString());
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (c < ' ') {
        quoted.append(String.format("\\u%04x", (int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
