package io.github.cldoctor.gradle;

import io.github.cldoctor.common.Check;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gradle.api.JavaVersion;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ResolvableDependencies;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.War;
import org.gradle.api.tasks.compile.JavaCompile;

/** Adds the task cldoctor to a Java project, and makes check depend on it. */
public final class CldoctorPlugin implements Plugin<Project> {
  private static final String NAME = "cldoctor";

  @Override
  public void apply(Project project) {
    CldoctorExtension settings = project.getExtensions().create(NAME, CldoctorExtension.class);
    settings.getFailOn().convention("error");
    project.getPluginManager().withPlugin("java", java -> addTask(project, settings));
    project.getPluginManager().withPlugin("war", war -> checkTheWar(project, settings));
  }

  private static void checkTheWar(Project project, CldoctorExtension settings) {
    TaskProvider<War> war = project.getTasks().named("war", War.class);
    settings.getArchive().convention(war.flatMap(War::getArchiveFile));
  }

  private static void addTask(Project project, CldoctorExtension settings) {
    TaskProvider<CldoctorTask> task =
        project.getTasks().register(NAME, CldoctorTask.class, settings);
    task.configure(cldoctor -> describeProject(project, cldoctor));
    task.configure(cldoctor -> describeClassPath(project, cldoctor));
    project.getTasks().named("check").configure(check -> check.dependsOn(task));
  }

  private static void describeProject(Project project, CldoctorTask task) {
    task.setGroup("verification");
    task.setDescription("Checks the runtime class path for class conflicts.");
    boolean isRoot = project.getDepth() == 0;
    task.getModuleName().set(isRoot ? project.getName() : project.getPath().substring(1));
    task.getBuildFile().set(project.getBuildFile());
    task.getTopDirectory().set(project.getRootDir());
    task.getReportDirectory().convention(project.getLayout().getBuildDirectory().dir(NAME));
    task.getWriteBaseline().convention(false);
    // The reports quote lines of the build's files.
    task.getConsultedFiles()
        .from(project.getBuildFile(), Check.DEFAULT_CONFIG, Check.DEFAULT_BASELINE);
    for (String name :
        new String[] {
          Check.DEFAULT_CONFIG, "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml"
        }) {
      task.getConsultedFiles().from(project.getRootDir().toPath().resolve(name));
    }
  }

  private static void describeClassPath(Project project, CldoctorTask task) {
    SourceSet main =
        project.getExtensions().getByType(SourceSetContainer.class).getByName("main");
    task.getOwnClassPath().from(main.getOutput());
    task.getRuntimeClassPath().from(project.provider(main::getRuntimeClasspath));
    task.getCompileClassPath().from(project.provider(main::getCompileClasspath));

    ResolvableDependencies runtime = incoming(project, main.getRuntimeClasspathConfigurationName());
    task.getRuntimeGraph().set(runtime.getResolutionResult().getRootComponent());
    Configuration shipped =
        project.getConfigurations().getByName(main.getRuntimeClasspathConfigurationName());
    task.getExclusions().set(project.provider(() -> Resolution.exclusions(shipped)));
    task.getRuntimeComponents().set(componentsOf(runtime));
    task.getCompileComponents()
        .set(componentsOf(incoming(project, main.getCompileClasspathConfigurationName())));

    TaskProvider<JavaCompile> compile =
        project.getTasks().named(main.getCompileJavaTaskName(), JavaCompile.class);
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
