package io.github.cldoctor.common;

import java.io.File;
import java.io.FileNotFoundException;

/** Finds the cldoctor binary. */
public final class Executable {
  private static final String HOW_TO_INSTALL =
      " Install it with `go install ./cmd/cldoctor` in a clone of cldoctor. Then put it on the"
          + " PATH, or name it in CLDOCTOR or in the plugin's `executable` setting.";

  private Executable() {}

  /**
   * Returns the file that the setting names, else the one in CLDOCTOR, else cldoctor on the PATH.
   * The setting and the two variables may be null. A relative name starts from the directory.
   */
  public static File find(String setting, String variable, String path, File directory)
      throws FileNotFoundException {
    String name = isSet(setting) ? setting : isSet(variable) ? variable : "cldoctor";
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
