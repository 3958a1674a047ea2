package probe;

import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Has Quarkus write the index of the working directory, given the main class, the parent-first jar and the other jars. */
public final class QuarkusIndex {
    private QuarkusIndex() {
    }

    public static void main(String[] args) throws Exception {
        Path home = Paths.get("").toAbsolutePath();
        List<Path> jars = new ArrayList<>();
        for (int i = 2; i < args.length; i++) {
            jars.add(home.resolve(args[i]));
        }
        Deque<List<Path>> lists = new ArrayDeque<>(List.of(jars, List.of(home.resolve(args[1])), List.of()));
        for (Method method : Class.forName("io.quarkus.bootstrap.runner.SerializedApplication").getMethods()) {
            if (!method.getName().equals("write")) {
                continue;
            }
            try (OutputStream out = Files.newOutputStream(home.resolve("quarkus/quarkus-application.dat"))) {
                // The parameters differ from version to version.
                List<Object> values = new ArrayList<>();
                for (Class<?> type : method.getParameterTypes()) {
                    if (type == List.class) {
                        values.add(lists.remove());
                    } else if (type == boolean.class) {
                        values.add(false);
                    } else {
                        values.add(type == Path.class ? home : type == String.class ? args[0] : out);
                    }
                }
                method.invoke(null, values.toArray());
            }
            return;
        }
    }
}
