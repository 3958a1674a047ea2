package io.github.cldoctor.gradle;

import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;

/** The settings of the cldoctor block. The task itself tracks the files marked internal. */
public interface CldoctorExtension {
  /** The binary. Default: the CLDOCTOR variable, else the one installed with the plugin. */
  @Internal
  Property<String> getExecutable();

  /** The configuration. Default: cldoctor.toml in the project, else in the root project. */
  @Optional
  @InputFile
  @PathSensitive(PathSensitivity.ABSOLUTE)
  RegularFileProperty getConfig();

  /** The accepted findings. Default: cldoctor-baseline.json in the project, if it exists. */
  @Internal
  RegularFileProperty getBaseline();

  /** The classes where execution starts. Default: all of the project's own code. */
  @Input
  ListProperty<String> getEntries();

  /** The lowest severity that fails the build: error (the default), warning, note or never. */
  @Input
  Property<String> getFailOn();

  /** A packaged file to check in place of the class path. Default: a war project's war. */
  @Optional
  @InputFile
  @PathSensitive(PathSensitivity.ABSOLUTE)
  RegularFileProperty getArchive();

  /** The options of java that the program is started with. Default: those of the application. */
  @Input
  ListProperty<String> getJvmOptions();

  /** Further arguments of cldoctor check. */
  @Input
  ListProperty<String> getArguments();
}
