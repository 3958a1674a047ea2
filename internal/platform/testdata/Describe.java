import java.io.BufferedOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** Prints what the running JVM says of every Nth class in its own files, a line each. Runs on JDK 8 and later. */
public class Describe {
  static final ClassLoader APP = ClassLoader.getSystemClassLoader();
  static final boolean MODULAR = !System.getProperty("java.version").startsWith("1.");

  public static void main(String[] args) throws Exception {
    int step = Integer.parseInt(args[0]);
    int position = 0;
    try (PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, "UTF-8")) {
      for (String file : MODULAR ? imageFiles() : jarFiles()) {
        if (file.endsWith(".class") && !file.endsWith("module-info.class") && position++ % step == 0) {
          String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
          out.println(name + "\t" + describe(name));
        }
      }
    }
  }

  static Set<String> imageFiles() throws Exception {
    Set<String> names = new TreeSet<>();
    try (Stream<Path> files = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
      files.filter(p -> p.getNameCount() > 2).forEach(p -> names.add(p.subpath(2, p.getNameCount()).toString()));
    }
    return names;
  }

  static Set<String> jarFiles() throws Exception {
    List<String> jars = new ArrayList<>(Arrays.asList(System.getProperty("sun.boot.class.path").split(File.pathSeparator)));
    for (URL url : ((URLClassLoader) APP.getParent()).getURLs()) {
      jars.add(new File(url.toURI()).getPath());
    }
    Set<String> names = new TreeSet<>();
    for (String jar : jars) {
      if (new File(jar).isFile()) {
        try (ZipFile zip = new ZipFile(jar)) {
          zip.stream().forEach(entry -> names.add(entry.getName()));
        }
      }
    }
    return names;
  }

  /** The columns are loader, module, exported, supertypes, permitted subclasses and members. */
  static String describe(String name) throws Exception {
    try {
      Class<?> c = Class.forName(name, false, APP);
      String loader = c.getClassLoader() == null ? "boot" : c.getClassLoader() == APP ? "app" : "platform";
      Class<?> parent = c.isInterface() ? Object.class : c.getSuperclass();
      String supertypes = parent == null ? "" : (parent.getName() + " " + names(c.getInterfaces())).trim();
      return String.join("\t", loader, module(c), supertypes, permitted(c), members(c));
    } catch (ClassNotFoundException e) {
      return "none";
    } catch (LinkageError e) {
      return "broken";
    }
  }

  static String module(Class<?> c) throws Exception {
    if (!MODULAR) {
      return "\ttrue";
    }
    Method getModule = Class.class.getMethod("getModule");
    Object module = getModule.invoke(c);
    Class<?> type = module.getClass();
    Object exported = type.getMethod("isExported", String.class, type)
        .invoke(module, c.getPackage().getName(), getModule.invoke(Describe.class));
    return type.getMethod("getName").invoke(module) + "\t" + exported;
  }

  static String permitted(Class<?> c) throws Exception {
    try {
      Class<?>[] subclasses = (Class<?>[]) Class.class.getMethod("getPermittedSubclasses").invoke(c);
      return subclasses == null ? "" : names(subclasses);
    } catch (NoSuchMethodException e) {
      return "";
    }
  }

  static String names(Class<?>[] classes) {
    return String.join(" ", Arrays.stream(classes).map(Class::getName).toArray(String[]::new));
  }

  static String members(Class<?> c) {
    StringJoiner members = new StringJoiner(" ");
    for (Field f : c.getDeclaredFields()) {
      add(members, f, f.getName() + ":" + descriptor(f.getType()).substring(2));
    }
    for (Method m : c.getDeclaredMethods()) {
      add(members, m, m.getName() + descriptor(m.getReturnType(), m.getParameterTypes()));
    }
    for (Constructor<?> m : c.getDeclaredConstructors()) {
      add(members, m, "<init>" + descriptor(void.class, m.getParameterTypes()));
    }
    return members.toString();
  }

  static String descriptor(Class<?> result, Class<?>... parameters) {
    return MethodType.methodType(result, parameters).toMethodDescriptorString();
  }

  static void add(StringJoiner members, Member member, String text) {
    members.add(member.getModifiers() + "=" + text);
  }
}
