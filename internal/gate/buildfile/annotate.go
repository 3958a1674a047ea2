package buildfile

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// Annotate puts each finding on the line that declares one of its jars, or the
// direct dependency that brings the jar in, and gives its fix a snippet to paste
// where a build file can cure it. A finding that no build file explains keeps
// its location. The info is nil unless a build plugin ran. With the deployables, it also
// finds the source lines of the call chains.
func Annotate(report *model.Report, info *Info, deployables ...*model.Deployable) {
	workDir, err := os.Getwd()
	if err != nil || len(report.Findings) == 0 {
		return
	}
	a := &annotator{report: report, workDir: realPath(workDir, "."), info: info, origins: map[string]*origin{}}
	a.classes, a.folders = map[string]classSource{}, map[string][]string{}
	a.repository = newRepository(a.findRoot())
	if info != nil {
		a.usePlugin()
	}
	for i := range report.Findings {
		a.annotate(&report.Findings[i])
		a.traceChains(&report.Findings[i], deployables)
	}
}

type annotator struct {
	*repository
	report  *model.Report
	workDir string
	origins map[string]*origin

	sourceRoots []string
	folders     map[string][]string
	classes     map[string]classSource

	// The rest is set if a plugin ran.
	info    *Info
	graph   *graph
	module  *module
	entries map[string]*Entry
}

// origin says how a source comes into the build.
type origin struct {
	library
	// module is where it is declared or, failing that, where it lies; nil if unknown.
	module *module
	// causes has the declaration of the source itself, or of each direct dependency that brings it in.
	causes []cause
	own    bool
}

type cause struct {
	// declaration has no place if it is outside the repository or was not recognised.
	declaration
	transitive bool
}

func (a *annotator) findRoot() string {
	if a.info != nil && a.info.BuildFile != "" {
		return findRoot(filepath.Dir(realPath(a.workDir, a.info.BuildFile)), nil)
	}
	var files []string
	for _, name := range slices.Sorted(maps.Keys(a.report.Sources)) {
		if file := a.report.Sources[name].File; file != "" {
			files = append(files, resolveFrom(a.workDir, file))
		}
	}
	return findRoot(a.workDir, files)
}

func (a *annotator) annotate(finding *model.Finding) {
	sources := finding.Sources
	if finding.Fix != nil && finding.Fix.Source != "" {
		sources = append([]string{finding.Fix.Source}, sources...)
		a.addSnippet(finding, a.origin(finding.Fix.Source))
	}
	if finding.Fix != nil && finding.Fix.Action == model.SetVersion {
		a.addPins(finding)
	}
	var at place
	for _, source := range sources {
		at = cmp.Or(at, a.origin(source).place())
	}
	finding.Location = cmp.Or(a.location(at), finding.Location)
}

func (o *origin) place() place {
	for _, c := range o.causes {
		if c.at.known() {
			return c.at
		}
	}
	return place{}
}

func (a *annotator) location(at place) *model.Location {
	if !at.known() {
		return nil
	}
	column, endColumn := at.columns()
	return &model.Location{File: a.relative(at.doc.file), Line: at.line, Column: column, EndColumn: endColumn}
}

// relative returns the path that opens a file from the working directory.
func (a *annotator) relative(file string) string {
	if relative, err := filepath.Rel(a.workDir, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// origin finds out about a source once, and records it in the report.
func (a *annotator) origin(source string) *origin {
	return memo(a.origins, source, func() *origin {
		facts, known := a.report.Sources[source]
		if !known || facts.File == "" {
			return &origin{}
		}
		var o *origin
		if a.info != nil {
			o = a.resolvedOrigin(source, &facts)
		} else {
			o = a.searchedOrigin(source, facts)
		}
		facts.Declared = cmp.Or(a.location(o.place()), facts.Declared)
		a.report.Sources[source] = facts
		return o
	})
}

// searchedOrigin looks for a declaration with no help from the build tool.
func (a *annotator) searchedOrigin(source string, facts model.SourceInfo) *origin {
	o := &origin{library: library{Coordinates: reportedCoordinates(facts.Coordinates), jar: jarName(source)}}
	around := a.modulesAround(realPath(a.workDir, facts.File))
	var d *declaration
	var m *module
	if len(around) == 0 {
		d, m = bestDeclaration(a.otherModules(), o.library)
	} else if d, m = bestDeclaration(around[:1], o.library); d == nil || d.strength < shipped {
		o.module = around[0]
		d, m = bestDeclaration(a.suppliers(around), o.library)
	}
	if d != nil {
		o.module = m
		o.causes = []cause{{declaration: *d, transitive: d.strength <= managed}}
		if o.Group == "" && d.Artifact != "" {
			o.Coordinates = d.Coordinates
		}
	}
	return o
}

// otherModules are searched for a jar that lies in none: those of the working directory, or else just below it.
func (a *annotator) otherModules() []*module {
	if around := a.modulesAround(a.workDir); len(around) > 0 {
		return a.suppliers(around)
	}
	var below []*module
	if exists(filepath.Join(a.root, ".git")) && isWithin(a.root, a.workDir) {
		for _, dir := range a.subdirectories(a.workDir) {
			below = append(below, a.moduleAt(dir))
		}
	}
	return a.withChildren(below)
}

// bestDeclaration prefers a firm declaration, then a close match, then an early one.
func bestDeclaration(modules []*module, lib library) (best *declaration, in *module) {
	bestMatch := 0
	for _, m := range modules {
		for i := range m.declarations {
			d := &m.declarations[i]
			match := d.match(lib)
			if match > 0 && (best == nil || cmp.Or(cmp.Compare(d.strength, best.strength), cmp.Compare(match, bestMatch)) > 0) {
				best, in, bestMatch = d, m, match
			}
		}
	}
	return best, in
}

// reportedCoordinates undoes model.Coordinates.String, which leaves out unknown parts.
func reportedCoordinates(text string) Coordinates {
	switch parts := strings.SplitN(text, ":", 3); {
	case len(parts) == 3:
		return Coordinates{parts[0], parts[1], parts[2]}
	case len(parts) == 1:
		return Coordinates{Artifact: text}
	case strings.IndexAny(parts[1], "0123456789") == 0:
		return Coordinates{Artifact: parts[0], Version: parts[1]}
	default:
		return Coordinates{Group: parts[0], Artifact: parts[1]}
	}
}
