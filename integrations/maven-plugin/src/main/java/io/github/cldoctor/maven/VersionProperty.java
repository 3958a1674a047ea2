package io.github.cldoctor.maven;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.DependencyManagement;
import org.apache.maven.model.InputLocation;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.artifact.Artifact;

/** Finds the property through which a module, or a parent of it, manages a library's version. */
final class VersionProperty {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.-]+)}");

  private VersionProperty() {}

  /** Returns null if there is none. A property inside an imported BOM cannot be overridden. */
  static String of(Artifact library, MavenProject project) {
    String module = library.getGroupId() + ":" + library.getArtifactId();
    Dependency managed = entry(project.getDependencyManagement(), module);
    InputLocation at = managed == null ? null : managed.getLocation("version");
    if (at == null || at.getSource() == null) {
      return null;
    }
    String bom = String.valueOf(at.getSource().getModelId()).replaceFirst(":[^:]*$", "");
    for (String name : new String[] {module, bom}) {
      for (MavenProject p = project; p != null; p = p.getParent()) {
        Dependency written = entry(p.getOriginalModel().getDependencyManagement(), name);
        if (written != null) {
          Matcher reference = REFERENCE.matcher(String.valueOf(written.getVersion()));
          String property = reference.matches() ? reference.group(1) : "";
          return library.getBaseVersion().equals(project.getProperties().getProperty(property))
              ? property
              : null;
        }
      }
    }
    return null;
  }

  private static Dependency entry(DependencyManagement management, String module) {
    return management == null
        ? null
        : management.getDependencies().stream()
            .filter(d -> module.equals(d.getGroupId() + ":" + d.getArtifactId()))
            .findFirst()
            .orElse(null);
  }
}
