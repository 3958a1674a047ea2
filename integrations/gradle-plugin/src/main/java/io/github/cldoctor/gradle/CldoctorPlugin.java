package io.github.cldoctor.gradle;

import io.github.cldoctor.common.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gradle.api.JavaVersion;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ResolvableDependencies;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.War;
import org.gradle.api.tasks.compile.JavaCompile;

/** Adds the tasks cldoctor, on which check depends, and cldoctorTests to a Java project. */
public final class CldoctorPlugin implements Plugin<Project> {
  private static final String NAME = "cldoctor";

  @Override
  public void apply(Project project) {
    CldoctorExtension settings = project.getExtensions().create(NAME, CldoctorExtension.class);
    settings.getFailOn().convention("error");
    project.getPluginManager().withPlugin("java", java -> addTasks(project, settings));
    project.getPluginManager().withPlugin("war", war -> checkTheWar(project, settings));
    project.getPluginManager().withPlugin("application", app -> takeOptions(project, settings));
  }

  private static void takeOptions(Project project, CldoctorExtension settings) {
    JavaApplication application = project.getExtensions().getByType(JavaApplication.class);
    settings.getJvmOptions().convention(project.provider(() -> optionsOf(application)));
  }

  private static List<String> optionsOf(JavaApplication application) {
    List<String> options = new ArrayList<>();
    application.getApplicationDefaultJvmArgs().forEach(options::add);
    if (application.getMainModule().isPresent()) {
      options.add("--module=" + application.getMainModule().get());
    }
    return options;
  }

  private static void checkTheWar(Project project, CldoctorExtension settings) {
    TaskProvider<War> war = project.getTasks().named("war", War.class);
    settings.getArchive().convention(war.flatMap(War::getArchiveFile));
  }

  private static void addTasks(Project project, CldoctorExtension settings) {
    addTask(project, NAME, settings, false);
    project.getTasks().named("check").configure(check -> check.dependsOn(NAME));

    // The entries and the archive describe the application.
    CldoctorExtension forTests = project.getObjects().newInstance(CldoctorExtension.class);
    forTests.getExecutable().set(settings.getExecutable());
    forTests.getConfig().set(settings.getConfig());
    forTests.getBaseline().set(settings.getBaseline());
    forTests.getFailOn().set(settings.getFailOn());
    forTests.getArguments().set(settings.getArguments());
    addTask(project, NAME + "Tests", forTests, true);

    project.getTasks().register(Downloads.TASK, task -> describeFetch(project, task));
  }

  private static void addTask(
      Project project, String name, CldoctorExtension settings, boolean tests) {
    TaskProvider<CldoctorTask> task =
        project.getTasks().register(name, CldoctorTask.class, settings, tests);
    task.configure(cldoctor -> describeProject(project, cldoctor));
    task.configure(cldoctor -> describeClassPath(project, cldoctor));
  }

  private static void describeFetch(Project project, Task task) {
    task.setDescription("Downloads the libraries that cldoctor wants to try as a fix.");
    task.notCompatibleWithConfigurationCache("it needs the project's repositories");
    task.doLast(running -> Downloads.resolveCandidates(project, running));
  }

  private static void describeProject(Project project, CldoctorTask task) {
    task.setGroup("verification");
    String path = task.ofTests() ? "test" : "runtime";
    task.setDescription("Checks the " + path + " class path for class conflicts.");
    task.useDownloads(Downloads.binary(project), new Downloads(project));
    boolean isRoot = project.getDepth() == 0;
    task.getModuleName().set(isRoot ? project.getName() : project.getPath().substring(1));
    task.getBuildFile().set(project.getBuildFile());
    task.getTopDirectory().set(project.getRootDir());
    String reports = task.ofTests() ? NAME + "-tests" : NAME;
    task.getReportDirectory().convention(project.getLayout().getBuildDirectory().dir(reports));
    task.getWriteBaseline().convention(false);
    // The reports quote lines of the build's files.
    String baseline = task.ofTests() ? Check.DEFAULT_TEST_BASELINE : Check.DEFAULT_BASELINE;
    task.getConsultedFiles().from(project.getBuildFile(), Check.DEFAULT_CONFIG, baseline);
    for (String name :
        new String[] {
          Check.DEFAULT_CONFIG, "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml"
        }) {
      task.getConsultedFiles().from(project.getRootDir().toPath().resolve(name));
    }
  }

  private static void describeClassPath(Project project, CldoctorTask task) {
    SourceSetContainer sets = project.getExtensions().getByType(SourceSetContainer.class);
    SourceSet code = sets.getByName(task.ofTests() ? "test" : "main");
    task.getOwnClassPath().from(code.getOutput(), sets.getByName("main").getOutput());
    task.getRuntimeClassPath().from(project.provider(code::getRuntimeClasspath));
    task.getCompileClassPath().from(project.provider(code::getCompileClasspath));

    ResolvableDependencies runtime = incoming(project, code.getRuntimeClasspathConfigurationName());
    task.getRuntimeGraph().set(runtime.getResolutionResult().getRootComponent());
    Configuration shipped =
        project.getConfigurations().getByName(code.getRuntimeClasspathConfigurationName());
    task.getExclusions().set(project.provider(() -> Resolution.exclusions(shipped)));
    task.getRuntimeComponents().set(componentsOf(runtime));
    task.getCompileComponents()
        .set(componentsOf(incoming(project, code.getCompileClasspathConfigurationName())));

    TaskProvider<JavaCompile> compile =
        project.getTasks().named(code.getCompileJavaTaskName(), JavaCompile.class);
    task.getRelease().set(project.provider(() -> release(compile.get())));
  }

  private static ResolvableDependencies incoming(Project project, String configuration) {
    return project.getConfigurations().getByName(configuration).getIncoming();
  }

  private static Provider<Map<String, String>> componentsOf(ResolvableDependencies dependencies) {
    return dependencies.getArtifacts().getResolvedArtifacts().map(CldoctorPlugin::byFile);
  }

  private static Map<String, String> byFile(Set<ResolvedArtifactResult> artifacts) {
    Map<String, String> components = new TreeMap<>();
    for (ResolvedArtifactResult artifact : artifacts) {
      components.put(
          artifact.getFile().getPath(), Resolution.key(artifact.getId().getComponentIdentifier()));
    }
    return components;
  }

  private static int release(JavaCompile compile) {
    String target = JavaVersion.toVersion(compile.getTargetCompatibility()).getMajorVersion();
    return compile.getOptions().getRelease().getOrElse(Integer.valueOf(target));
  }
}
