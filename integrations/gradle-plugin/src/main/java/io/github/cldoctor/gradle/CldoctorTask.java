package io.github.cldoctor.gradle;

import io.github.cldoctor.common.BuildInfo;
import io.github.cldoctor.common.BuildInfo.Role;
import io.github.cldoctor.common.Check;
import io.github.cldoctor.common.Executable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.CompileClasspath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.VerificationException;
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;

/** Checks a project's runtime or test class path for class conflicts. */
@DisableCachingByDefault(because = "the reports hold paths of this machine")
public abstract class CldoctorTask extends DefaultTask {
  private final CldoctorExtension settings;
  private final boolean tests;
  private File installedBinary;
  private Downloads downloads;

  /** Called by Gradle. */
  @Inject
  public CldoctorTask(CldoctorExtension settings, boolean tests) {
    this.settings = settings;
    this.tests = tests;
  }

  boolean ofTests() {
    return tests;
  }

  void useDownloads(File installedBinary, Downloads downloads) {
    this.installedBinary = installedBinary;
    this.downloads = downloads;
  }

  @Nested
  public CldoctorExtension getSettings() {
    return settings;
  }

  /** Whether to write the baseline instead of reading it. */
  @Input
  @Option(option = "write-baseline", description = "Accepts today's findings.")
  public abstract Property<Boolean> getWriteBaseline();

  /** What the reports call the project. */
  @Input
  public abstract Property<String> getModuleName();

  /** The Java release that the project is compiled for. */
  @Input
  public abstract Property<Integer> getRelease();

  /** The class path in the order that the JVM gets it. */
  @Classpath
  public abstract ConfigurableFileCollection getRuntimeClassPath();

  /** The part of it that this project compiles. */
  @Classpath
  public abstract ConfigurableFileCollection getOwnClassPath();

  /** What only this class path has is taken to be provided at run time. */
  @CompileClasspath
  public abstract ConfigurableFileCollection getCompileClassPath();

  /** The root of the runtime dependency graph. */
  @Input
  public abstract Property<ResolvedComponentResult> getRuntimeGraph();

  /** What the build excludes, by the module that it excludes it from. */
  @Input
  public abstract MapProperty<String, List<String>> getExclusions();

  /** The component of each file on the runtime class path. */
  @Input
  public abstract MapProperty<String, String> getRuntimeComponents();

  /** The component of each file on the compile class path. */
  @Input
  public abstract MapProperty<String, String> getCompileComponents();

  /** The files that the binary reads if they exist. */
  @InputFiles
  @PathSensitive(PathSensitivity.ABSOLUTE)
  public abstract ConfigurableFileCollection getConsultedFiles();

  /** The project's script. */
  @Internal
  public abstract Property<File> getBuildFile();

  /** Where the binary runs. */
  @Internal
  public abstract Property<File> getTopDirectory();

  /** Where the reports go. */
  @OutputDirectory
  public abstract DirectoryProperty getReportDirectory();

  /** Returns the binary and the baseline, either of which may not exist yet. */
  @InputFiles
  @PathSensitive(PathSensitivity.ABSOLUTE)
  public List<File> getBinaryAndBaseline() {
    List<File> files = new ArrayList<>();
    if (settings.getBaseline().isPresent()) {
      files.add(settings.getBaseline().getAsFile().get());
    }
    try {
      files.add(findBinary());
    } catch (FileNotFoundException e) {
      getLogger().debug("The task will report this when it runs.", e);
    }
    return files;
  }

  /** Runs the binary. */
  @TaskAction
  public void check() {
    try {
      BuildInfo info = describe();
      if (!info.shipsCode() && !settings.getArchive().isPresent()) {
        getLogger().info("Skipped: the project has no classes and no libraries.");
        return;
      }
      Check check = prepare(info);
      if (!check.run(findBinary(), getTopDirectory().get(), downloads)) {
        getLogger().error("{}", check.output());
        throw new VerificationException(check.failure("gradle " + getName() + " --write-baseline"));
      }
      getLogger().lifecycle("{}", check.output());
    } catch (IOException e) {
      throw new GradleException(e.getMessage(), e);
    }
  }

  private File findBinary() throws FileNotFoundException {
    return Executable.find(
        settings.getExecutable().getOrNull(), () -> installedBinary, getTopDirectory().get());
  }

  private BuildInfo describe() throws IOException {
    BuildInfo info =
        new BuildInfo(getModuleName().get(), tests, getBuildFile().get(), getRelease().get());
    if (!tests) {
      info.jvmOptions(settings.getJvmOptions().get());
    }
    ResolvedComponentResult root = getRuntimeGraph().get();
    Map<String, String> coordinates = Resolution.addGraph(root, getExclusions().get(), info);
    Map<String, String> runtime = getRuntimeComponents().get();
    Set<File> own = getOwnClassPath().getFiles();
    Set<File> shipped = getRuntimeClassPath().getFiles();
    for (File file : shipped) {
      if (own.contains(file)) {
        info.addEntry(file, Resolution.coordinates(root), Role.OWN);
      } else {
        info.addEntry(file, coordinates.get(runtime.get(file.getPath())), Role.LIBRARY);
      }
    }
    // The compiler may see another file, or another version, of a module that ships.
    Map<String, String> compile = getCompileComponents().get();
    for (File file : getCompileClassPath()) {
      if (!shipped.contains(file) && !coordinates.containsKey(compile.get(file.getPath()))) {
        info.addEntry(file, null, Role.PROVIDED);
      }
    }
    return info;
  }

  private Check prepare(BuildInfo info) {
    Check check = new Check(info, getReportDirectory().getAsFile().get());
    check.config(settings.getConfig().getAsFile().getOrNull());
    check.baseline(settings.getBaseline().getAsFile().getOrNull(), getWriteBaseline().get());
    check.option("--fail-on", settings.getFailOn().get());
    settings.getEntries().get().forEach(entry -> check.option("--entry", entry));
    settings.getArguments().get().forEach(check::argument);
    if (settings.getArchive().isPresent()) {
      check.argument(settings.getArchive().getAsFile().get().getPath());
    }
    return check;
  }
}
