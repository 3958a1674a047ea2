package buildfile

import (
	"cmp"
	"slices"
)

// graph answers how a library comes onto the class path. Nodes are keyed by
// group:artifact, as a build resolves one version of each.
type graph struct {
	nodes      map[string]*Dependency
	requires   map[string][]string
	requiredBy map[string][]string
	// direct is in declaration order.
	direct []*Dependency
}

func newGraph(dependencies []Dependency) *graph {
	g := &graph{nodes: map[string]*Dependency{}, requires: map[string][]string{}, requiredBy: map[string][]string{}}
	for i := range dependencies {
		node := &dependencies[i]
		module := node.Coordinates.module()
		// A module with several classifiers has several nodes.
		g.nodes[module] = node
		g.requires[module] = append(g.requires[module], node.Requires...)
		for _, required := range node.Requires {
			g.requiredBy[required] = append(g.requiredBy[required], module)
		}
		if node.Direct {
			g.direct = append(g.direct, node)
		}
	}
	return g
}

// route is a dependency path, from a direct dependency to a library.
type route []*Dependency

func (r route) ships() bool { return !r[0].Unshipped }

// routes returns a shortest route to the module from each direct dependency
// that brings it in. The shortest comes first. Routes that do not ship count only
// if there is no other.
func (g *graph) routes(module string) []route {
	if g.nodes[module] == nil {
		return nil
	}
	next := map[string]string{module: ""}
	for queue := []string{module}; len(queue) > 0; queue = queue[1:] {
		for _, user := range g.requiredBy[queue[0]] {
			if _, seen := next[user]; !seen {
				next[user] = queue[0]
				queue = append(queue, user)
			}
		}
	}
	var routes []route
	for _, direct := range g.direct {
		start := direct.Coordinates.module()
		if _, leads := next[start]; !leads {
			continue
		}
		r := route{direct}
		for step := next[start]; step != ""; step = next[step] {
			r = append(r, g.nodes[step])
		}
		routes = append(routes, r)
	}
	if slices.ContainsFunc(routes, route.ships) {
		routes = slices.DeleteFunc(routes, func(r route) bool { return !r.ships() })
	}
	slices.SortStableFunc(routes, func(a, b route) int { return len(a) - len(b) })
	return routes
}

// names returns the coordinates of its steps.
func (r route) names() (names []string) {
	for _, step := range r {
		names = append(names, step.Coordinates.String())
	}
	return names
}

// request is a version of a library that the last step of a route asks for. The module's own has no route.
type request struct {
	version string
	by      route
}

// requests returns who asks for a library in what ships, the nearest first.
func (g *graph) requests(module string) (all []request) {
	if node := g.nodes[module]; node != nil && node.Direct && !node.Unshipped {
		all = append(all, request{version: cmp.Or(node.Asked, node.Coordinates.Version)})
	}
	for _, user := range slices.Compact(slices.Clone(g.requiredBy[module])) {
		declares, routes := g.nodes[user].Declares, g.routes(user)
		at := slices.IndexFunc(declares, func(r Request) bool { return r.Coordinates.module() == module })
		if at >= 0 && declares[at].Coordinates.Version != "" && len(routes) > 0 && routes[0].ships() {
			all = append(all, request{declares[at].Coordinates.Version, routes[0]})
		}
	}
	slices.SortStableFunc(all, func(a, b request) int { return len(a.by) - len(b.by) })
	return all
}

// reachable returns the modules that ship if one is left out.
func (g *graph) reachable(without string) map[string]bool {
	var queue []string
	for _, direct := range g.direct {
		if !direct.Unshipped {
			queue = append(queue, direct.Coordinates.module())
		}
	}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if module := queue[0]; module != without && !seen[module] {
			seen[module] = true
			queue = append(queue, g.requires[module]...)
		}
	}
	return seen
}
