package io.github.cldoctor.gradle;

import io.github.cldoctor.common.BuildInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gradle.api.artifacts.ModuleVersionIdentifier;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.DependencyResult;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.artifacts.result.ResolvedDependencyResult;

/** Copies Gradle's dependency graph into a build-info file. */
final class Resolution {
  private Resolution() {}

  /** Adds every component under the root, and returns their coordinates by {@link #key}. */
  static Map<String, String> addGraph(ResolvedComponentResult root, BuildInfo info) {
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
      }
      if (id instanceof ProjectComponentIdentifier) {
        node.project(((ProjectComponentIdentifier) id).getProjectPath());
      }
      for (ResolvedComponentResult next : required(component)) {
        node.requires(next.getModuleVersion().getGroup(), next.getModuleVersion().getName());
        queue.add(next);
      }
    }
    return coordinates;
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
