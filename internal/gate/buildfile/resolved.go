package buildfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// usePlugin prepares to answer from what the build tool resolved.
func (a *annotator) usePlugin() {
	a.graph = newGraph(a.info.Dependencies)
	a.entries = map[string]*Entry{}
	for i := range a.info.ClassPath {
		entry := &a.info.ClassPath[i]
		a.entries[resolveFrom(a.workDir, entry.Path)] = entry
		// Inside a war or a Boot jar only the name is left.
		if name := filepath.Base(entry.Path); a.entries[name] == nil {
			a.entries[name] = entry
		}
	}
	if a.info.BuildFile != "" {
		a.module = a.moduleOf(realPath(a.workDir, a.info.BuildFile))
	}
}

// resolvedOrigin traces a source through the dependency graph, and adds the path to its facts.
func (a *annotator) resolvedOrigin(source string, facts *model.SourceInfo) *origin {
	key := resolveFrom(a.workDir, facts.File)
	if facts.Nested {
		key = jarName(source)
	}
	entry := a.entries[key]
	if entry == nil {
		return &origin{}
	}
	o := &origin{library: library{Coordinates: entry.Coordinates, jar: jarName(source)}, module: a.module, own: entry.Own}
	facts.Coordinates = cmp.Or(entry.Coordinates.String(), facts.Coordinates)
	routes := a.graph.routes(entry.Coordinates.module())
	var via route
	if len(routes) > 0 {
		via = routes[0][:len(routes[0])-1]
	}
	// Gradle takes the highest version, not the nearest, so the shortest route may be that of a loser.
	requests := a.graph.requests(entry.Coordinates.module())
	won := func(r request) bool { return r.version == entry.Coordinates.Version }
	if at := slices.IndexFunc(requests, won); at >= 0 {
		via = requests[at].by
	}
	if len(via) > 0 {
		slices.SortStableFunc(routes, func(a, b route) int { return rank(b[0] == via[0]) - rank(a[0] == via[0]) })
	}
	facts.Via = via.names()
	if slices.ContainsFunc(requests, func(r request) bool { return !won(r) }) {
		for _, r := range requests {
			facts.Asked = append(facts.Asked, model.Request{Version: r.version, Via: r.by.names()})
		}
	}
	for _, r := range routes {
		o.causes = append(o.causes, cause{declaration: a.declarationOf(r[0]), transitive: len(r) > 1})
	}
	if len(routes) == 0 && a.module != nil && !entry.Own {
		// A checked-in jar is no node of the graph.
		if d, _ := bestDeclaration([]*module{a.module}, o.library); d != nil {
			o.causes = []cause{{declaration: *d}}
		}
	}
	return o
}

// declarationOf returns the line that the build tool names for a direct dependency, or else finds it.
func (a *annotator) declarationOf(direct *Dependency) declaration {
	var d declaration
	switch {
	case direct.Declared != nil:
		d = a.declaredAt(*direct.Declared, direct.Coordinates.Artifact)
	case a.module != nil:
		lib := library{Coordinates: direct.Coordinates, project: projectKey(direct.Project)}
		if found, _ := bestDeclaration([]*module{a.module}, lib); found != nil {
			d = *found
		}
	}
	d.Coordinates, d.strength = direct.Coordinates, shipped
	return d
}

// declaredAt adds what the file says to a line that the build tool names.
func (a *annotator) declaredAt(at model.Location, artifact string) declaration {
	file := realPath(a.workDir, at.File)
	doc := a.read(file)
	if doc == nil || at.Line > len(doc.lineStarts) {
		return declaration{}
	}
	found := declaration{at: doc.wholeLine(at.Line)}
	if isPOM(file) {
		for _, d := range a.pom(file).dependencies {
			if d.at.line == at.Line && d.Artifact == artifact {
				return d
			}
			if d.at.line == at.Line && strings.Contains(d.Artifact, "$") {
				found = d
			}
		}
	}
	return found
}

// droppedWith returns the other jars that leave the class path when a library is excluded.
func (a *annotator) droppedWith(o *origin) []string {
	if a.info == nil {
		return nil
	}
	before, after := a.graph.reachable(""), a.graph.reachable(o.Coordinates.module())
	var dropped []string
	for _, entry := range a.info.ClassPath {
		module, name := entry.Coordinates.module(), filepath.Base(entry.Path)
		if before[module] && !after[module] && !entry.Provided && name != o.jar {
			dropped = append(dropped, name)
		}
	}
	return dropped
}
