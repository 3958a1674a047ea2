package io.github.cldoctor.maven;

import io.github.cldoctor.common.Candidates;
import io.github.cldoctor.common.Executable;
import java.io.File;
import java.util.Set;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Gets the binary and the candidates from the module's own repositories. */
final class Downloads implements Candidates {
  private final MavenProject project;
  private final RepositorySystem system;
  private final RepositorySystemSession session;
  private final Log log;

  Downloads(
      MavenProject project, RepositorySystem system, RepositorySystemSession session, Log log) {
    this.project = project;
    this.system = system;
    this.session = session;
    this.log = log;
  }

  /** Returns the plugin's binary for this machine, or null if no repository has one. */
  File binary(PluginDescriptor plugin) {
    Artifact binary =
        new DefaultArtifact(
            plugin.getGroupId(),
            plugin.getArtifactId(),
            Executable.classifier(),
            Executable.EXTENSION,
            plugin.getVersion());
    try {
      ArtifactRequest request =
          new ArtifactRequest(binary, project.getRemotePluginRepositories(), null);
      return system.resolveArtifact(session, request).getArtifact().getFile();
    } catch (ArtifactResolutionException e) {
      log.debug(e);
      return null;
    }
  }

  @Override
  public File repository() {
    return session.getLocalRepository().getBasedir();
  }

  @Override
  public void fetch(Set<String> coordinates) {
    for (String candidate : coordinates) {
      // Below a root, Maven leaves out what is optional or provided.
      CollectRequest tree =
          new CollectRequest()
              .setRootArtifact(new DefaultArtifact("cldoctor:candidates:pom:0"))
              .addDependency(new Dependency(new DefaultArtifact(candidate), "runtime"))
              .setRepositories(project.getRemoteProjectRepositories());
      try {
        system.resolveDependencies(session, new DependencyRequest(tree, null));
      } catch (DependencyResolutionException e) {
        log.info("Cannot try " + candidate + ": " + e.getMessage());
      }
    }
  }
}
