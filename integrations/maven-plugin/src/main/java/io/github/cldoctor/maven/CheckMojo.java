package io.github.cldoctor.maven;

import io.github.cldoctor.common.BuildInfo;
import io.github.cldoctor.common.Check;
import io.github.cldoctor.common.Executable;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositorySystem;

/** Checks the module's runtime class path for class conflicts. */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public class CheckMojo extends AbstractMojo {
  private final RepositorySystem system;
  private final ProjectDependenciesResolver resolver;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Parameter(defaultValue = "${plugin}", readonly = true, required = true)
  private PluginDescriptor plugin;

  /** The binary. Default: the CLDOCTOR variable, else the one installed with the plugin. */
  @Parameter(property = "cldoctor.executable")
  private String executable;

  /** The configuration. Default: cldoctor.toml in the module, else in the nearest parent. */
  @Parameter(property = "cldoctor.config")
  private File config;

  /** The accepted findings. Default: cldoctor-baseline.json in the module, if it exists. */
  @Parameter(property = "cldoctor.baseline")
  private File baseline;

  /** Accepts today's findings by writing the baseline. */
  @Parameter(property = "cldoctor.writeBaseline", defaultValue = "false")
  private boolean writeBaseline;

  /** The classes where execution starts. Default: all of the module's own code. */
  @Parameter(property = "cldoctor.entries")
  private List<String> entries = new ArrayList<>();

  /** The lowest severity that fails the build: error, warning, note or never. */
  @Parameter(property = "cldoctor.failOn", defaultValue = "error")
  private String failOn;

  /** A packaged file to check in place of the class path. Default: a war module's war. */
  @Parameter(property = "cldoctor.archive")
  private File archive;

  /** The options of java that the program is started with. */
  @Parameter(property = "cldoctor.jvmOptions")
  private List<String> jvmOptions = new ArrayList<>();

  /** Further arguments of cldoctor check. */
  @Parameter(property = "cldoctor.arguments")
  private List<String> arguments = new ArrayList<>();

  /** Skips the check. */
  @Parameter(property = "cldoctor.skip", defaultValue = "false")
  private boolean skip;

  /** Called by Maven. */
  @Inject
  public CheckMojo(RepositorySystem system, ProjectDependenciesResolver resolver) {
    this.system = system;
    this.resolver = resolver;
  }

  boolean ofTests() {
    return false;
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (ofTests()) {
      // These describe the application.
      archive = null;
      entries = new ArrayList<>();
    }
    if (skip || "pom".equals(project.getPackaging()) && archive == null) {
      getLog().info(skip ? "Skipped." : "Skipped: a pom has no class path.");
      return;
    }
    try {
      BuildInfo info =
          ProjectInfo.describe(
              project, ofTests(), system, session.getRepositorySession(), resolver);
      if (!ofTests()) {
        info.jvmOptions(jvmOptions);
      }
      if (info.shipsCode() || archive != null) {
        run(configure(info));
      } else {
        getLog().info("Skipped: the module has no classes and no libraries.");
      }
    } catch (IOException | DependencyResolutionException e) {
      throw new MojoExecutionException(e.getMessage(), e);
    }
  }

  private Check configure(BuildInfo info) {
    String reports = ofTests() ? "cldoctor-tests" : "cldoctor";
    Check check = new Check(info, new File(project.getBuild().getDirectory(), reports));
    check.config(config != null ? config : inheritedConfig());
    check.baseline(baseline, writeBaseline);
    check.option("--fail-on", failOn);
    entries.forEach(entry -> check.option("--entry", entry));
    arguments.forEach(check::argument);
    File packaged = ofTests() ? null : project.getArtifact().getFile();
    if (archive != null) {
      check.argument(archive.getAbsolutePath());
    } else if ("war".equals(project.getPackaging()) && packaged != null && packaged.isFile()) {
      check.argument(packaged.getAbsolutePath());
    }
    return check;
  }

  /** Follows the parents, so that the result does not depend on where Maven is started. */
  private File inheritedConfig() {
    for (MavenProject p = project; p != null && ProjectInfo.pomOf(p) != null; p = p.getParent()) {
      File file = new File(ProjectInfo.pomOf(p).getParentFile(), Check.DEFAULT_CONFIG);
      if (file.exists()) {
        return file;
      }
    }
    return null;
  }

  private void run(Check check) throws IOException, MojoFailureException {
    File top = new File(session.getExecutionRootDirectory());
    Downloads downloads = new Downloads(project, system, session.getRepositorySession(), getLog());
    File binary = Executable.find(executable, () -> downloads.binary(plugin), top);
    // One message, as a level in front of every line would spoil the text to paste.
    if (check.run(binary, top, downloads)) {
      getLog().info("\n" + check.output());
    } else {
      getLog().error("\n" + check.output());
      throw new MojoFailureException(check.failure("mvn verify -Dcldoctor.writeBaseline"));
    }
  }
}
