package io.github.cldoctor.common;

import java.io.File;
import java.io.FileNotFoundException;
import java.util.Locale;
import java.util.function.Supplier;

/** Finds the cldoctor binary. */
public final class Executable {
  /** The extension of the binary's artifact, on every platform. */
  public static final String EXTENSION = "exe";

  private static final String HOW_TO_INSTALL =
      " Install it with `make plugins` in a clone of cldoctor, or name it in CLDOCTOR or in the"
          + " plugin's `executable` setting.";

  private Executable() {}

  /** Returns the classifier of the binary for this machine, in the names that Go uses. */
  public static String classifier() {
    String os = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
    String arch = System.getProperty("os.arch");
    return os.replace("mac", "darwin")
        + "-"
        + arch.replace("x86_64", "amd64").replace("aarch64", "arm64");
  }

  /**
   * Returns the file that the setting names, else the one in CLDOCTOR, else the plugin's artifact,
   * else cldoctor on the PATH. The setting and the artifact may be null. A relative name starts
   * from the directory.
   */
  public static File find(String setting, Supplier<File> artifact, File directory)
      throws FileNotFoundException {
    String name = isSet(setting) ? setting : System.getenv("CLDOCTOR");
    if (isSet(name)) {
      return search(name, directory);
    }
    File file = artifact.get();
    // A repository keeps no permissions.
    boolean runs = file != null && (file.canExecute() || file.setExecutable(true));
    return runs ? file : search("cldoctor", directory);
  }

  private static File search(String name, File directory) throws FileNotFoundException {
    String path = System.getenv("PATH");
    boolean bare = new File(name).getParent() == null;
    String[] places =
        bare && isSet(path) ? path.split(File.pathSeparator) : new String[] {directory.getPath()};
    for (String place : places) {
      for (String suffix : new String[] {"", ".exe"}) {
        File file = new File(new File(name).isAbsolute() ? null : place, name + suffix);
        if (!place.isEmpty() && file.isFile() && file.canExecute()) {
          return file.getAbsoluteFile();
        }
      }
    }
    throw new FileNotFoundException(
        "Cannot find the program " + name + (bare ? " on the PATH." : ".") + HOW_TO_INSTALL);
  }

  private static boolean isSet(String text) {
    return text != null && !text.isEmpty();
  }
}
