package io.github.cldoctor.maven;

import io.github.cldoctor.common.BuildInfo;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.ArtifactDescriptorException;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;

/** Copies what each library declares, and what the module excludes from it. */
final class Declarations {
  private final MavenProject project;
  private final RepositorySystem system;
  private final RepositorySystemSession session;

  Declarations(MavenProject project, RepositorySystem system, RepositorySystemSession session) {
    this.project = project;
    this.system = system;
    this.session = session;
  }

  void describe(DependencyNode library, BuildInfo.Node node) {
    node.excludes(exclusionsOn(library.getArtifact()));
    // Maven has read the same POM to resolve the graph, so this downloads nothing.
    ArtifactDescriptorRequest request =
        new ArtifactDescriptorRequest(
            library.getArtifact(), library.getRepositories(), library.getRequestContext());
    List<BuildInfo.Request> requests = new ArrayList<>();
    try {
      List<Dependency> all = system.readArtifactDescriptor(session, request).getDependencies();
      for (Dependency declared : all) {
        if (!"test".equals(declared.getScope())) {
          requests.add(requestOf(declared));
        }
      }
    } catch (ArtifactDescriptorException e) {
      return; // the binary then looks for evidence by itself
    }
    // A library without a POM gets an empty descriptor, which must not pass for a declaration.
    if (!requests.isEmpty()) {
      node.declares(requests);
    }
  }

  private static BuildInfo.Request requestOf(Dependency declared) {
    Artifact artifact = declared.getArtifact();
    String coordinates =
        String.join(":", artifact.getGroupId(), artifact.getArtifactId(), artifact.getVersion());
    List<String> exclusions = new ArrayList<>();
    declared.getExclusions().forEach(e -> exclusions.add(e.getGroupId() + ":" + e.getArtifactId()));
    return new BuildInfo.Request(coordinates, artifact.getExtension(), artifact.getClassifier())
        .scope(declared.getScope(), declared.isOptional())
        .excludes(exclusions);
  }

  private Set<String> exclusionsOn(Artifact library) {
    List<org.apache.maven.model.Dependency> all = new ArrayList<>(project.getDependencies());
    if (project.getDependencyManagement() != null) {
      all.addAll(project.getDependencyManagement().getDependencies());
    }
    Set<String> exclusions = new LinkedHashSet<>();
    for (org.apache.maven.model.Dependency line : all) {
      if (library.getGroupId().equals(line.getGroupId())
          && library.getArtifactId().equals(line.getArtifactId())) {
        line.getExclusions().forEach(e -> exclusions.add(e.getGroupId() + ":" + e.getArtifactId()));
      }
    }
    return exclusions;
  }
}
