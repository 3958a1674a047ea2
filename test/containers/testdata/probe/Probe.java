package probe;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Loads classes through the context loader and its ancestors, and ends the process.
 *
 * <p>The property "loaders" names them, the innermost first. Each line of the file questions.txt has a loader and a
 * class, and gets a line in answers.txt: the throwable or nothing, the defining loader and the code source.
 */
public final class Probe {
    private Probe() {
    }

    public static void main(String[] args) throws Exception {
        run();
    }

    public static void run() throws Exception {
        List<ClassLoader> loaders = new ArrayList<>();
        for (ClassLoader loader = Thread.currentThread().getContextClassLoader(); loader != null; loader = loader.getParent()) {
            loaders.add(loader);
        }
        answer(loaders);
    }

    public static void answer(List<ClassLoader> loaders) throws Exception {
        List<String> names = Arrays.asList(System.getProperty("loaders").split(","));
        try (PrintWriter answers = new PrintWriter("answers.txt", "UTF-8")) {
            for (String line : Files.readAllLines(Paths.get("questions.txt"))) {
                String[] question = line.split("\t");
                try {
                    Class<?> type = Class.forName(question[1], false, loaders.get(names.indexOf(question[0])));
                    CodeSource source = type.getProtectionDomain().getCodeSource();
                    if (source == null || String.valueOf(source.getLocation()).startsWith("jrt:")) {
                        answers.println("\tplatform\tplatform");
                    } else {
                        answers.println("\t" + names.get(loaders.indexOf(type.getClassLoader())) + "\t" + source.getLocation());
                    }
                } catch (ClassNotFoundException | LinkageError | SecurityException thrown) {
                    answers.println(thrown.getClass().getSimpleName() + "\t\t");
                }
            }
        }
        Runtime.getRuntime().halt(0);
    }
}
