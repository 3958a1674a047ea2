package io.github.cldoctor.common;

import java.io.File;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gets, through the build tool, the libraries that the binary wants to try as a fix. */
public interface Candidates {
  /** Returns the directory into which the build tool downloads. */
  File repository();

  /** Downloads each group:artifact:version with its POM and dependencies, as far as they exist. */
  void fetch(Set<String> coordinates);

  /** Returns those that the findings of a JSON report ask for. */
  static Set<String> wantedBy(String report) {
    // A quote inside a JSON string is escaped, so only real keys match.
    String findings = report.split("\"accepted\": *\\[", 2)[0];
    Pattern plain = Pattern.compile("\"(\\w[\\w.-]*:\\w[\\w.-]*:\\w[\\w.+-]*)\"");
    Set<String> wanted = new LinkedHashSet<>();
    Matcher list = Pattern.compile("\"candidates\": *\\[[^{}]*?\\]\\s*[,}]").matcher(findings);
    while (list.find()) {
      for (Matcher item = plain.matcher(list.group()); item.find(); ) {
        wanted.add(item.group(1));
      }
    }
    return wanted;
  }
}
