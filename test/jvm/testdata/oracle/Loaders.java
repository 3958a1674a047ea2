import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A graph of real class loaders, by name. */
final class Loaders {
    private static final ClassLoader PLATFORM = ClassLoader.getSystemClassLoader().getParent();
    private static final boolean MODULAR = !System.getProperty("java.specification.version").startsWith("1.");

    private final Map<String, ClassLoader> byName = new HashMap<>();

    ClassLoader get(String name) {
        return name.equals("platform") ? PLATFORM : byName.get(name);
    }

    String nameOf(ClassLoader loader) {
        for (Map.Entry<String, ClassLoader> entry : byName.entrySet()) {
            if (entry.getValue() == loader) {
                return entry.getKey();
            }
        }
        return "platform";
    }

    void add(String name, String kind, String parent, String prefixes, String path) throws Exception {
        if (kind.equals("launcher")) {
            byName.put(name, ClassLoader.getSystemClassLoader());
        } else if (kind.equals("app") && MODULAR) {
            byName.put(name, applicationLoader(path));
        } else if (kind.equals("app") || kind.equals("parent-first")) {
            byName.put(name, new URLClassLoader(urls(path), get(parent)));
        } else {
            byName.put(name, new ChildFirst(urls(path), get(parent), kind.equals("delegate-last"), prefixes));
        }
    }

    void close() throws IOException {
        for (ClassLoader loader : byName.values()) {
            if (loader instanceof URLClassLoader && loader != ClassLoader.getSystemClassLoader()) {
                ((URLClassLoader) loader).close();
            }
        }
        byName.clear();
    }

    /** Makes another instance of the JDK's own application loader, so that one JVM serves many class paths. */
    private static ClassLoader applicationLoader(String path) throws ReflectiveOperationException {
        Constructor<?> classPath = Class.forName("jdk.internal.loader.URLClassPath")
                .getDeclaredConstructor(String.class, boolean.class);
        Constructor<?> loader = Class.forName("jdk.internal.loader.ClassLoaders$AppClassLoader")
                .getDeclaredConstructors()[0];
        classPath.setAccessible(true);
        loader.setAccessible(true);
        return (ClassLoader) loader.newInstance(PLATFORM, classPath.newInstance(path, false));
    }

    private static URL[] urls(String path) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String element : path.split(File.pathSeparator)) {
            if (!element.isEmpty()) {
                urls.add(new File(element).toURI().toURL());
            }
        }
        return urls.toArray(new URL[0]);
    }

    /** The loader that plugin systems write, with or without a first look at the platform. */
    private static final class ChildFirst extends URLClassLoader {
        private final boolean platformFirst;
        private final String[] parentFirst;

        ChildFirst(URL[] urls, ClassLoader parent, boolean platformFirst, String prefixes) {
            super(urls, parent);
            this.platformFirst = platformFirst;
            this.parentFirst = prefixes.isEmpty() ? new String[0] : prefixes.split(",");
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            for (String prefix : parentFirst) {
                if (name.startsWith(prefix)) {
                    return super.loadClass(name, resolve);
                }
            }
            try {
                return platformFirst ? platformThenOwn(name) : findClass(name);
            } catch (ClassNotFoundException notHere) {
                return getParent() == null ? Class.forName(name, false, null) : getParent().loadClass(name);
            }
        }

        private Class<?> platformThenOwn(String name) throws ClassNotFoundException {
            try {
                return PLATFORM.loadClass(name);
            } catch (ClassNotFoundException notInPlatform) {
                return findClass(name);
            }
        }
    }
}
