package io.github.cldoctor.maven;

import io.github.cldoctor.common.BuildInfo;
import io.github.cldoctor.common.BuildInfo.Role;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.InputLocation;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionRequest;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.util.graph.transformer.ConflictResolver;

/** Describes a Maven module as a build-info file. */
final class ProjectInfo {
  private static final Pattern RELEASE = Pattern.compile("\\s*(?:1\\.)?(\\d{1,3})\\s*");

  private final MavenProject project;
  private final boolean tests;
  private final BuildInfo info;
  private final Declarations declarations;
  private final Set<DependencyNode> visited = Collections.newSetFromMap(new IdentityHashMap<>());

  private ProjectInfo(MavenProject project, boolean tests, Declarations declarations) {
    this.tests = tests;
    this.project = project;
    this.declarations = declarations;
    this.info = new BuildInfo(project.getArtifactId(), tests, pomOf(project), release(project));
  }

  /**
   * Returns the file that the module was read from, or null for a parent from a repository. Plugins
   * that generate a POM point the project at theirs, which may lie in the build directory.
   */
  static File pomOf(MavenProject project) {
    File original = project.getModel().getPomFile();
    return original != null ? original : project.getFile();
  }

  static BuildInfo describe(
      MavenProject project,
      boolean tests,
      RepositorySystem system,
      RepositorySystemSession session,
      ProjectDependenciesResolver resolver)
      throws IOException, DependencyResolutionException {
    // Without this, Maven keeps only the first path to each library.
    DefaultRepositorySystemSession verbose = new DefaultRepositorySystemSession(session);
    verbose.setConfigProperty(ConflictResolver.CONFIG_PROP_VERBOSE, true);
    DependencyResolutionRequest request = new DefaultDependencyResolutionRequest(project, verbose);
    request.setResolutionFilter((node, parents) -> false);

    ProjectInfo description =
        new ProjectInfo(project, tests, new Declarations(project, system, session));
    description.addClassPath();
    for (DependencyNode direct : resolver.resolve(request).getDependencyGraph().getChildren()) {
      description.declare(description.addTree(direct), direct);
    }
    return description.info;
  }

  private void addClassPath() throws IOException {
    if (tests) {
      info.addEntry(new File(project.getBuild().getTestOutputDirectory()), null, Role.OWN);
    }
    File classes = new File(project.getBuild().getOutputDirectory());
    info.addEntry(classes, coordinates(project.getArtifact()), Role.OWN);
    for (Artifact artifact : project.getArtifacts()) {
      if (artifact.getArtifactHandler().isAddedToClasspath() && artifact.getFile() != null) {
        Role role = ships(artifact.getScope()) ? Role.LIBRARY : Role.PROVIDED;
        info.addEntry(artifact.getFile(), coordinates(artifact), role);
      }
    }
  }

  private BuildInfo.Node addTree(DependencyNode tree) {
    org.eclipse.aether.artifact.Artifact self = tree.getArtifact();
    BuildInfo.Node node =
        info.addDependency(
            String.join(":", self.getGroupId(), self.getArtifactId(), self.getBaseVersion()));
    declarations.describe(tree, node);
    node.versionProperty(VersionProperty.of(self, project));
    for (DependencyNode child : tree.getChildren()) {
      node.requires(child.getArtifact().getGroupId(), child.getArtifact().getArtifactId());
      boolean won = child.getData().get(ConflictResolver.NODE_DATA_WINNER) == null;
      if (won && visited.add(child)) {
        addTree(child);
      }
    }
    return node;
  }

  private void declare(BuildInfo.Node node, DependencyNode direct) {
    node.direct(ships(direct.getDependency().getScope()));
    org.eclipse.aether.artifact.Artifact artifact = direct.getArtifact();
    for (Dependency dependency : project.getDependencies()) {
      String implied = "test-jar".equals(dependency.getType()) ? "tests" : "";
      InputLocation at = dependency.getLocation("artifactId");
      if (artifact.getGroupId().equals(dependency.getGroupId())
          && artifact.getArtifactId().equals(dependency.getArtifactId())
          && artifact.getClassifier().equals(Objects.toString(dependency.getClassifier(), implied))
          && at != null
          && at.getLineNumber() > 0
          && at.getSource() != null
          && at.getSource().getLocation() != null) {
        node.declared(at.getSource().getLocation(), at.getLineNumber());
      }
    }
  }

  private boolean ships(String scope) {
    return tests || Artifact.SCOPE_COMPILE.equals(scope) || Artifact.SCOPE_RUNTIME.equals(scope);
  }

  private static String coordinates(Artifact artifact) {
    return String.join(
        ":", artifact.getGroupId(), artifact.getArtifactId(), artifact.getBaseVersion());
  }

  /** Reads the compiler's settings in the compiler plugin's own order of precedence. */
  private static Integer release(MavenProject project) {
    Xpp3Dom configuration = compilerConfiguration(project);
    for (String name : new String[] {"release", "target"}) {
      Xpp3Dom setting = configuration == null ? null : configuration.getChild(name);
      String value =
          setting != null
              ? setting.getValue()
              : System.getProperty(
                  "maven.compiler." + name,
                  project.getProperties().getProperty("maven.compiler." + name));
      Matcher number = RELEASE.matcher(Objects.toString(value, ""));
      if (number.matches()) {
        return Integer.valueOf(number.group(1));
      }
    }
    return null;
  }

  /** Maven has merged the plugin's own settings into those of each execution. */
  private static Xpp3Dom compilerConfiguration(MavenProject project) {
    Plugin compiler = project.getPlugin("org.apache.maven.plugins:maven-compiler-plugin");
    if (compiler == null) {
      return null;
    }
    // A build with Kotlin switches default-compile off, and compiles in an execution of its own.
    Comparator<PluginExecution> defaultFirst =
        Comparator.comparing(execution -> !"default-compile".equals(execution.getId()));
    return (Xpp3Dom)
        compiler.getExecutions().stream()
            .filter(execution -> execution.getGoals().contains("compile"))
            .filter(execution -> !"none".equals(execution.getPhase()))
            .min(defaultFirst)
            .map(PluginExecution::getConfiguration)
            .orElse(compiler.getConfiguration());
  }
}
