package buildfile

import "slices"

// graph answers how a library comes onto the class path. Nodes are keyed by
// group:artifact, as a build resolves one version of each.
type graph struct {
	nodes      map[string]*Dependency
	requiredBy map[string][]string
	// direct is in declaration order, with test dependencies last.
	direct []*Dependency
}

func newGraph(dependencies []Dependency) *graph {
	g := &graph{nodes: map[string]*Dependency{}, requiredBy: map[string][]string{}}
	var tests []*Dependency
	for i := range dependencies {
		node := &dependencies[i]
		module := node.Coordinates.module()
		g.nodes[module] = node
		for _, required := range node.Requires {
			g.requiredBy[required] = append(g.requiredBy[required], module)
		}
		switch {
		case node.Direct && node.Test:
			tests = append(tests, node)
		case node.Direct:
			g.direct = append(g.direct, node)
		}
	}
	g.direct = append(g.direct, tests...)
	return g
}

// route is a dependency path, from a direct dependency to a library.
type route []*Dependency

// routes returns a shortest route to the module from each direct dependency
// that brings it in. The shortest that is not for tests comes first.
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
	slices.SortStableFunc(routes, func(a, b route) int {
		if a[0].Test != b[0].Test {
			return rank(!b[0].Test) - rank(!a[0].Test)
		}
		return len(a) - len(b)
	})
	return routes
}

// reachable returns the modules that ship if one is left out.
func (g *graph) reachable(without string) map[string]bool {
	var queue []string
	for _, direct := range g.direct {
		if !direct.Test {
			queue = append(queue, direct.Coordinates.module())
		}
	}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if module := queue[0]; module != without && !seen[module] && g.nodes[module] != nil {
			seen[module] = true
			queue = append(queue, g.nodes[module].Requires...)
		}
	}
	return seen
}

func rank(better bool) int {
	if better {
		return 1
	}
	return 0
}
