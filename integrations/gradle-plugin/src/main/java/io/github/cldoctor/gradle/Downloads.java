package io.github.cldoctor.gradle;

import io.github.cldoctor.common.Candidates;
import io.github.cldoctor.common.Executable;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ResourceBundle;
import java.util.Set;
import org.gradle.StartParameter;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.AttributeContainer;
import org.gradle.api.logging.Logging;
import org.gradle.tooling.GradleConnectionException;
import org.gradle.tooling.GradleConnector;
import org.gradle.tooling.ProjectConnection;

/**
 * Gets the binary and the candidates from the build's own repositories.
 *
 * <p>The candidates are known only while the task runs, when the configuration cache has dropped
 * the repositories with their credentials and filters. So a second build fetches them.
 */
final class Downloads implements Candidates {
  static final String TASK = "cldoctorFetch";
  private static final String PROPERTY = "cldoctor.candidates";

  private final File installation;
  private final File userHome;
  private final File root;
  private final boolean offline;
  private final List<String> arguments = new ArrayList<>();

  Downloads(Project project) {
    StartParameter start = project.getGradle().getStartParameter();
    installation = project.getGradle().getGradleHomeDir();
    userHome = start.getGradleUserHomeDir();
    root = project.getRootDir();
    offline = start.isOffline();
    start.getProjectProperties().forEach((key, value) -> arguments.add("-P" + key + "=" + value));
    start.getSystemPropertiesArgs().forEach((key, text) -> arguments.add("-D" + key + "=" + text));
    start.getInitScripts().forEach(script -> arguments.add("--init-script=" + script));
    Collections.addAll(
        arguments,
        "--no-configuration-cache",
        "-Dorg.gradle.daemon.idletimeout=15000",
        (project.getDepth() == 0 ? "" : project.getPath()) + ":" + TASK);
  }

  @Override
  public File repository() {
    return new File(userHome, "caches/modules-2/files-2.1");
  }

  @Override
  public void fetch(Set<String> coordinates) {
    if (offline) {
      return;
    }
    try (ProjectConnection build =
        GradleConnector.newConnector()
            .useInstallation(installation)
            .useGradleUserHomeDir(userHome)
            .forProjectDirectory(root)
            .connect()) {
      build
          .newBuild()
          .setJavaHome(new File(System.getProperty("java.home")))
          .withArguments(arguments)
          .addArguments("-P" + PROPERTY + "=" + String.join(",", coordinates))
          .run();
    } catch (GradleConnectionException e) {
      Logging.getLogger(Downloads.class).warn("Cannot try {}: {}", coordinates, e.getCause());
    }
  }

  /** Is the action of the task in the second build. */
  static void resolveCandidates(Project project, Task task) {
    AttributeContainer wanted =
        project.getConfigurations().getByName("runtimeClasspath").getAttributes();
    String all = project.getProviders().gradleProperty(PROPERTY).getOrElse("");
    for (String candidate : all.isEmpty() ? new String[0] : all.split(",")) {
      Dependency library = project.getDependencies().create(candidate);
      Configuration alone = project.getConfigurations().detachedConfiguration(library);
      wanted.keySet().forEach(key -> copy(key, wanted, alone.getAttributes()));
      task.getLogger().info("{}: {}", candidate, filesOf(alone));
    }
  }

  private static <T> void copy(Attribute<T> key, AttributeContainer from, AttributeContainer to) {
    to.attribute(key, from.getAttribute(key));
  }

  /** Returns the plugin's binary for this machine, or null if no repository has one. */
  static File binary(Project project) {
    String plugin = ResourceBundle.getBundle("cldoctor-plugin").getString("coordinates");
    String notation = plugin + ":" + Executable.classifier() + "@" + Executable.EXTENSION;
    // The script that names the plugin's version has the repositories that it came from.
    List<ConfigurationContainer> places = new ArrayList<>();
    for (Project p = project; p != null; p = p.getParent()) {
      places.add(p.getBuildscript().getConfigurations());
    }
    places.add(project.getConfigurations());
    for (ConfigurationContainer place : places) {
      Dependency binary = project.getDependencies().create(notation);
      Set<File> found = filesOf(place.detachedConfiguration(binary));
      if (!found.isEmpty()) {
        return found.iterator().next();
      }
    }
    return null;
  }

  private static Set<File> filesOf(Configuration configuration) {
    return configuration.getIncoming().artifactView(v -> v.setLenient(true)).getFiles().getFiles();
  }
}
