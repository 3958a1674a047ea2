package probe;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Deploys an application with a container's own classes, which are on the class path. It goes by reflection, so that
 * one build serves every version.
 *
 * <p>A job's loader is handed to Probe or, if the property "main" is set, runs that class.
 */
public final class Launch {
    private static final ClassLoader SYSTEM = ClassLoader.getSystemClassLoader();

    private Launch() {
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("jetty")) {
            jetty(args[1], args[2], args[3]);
            return;
        }
        ClassLoader job = switch (args[0]) {
            case "flink" -> flink(args[1], urls(args, 2));
            case "flink-1.13" -> oldFlink(urls(args, 1));
            case "spark" -> (ClassLoader) construct("org.apache.spark.util." + args[1], urls(args, 2), SYSTEM);
            case "kafka-connect" -> kafkaConnect(Path.of(args[1]));
            default -> throw new IllegalArgumentException(args[0]);
        };
        String main = System.getProperty("main");
        if (main == null) {
            Probe.answer(List.of(job, SYSTEM));
        } else {
            job.loadClass(main).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }

    /** The server has no connector. A listener in the war calls Probe. */
    private static void jetty(String contextClass, String war, String defaults) throws Exception {
        Object context = construct(contextClass);
        call(context, "setWar", war);
        call(context, "setDefaultsDescriptor", new File(defaults).toURI().toString());
        call(context, "setThrowUnavailableOnStartupException", true);
        Object server = construct("org.eclipse.jetty.server.Server");
        call(server, "setHandler", context);
        try {
            call(server, "start");
        } finally {
            call(server, "stop");
        }
    }

    private static ClassLoader flink(String conf, URL[] jars) throws Exception {
        Object settings = call(Class.forName("org.apache.flink.configuration.GlobalConfiguration"), "loadConfiguration", conf);
        // The safety net would stand between the caller and the loader that defines the classes.
        call(settings, "setString", "classloader.check-leaked-classloader", "false");
        return (ClassLoader) call(Class.forName("org.apache.flink.util.FlinkUserCodeClassLoaders"), "create", jars, SYSTEM, settings);
    }

    private static ClassLoader oldFlink(URL[] jars) throws Exception {
        Object settings = construct("org.apache.flink.configuration.Configuration");
        Object patterns = call(Class.forName("org.apache.flink.configuration.CoreOptions"), "getParentFirstLoaderPatterns", settings);
        java.util.function.Consumer<Throwable> ignore = thrown -> { };
        return (ClassLoader) construct("org.apache.flink.util.ChildFirstClassLoader", jars, SYSTEM, patterns, ignore);
    }

    private static ClassLoader kafkaConnect(Path plugin) throws Exception {
        String isolation = "org.apache.kafka.connect.runtime.isolation.";
        List<URL> jars = new ArrayList<>();
        for (Object jar : (List<?>) call(Class.forName(isolation + "PluginUtils"), "pluginUrls", plugin)) {
            jars.add(((Path) jar).toUri().toURL());
        }
        Object parent = construct(isolation + "DelegatingClassLoader", SYSTEM);
        return (ClassLoader) construct(isolation + "PluginClassLoader", plugin.toUri().toURL(), jars.toArray(new URL[0]), parent);
    }

    private static URL[] urls(String[] args, int from) throws Exception {
        URL[] urls = new URL[args.length - from];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(args[from + i]).toURI().toURL();
        }
        return urls;
    }

    private static Object construct(String name, Object... args) throws Exception {
        for (var constructor : Class.forName(name).getConstructors()) {
            if (accepts(constructor.getParameterTypes(), args)) {
                return constructor.newInstance(args);
            }
        }
        throw new NoSuchMethodException(name);
    }

    private static Object call(Object target, String name, Object... args) throws Exception {
        for (Method method : (target instanceof Class<?> type ? type : target.getClass()).getMethods()) {
            if (method.getName().equals(name) && accepts(method.getParameterTypes(), args)) {
                return method.invoke(target, args);
            }
        }
        throw new NoSuchMethodException(name);
    }

    private static boolean accepts(Class<?>[] types, Object[] args) {
        boolean fits = types.length == args.length;
        for (int i = 0; fits && i < args.length; i++) {
            fits = types[i].isInstance(args[i]) || types[i] == boolean.class && args[i] instanceof Boolean;
        }
        return fits;
    }
}
