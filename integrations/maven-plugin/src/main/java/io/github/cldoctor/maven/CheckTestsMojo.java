package io.github.cldoctor.maven;

import javax.inject.Inject;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositorySystem;

/** Checks the module's test class path for class conflicts, before the tests run into them. */
@Mojo(
    name = "check-tests",
    defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
public final class CheckTestsMojo extends CheckMojo {
  /** Called by Maven. */
  @Inject
  public CheckTestsMojo(RepositorySystem system, ProjectDependenciesResolver resolver) {
    super(system, resolver);
  }

  @Override
  boolean ofTests() {
    return true;
  }
}
