package io.github.cldoctor.common;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One run of cldoctor check on a module. */
public final class Check {
  /** The configuration that is used, if it exists, in a module or at the top of the build. */
  public static final String DEFAULT_CONFIG = "cldoctor.toml";

  /** The baseline that is used, if it exists, in a module. */
  public static final String DEFAULT_BASELINE = "cldoctor-baseline.json";

  private static final String[][] REPORTS = {
    {"sarif", "report.sarif"},
    {"json", "report.json"},
    {"html", "report.html"},
    {"markdown", "report.md"},
    {"gitlab", "gitlab.json"},
    {"github", "github.txt"},
  };

  private final BuildInfo info;
  private final File reportDirectory;
  private final List<String> options = new ArrayList<>();
  private String output = "";

  /** Prepares a run that leaves its files in the directory. */
  public Check(BuildInfo info, File reportDirectory) {
    this.info = info;
    this.reportDirectory = reportDirectory;
  }

  /** Uses a configuration file; null stands for the default. */
  public void config(File setting) {
    option("--config", setting != null ? setting : ifExists(inModule(DEFAULT_CONFIG)));
  }

  /** Reads or writes a baseline; null stands for the default. */
  public void baseline(File setting, boolean write) {
    File file = setting != null ? setting : inModule(DEFAULT_BASELINE);
    option(
        write ? "--write-baseline" : "--baseline",
        write || setting != null ? file : ifExists(file));
  }

  /** Passes an option, unless its value is null. */
  public void option(String name, Object value) {
    if (value != null) {
      options.add(name + "=" + value);
    }
  }

  /** Passes an argument as it is. */
  public void argument(String argument) {
    options.add(argument);
  }

  /**
   * Runs the binary in the top directory of the build, and says whether the check passed.
   *
   * @throws IOException if the check could not be made or is incomplete
   */
  public boolean run(File executable, File topDirectory) throws IOException {
    Files.createDirectories(reportDirectory.toPath());
    File log = new File(reportDirectory, "report.txt");
    Process process =
        new ProcessBuilder(prepare(executable))
            .directory(topDirectory)
            .redirectErrorStream(true)
            .redirectOutput(log)
            .start();
    int status = waitFor(process);
    output = new String(Files.readAllBytes(log.toPath()), StandardCharsets.UTF_8).trim();
    if (status != 0 && status != 1) {
      throw new IOException("cldoctor could not check " + info.name() + ":\n" + output);
    }
    return status == 0;
  }

  /** Returns the text report of the run. */
  public String output() {
    return output;
  }

  /** Returns the message for a failed check, given the command that writes a baseline. */
  public String failure(String baselineCommand) {
    return String.format(
        "cldoctor found class conflicts in %s. Fix them as shown above and in %s,"
            + " or accept today's with `%s`.",
        info.name(), new File(reportDirectory, "report.html"), baselineCommand);
  }

  private List<String> prepare(File executable) throws IOException {
    File infoFile = new File(reportDirectory, "build-info.json");
    info.write(infoFile);
    List<String> command = new ArrayList<>();
    Collections.addAll(command, executable.getPath(), "check", "--build-info=" + infoFile);
    // Code scanning takes several runs of one tool only if their categories differ.
    command.add("--sarif-category=" + info.name());
    if (info.buildFile().isFile()) {
      command.add("--anchor=" + info.buildFile());
    }
    for (String[] report : REPORTS) {
      File file = new File(reportDirectory, report[1]);
      Files.deleteIfExists(file.toPath());
      command.add("--output=" + report[0] + "=" + file);
    }
    command.addAll(options);
    return command;
  }

  private static int waitFor(Process process) throws IOException {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new IOException("cldoctor was interrupted", e);
    }
  }

  private File inModule(String name) {
    return new File(info.buildFile().getParentFile(), name);
  }

  private static File ifExists(File file) {
    return file.exists() ? file : null;
  }
}
