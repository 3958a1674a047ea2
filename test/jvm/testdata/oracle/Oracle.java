import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.CodeSource;

/**
 * Answers questions about class loading by doing it.
 *
 * <p>The first argument is a file of tab-separated commands. Each question gets one line in the file that the second
 * names: the throwable or nothing, the defining loader, the source and the stack trace.
 */
public final class Oracle {
    private final Loaders loaders = new Loaders();

    private Oracle() {
    }

    public static void main(String[] args) throws Exception {
        Oracle oracle = new Oracle();
        try (PrintWriter answers = new PrintWriter(args[1], "UTF-8")) {
            for (String line : Files.readAllLines(Paths.get(args[0]))) {
                String[] command = line.split("\t", -1);
                if (command[0].equals("reset")) {
                    oracle.loaders.close();
                } else if (command[0].equals("loader")) {
                    oracle.loaders.add(command[1], command[2], command[3], command[4], command[5]);
                } else {
                    answers.println(oracle.answer(command));
                }
            }
        }
        // A program may have left threads running.
        Runtime.getRuntime().halt(0);
    }

    private String answer(String[] question) throws Exception {
        ClassLoader loader = loaders.get(question[1]);
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Class<?> type = Class.forName(question[2], false, loader);
            if (question[0].equals("run")) {
                type.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            }
            String definer = loaders.nameOf(type.getClassLoader());
            CodeSource source = type.getProtectionDomain().getCodeSource();
            URL location = source == null ? null : source.getLocation();
            if (definer.equals("platform") || !location.getProtocol().equals("file")) {
                return "\tplatform\tplatform\t";
            }
            return "\t" + definer + "\t" + new File(location.toURI()) + "\t";
        } catch (InvocationTargetException thrown) {
            return describe(thrown.getCause(), true);
        } catch (ClassNotFoundException | LinkageError | SecurityException thrown) {
            return describe(thrown, question[0].equals("run"));
        }
    }

    private static String describe(Throwable thrown, boolean withTrace) {
        StringWriter trace = new StringWriter();
        if (withTrace) {
            thrown.printStackTrace(new PrintWriter(trace));
        }
        // The wrapper says only where the program was.
        Throwable cause = thrown instanceof ExceptionInInitializerError ? thrown.getCause() : thrown;
        return cause.getClass().getSimpleName() + "\t\t\t" + trace.toString().replace("\r", "").replace('\n', '\0');
    }
}
