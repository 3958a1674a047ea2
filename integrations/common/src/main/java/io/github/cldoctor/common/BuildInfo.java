package io.github.cldoctor.common;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A build-info file, as docs/ci.md describes it. */
public final class BuildInfo {
  /** What a class path entry is to the module. */
  public enum Role {
    OWN,
    LIBRARY,
    PROVIDED
  }

  private final Map<String, Object> json = new LinkedHashMap<>();
  private final List<Object> classPath = new ArrayList<>();
  private final List<Object> dependencies = new ArrayList<>();
  private final String name;
  private final File buildFile;
  private final boolean tests;
  private boolean shipsCode;

  /** Starts the file for a module or its tests. The release is null if the build sets none. */
  public BuildInfo(String module, boolean tests, File buildFile, Integer release) {
    this.name = tests ? module + "-tests" : module;
    this.tests = tests;
    this.buildFile = buildFile;
    json.put("schema", 1);
    json.put("name", name);
    json.put("tests", tests ? true : null);
    json.put("build_file", buildFile.getAbsolutePath());
    json.put("release", release);
    json.put("class_path", classPath);
    json.put("dependencies", dependencies);
  }

  /** Appends to the class path, unless the JVM would skip the file. Coordinates may be null. */
  public void addEntry(File file, String coordinates, Role role) throws IOException {
    boolean archive = file.getName().toLowerCase(Locale.ROOT).matches(".*\\.(jar|zip)");
    if (!file.isDirectory() && !(archive && file.exists())) {
      return;
    }
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("path", file.getAbsolutePath());
    entry.put("coordinates", coordinates);
    entry.put("own", role == Role.OWN ? true : null);
    entry.put("provided", role == Role.PROVIDED ? true : null);
    classPath.add(entry);
    shipsCode = shipsCode || role != Role.PROVIDED && (file.isFile() || holdsClass(file));
  }

  private static boolean holdsClass(File directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory.toPath())) {
      return files.anyMatch(file -> file.toString().endsWith(".class"));
    }
  }

  /** Gives the options of java that the program is started with. */
  public void jvmOptions(List<String> options) {
    json.put("jvm_options", options.isEmpty() ? null : new ArrayList<>(options));
  }

  /** Adds a node to the dependency graph. */
  public Node addDependency(String coordinates) {
    Node node = new Node();
    node.json.put("coordinates", coordinates);
    dependencies.add(node.json);
    return node;
  }

  /** Gives the exclusions, as group:artifact, that the module puts on all its dependencies. */
  public void excludes(Collection<String> exclusions) {
    putUnlessEmpty(json, "exclusions", exclusions);
  }

  private static void putUnlessEmpty(Map<String, Object> json, String key, Collection<?> items) {
    json.put(key, items.isEmpty() ? null : items);
  }

  /** Says whether there is anything to check. */
  public boolean shipsCode() {
    return shipsCode;
  }

  String name() {
    return name;
  }

  boolean tests() {
    return tests;
  }

  File buildFile() {
    return buildFile;
  }

  void write(File file) throws IOException {
    Files.write(file.toPath(), (Json.of(json, "\n") + "\n").getBytes(StandardCharsets.UTF_8));
  }

  /** A node of the dependency graph. */
  public static final class Node {
    private final Map<String, Object> json = new LinkedHashMap<>();
    private final Set<String> requires = new LinkedHashSet<>();

    private Node() {}

    /** Says that the module itself asks for it. */
    public void direct(boolean shipped) {
      json.put("direct", true);
      json.put("unshipped", shipped ? null : true);
    }

    /** Gives the line that asks for it. */
    public void declared(String file, int line) {
      Map<String, Object> location = new LinkedHashMap<>();
      location.put("file", file);
      location.put("line", line);
      json.put("declared", location);
    }

    /** Gives the path of the Gradle project that it stands for. */
    public void project(String path) {
      json.put("project", path);
    }

    /** Gives the version that the module itself asks for, which need not be the one that won. */
    public void asked(String version) {
      json.put("asked", version);
    }

    /** Says that a rule of the build chose the version, so that a constraint cannot move it. */
    public void forced() {
      json.put("forced", true);
    }

    /** Gives the Maven property that sets the version, or null. */
    public void versionProperty(String name) {
      json.put("version_property", name);
    }

    /** Adds an edge. */
    public void requires(String group, String artifact) {
      requires.add(group + ":" + artifact);
      json.put("requires", requires);
    }

    /** Gives the exclusions, as group:artifact, that the module puts on it. */
    public void excludes(Collection<String> exclusions) {
      putUnlessEmpty(json, "exclusions", exclusions);
    }

    /** Gives what the library asks for, whether or not the build took it. */
    public void declares(List<Request> requests) {
      List<Object> all = new ArrayList<>();
      requests.forEach(request -> all.add(request.json));
      json.put("declares", all);
    }
  }

  /** A dependency as a library declares it. */
  public static final class Request {
    private final Map<String, Object> json = new LinkedHashMap<>();

    /** Takes the version that is asked for, and a type such as jar or pom. */
    public Request(String coordinates, String type, String classifier) {
      json.put("coordinates", coordinates);
      json.put("type", "jar".equals(type) ? null : type);
      json.put("classifier", classifier.isEmpty() ? null : classifier);
    }

    /** Gives its scope and its optional flag. */
    public Request scope(String scope, boolean optional) {
      json.put("scope", scope.isEmpty() || "compile".equals(scope) ? null : scope);
      json.put("optional", optional ? true : null);
      return this;
    }

    /** Gives its exclusions, as group:artifact. */
    public Request excludes(Collection<String> exclusions) {
      putUnlessEmpty(json, "exclusions", exclusions);
      return this;
    }
  }
}
