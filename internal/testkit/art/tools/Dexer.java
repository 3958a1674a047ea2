import com.android.dx.command.dexer.DxContext;
import com.android.dx.command.dexer.Main;

/** Turns each directory of class files into DIRECTORY.dex, all in one JVM. */
public class Dexer {
  public static void main(String[] directories) throws Exception {
    for (String directory : directories) {
      DxContext context = new DxContext();
      Main.Arguments arguments = new Main.Arguments(context);
      arguments.parseFlags(new String[] {"--core-library", "--min-sdk-version=24", "--output=" + directory + ".dex"});
      arguments.fileNames = new String[] {directory};
      arguments.makeOptionsObjects();
      if (new Main(context).runDx(arguments) != 0) {
        System.exit(1);
      }
    }
  }
}
