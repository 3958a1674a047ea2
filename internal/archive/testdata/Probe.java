import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Reads lines of "class path, tab, classes", and prints for each what loading the classes in turn gives. */
public final class Probe {
    private Probe() {}

    public static void main(String[] args) throws Exception {
        for (String line : Files.readAllLines(Paths.get(args[0]), StandardCharsets.UTF_8)) {
            String[] columns = line.split("\t");
            String[] paths = columns[0].split(File.pathSeparator);
            URL[] urls = new URL[paths.length];
            for (int i = 0; i < paths.length; i++) {
                urls[i] = new File(paths[i]).toURI().toURL();
            }
            StringBuilder outcomes = new StringBuilder();
            try (URLClassLoader loader = new URLClassLoader(urls, null)) {
                for (String name : columns[1].split(" ")) {
                    outcomes.append(' ').append(load(loader, name));
                }
            }
            System.out.println(outcomes.substring(1));
        }
    }

    /** A copy is known by the name of its only field. */
    private static String load(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name).getDeclaredFields()[0].getName();
        } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }
}
