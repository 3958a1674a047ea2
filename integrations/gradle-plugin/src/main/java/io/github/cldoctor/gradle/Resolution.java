package io.github.cldoctor.gradle;

import io.github.cldoctor.common.BuildInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ExcludeRule;
import org.gradle.api.artifacts.ExternalDependency;
import org.gradle.api.artifacts.ModuleVersionIdentifier;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentSelector;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.ComponentSelectionReason;
import org.gradle.api.artifacts.result.DependencyResult;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.artifacts.result.ResolvedDependencyResult;
import org.gradle.api.artifacts.result.ResolvedVariantResult;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.AttributeContainer;
import org.gradle.api.attributes.Category;

/** Copies Gradle's dependency graph into a build-info file. */
final class Resolution {
  private static final String EVERYWHERE = "";

  private Resolution() {}

  /** Adds every component under the root, and returns their coordinates by {@link #key}. */
  static Map<String, String> addGraph(
      ResolvedComponentResult root, Map<String, List<String>> exclusions, BuildInfo info) {
    info.excludes(exclusions.getOrDefault(EVERYWHERE, Collections.emptyList()));
    Map<String, String> coordinates = new HashMap<>();
    coordinates.put(key(root.getId()), coordinates(root));
    List<ResolvedComponentResult> direct = required(root);
    Deque<ResolvedComponentResult> queue = new ArrayDeque<>(direct);
    while (!queue.isEmpty()) {
      ResolvedComponentResult component = queue.remove();
      ComponentIdentifier id = component.getId();
      if (coordinates.putIfAbsent(key(id), coordinates(component)) != null) {
        continue;
      }
      BuildInfo.Node node = info.addDependency(coordinates(component));
      if (direct.contains(component)) {
        node.direct(true);
        node.asked(askedBy(root, component));
      }
      ComponentSelectionReason reason = component.getSelectionReason();
      if (reason.isForced() || reason.isSelectedByRule() || isStrict(component)) {
        node.forced();
      }
      if (id instanceof ProjectComponentIdentifier) {
        node.project(((ProjectComponentIdentifier) id).getProjectPath());
      }
      String module = component.getModuleVersion().getModule().toString();
      node.excludes(exclusions.getOrDefault(module, Collections.emptyList()));
      List<BuildInfo.Request> requests = requests(component);
      if (!requests.isEmpty()) {
        node.declares(requests);
      }
      for (ResolvedComponentResult next : required(component)) {
        node.requires(next.getModuleVersion().getGroup(), next.getModuleVersion().getName());
        queue.add(next);
      }
    }
    return coordinates;
  }

  /** Returns the version that the user asks for; null if it names none, or the one that won. */
  private static String askedBy(ResolvedComponentResult user, ResolvedComponentResult component) {
    String asked = null;
    for (ResolvedDependencyResult edge : component.getDependents()) {
      if (edge.getFrom().equals(user) && edge.getRequested() instanceof ModuleComponentSelector) {
        String version = ((ModuleComponentSelector) edge.getRequested()).getVersion();
        if (version.equals(component.getModuleVersion().getVersion())) {
          return null;
        }
        asked = version.isEmpty() ? asked : version;
      }
    }
    return asked;
  }

  private static boolean isStrict(ResolvedComponentResult component) {
    return component.getDependents().stream()
        .map(DependencyResult::getRequested)
        .filter(ModuleComponentSelector.class::isInstance)
        .map(selector -> ((ModuleComponentSelector) selector).getVersionConstraint())
        .anyMatch(version -> !version.getStrictVersion().isEmpty());
  }

  /** Gradle keeps no optional or provided dependency. The binary reads those from the POM. */
  private static List<BuildInfo.Request> requests(ResolvedComponentResult component) {
    List<BuildInfo.Request> requests = new ArrayList<>();
    for (DependencyResult dependency : component.getDependencies()) {
      if (dependency instanceof ResolvedDependencyResult && !dependency.isConstraint()) {
        ResolvedDependencyResult edge = (ResolvedDependencyResult) dependency;
        String asked = coordinates(edge.getSelected());
        if (edge.getRequested() instanceof ModuleComponentSelector) {
          ModuleComponentSelector selector = (ModuleComponentSelector) edge.getRequested();
          asked = selector.getModuleIdentifier() + ":" + selector.getVersion();
        }
        requests.add(new BuildInfo.Request(asked, hasJar(edge) ? "jar" : "pom", ""));
      }
    }
    return requests;
  }

  /** A platform has none, and nor has a module that only points to the one for the JVM. */
  private static boolean hasJar(ResolvedDependencyResult edge) {
    ResolvedVariantResult variant = edge.getResolvedVariant();
    if (variant == null) {
      return true;
    }
    AttributeContainer attributes = variant.getAttributes();
    for (Attribute<?> key : attributes.keySet()) {
      if (key.getName().equals(Category.CATEGORY_ATTRIBUTE.getName())
          && String.valueOf(attributes.getAttribute(key)).endsWith(Category.REGULAR_PLATFORM)) {
        return false;
      }
    }
    return !variant.getExternalVariant().isPresent();
  }

  /** Returns the build's exclusions, by the module that they are put on. */
  static Map<String, List<String>> exclusions(Configuration configuration) {
    Map<String, List<String>> exclusions = new TreeMap<>();
    for (Configuration inherited : configuration.getHierarchy()) {
      addRules(inherited.getExcludeRules(), exclusions, EVERYWHERE);
    }
    for (ExternalDependency line :
        configuration.getAllDependencies().withType(ExternalDependency.class)) {
      String module = line.getGroup() + ":" + line.getName();
      addRules(line.getExcludeRules(), exclusions, module);
      if (!line.isTransitive()) {
        exclusions.get(module).add("*:*");
      }
    }
    return exclusions;
  }

  private static void addRules(Set<ExcludeRule> rules, Map<String, List<String>> all, String key) {
    List<String> exclusions = all.computeIfAbsent(key, absent -> new ArrayList<>());
    for (ExcludeRule rule : rules) {
      exclusions.add(
          Objects.toString(rule.getGroup(), "*") + ":" + Objects.toString(rule.getModule(), "*"));
    }
  }

  /** Names a component whatever its version. */
  static String key(ComponentIdentifier id) {
    return id instanceof ModuleComponentIdentifier
        ? ((ModuleComponentIdentifier) id).getModuleIdentifier().toString()
        : id.getDisplayName();
  }

  static String coordinates(ResolvedComponentResult component) {
    ModuleVersionIdentifier module = component.getModuleVersion();
    return String.join(":", module.getGroup(), module.getName(), module.getVersion());
  }

  /** Leaves out constraints, which choose versions and bring nothing in. */
  private static List<ResolvedComponentResult> required(ResolvedComponentResult component) {
    List<ResolvedComponentResult> required = new ArrayList<>();
    for (DependencyResult dependency : component.getDependencies()) {
      if (dependency instanceof ResolvedDependencyResult && !dependency.isConstraint()) {
        required.add(((ResolvedDependencyResult) dependency).getSelected());
      }
    }
    return required;
  }
}
