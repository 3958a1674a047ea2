package io.github.cldoctor.common;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One run of cldoctor check on a module. */
public final class Check {
  /** The configuration that is used, if it exists, in a module or at the top of the build. */
  public static final String DEFAULT_CONFIG = "cldoctor.toml";

  /** The baseline that is used, if it exists, in a module. */
  public static final String DEFAULT_BASELINE = "cldoctor-baseline.json";

  /** The same for a module's tests. */
  public static final String DEFAULT_TEST_BASELINE = "cldoctor-tests-baseline.json";

  /** A candidate's POM may name further ones. */
  private static final int MOST_FETCHES = 3;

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
    String name = info.tests() ? DEFAULT_TEST_BASELINE : DEFAULT_BASELINE;
    File file = setting != null ? setting : inModule(name);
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
   * Runs the binary in the top directory of the build, and says whether the check passed. While
   * it asks for libraries to try as a fix, they are fetched and it runs again.
   *
   * @throws IOException if the check could not be made or is incomplete
   */
  public boolean run(File executable, File topDirectory, Candidates candidates)
      throws IOException {
    Set<String> tried = new HashSet<>();
    for (int round = 0; ; round++) {
      boolean passed = runOnce(executable, topDirectory, candidates.repository());
      Set<String> wanted = Candidates.wantedBy(read(new File(reportDirectory, "report.json")));
      wanted.removeAll(tried);
      if (round == MOST_FETCHES || !tried.addAll(wanted)) {
        return passed;
      }
      candidates.fetch(wanted);
    }
  }

  private boolean runOnce(File executable, File topDirectory, File repository) throws IOException {
    Files.createDirectories(reportDirectory.toPath());
    File log = new File(reportDirectory, "report.txt");
    ProcessBuilder process =
        new ProcessBuilder(prepare(executable))
            .directory(topDirectory)
            .redirectErrorStream(true)
            .redirectOutput(log);
    if (repository.isDirectory()) {
      process.environment().putIfAbsent("CLDOCTOR_REPOSITORY", repository.getAbsolutePath());
    }
    int status = waitFor(process.start());
    output = read(log).trim();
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

  private static String read(File file) throws IOException {
    return new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8);
  }

  private File inModule(String name) {
    return new File(info.buildFile().getParentFile(), name);
  }

  private static File ifExists(File file) {
    return file.exists() ? file : null;
  }
}
