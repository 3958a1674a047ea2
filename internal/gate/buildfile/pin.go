package buildfile

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// addPins words a change of versions as an edit of the build files.
func (a *annotator) addPins(finding *model.Finding) {
	m := a.module
	for _, source := range append([]string{finding.Fix.Source}, finding.Sources...) {
		if m == nil {
			m = a.origin(source).module
		}
	}
	unsafe := func(pin model.Pin) bool {
		return !isPlainName(pin.Group) || !isPlainName(pin.Artifact) || !isPlainName(pin.Version)
	}
	// A checked-in jar does not follow a version in the build file.
	checkedIn := func(pin model.Pin) bool {
		return slices.ContainsFunc(a.origin(pin.Source).causes, func(c cause) bool { return c.jar != "" })
	}
	pins := finding.Fix.Set
	if m == nil || a.read(m.buildFile) == nil || isSettings(m.buildFile) || slices.ContainsFunc(pins, unsafe) || slices.ContainsFunc(pins, checkedIn) {
		return
	}
	c := &change{annotator: a}
	if isPOM(m.buildFile) {
		c.pinInMaven(m, pins)
	} else {
		c.pinInGradle(m, pins)
	}
	finding.Fix.Snippet, finding.Fix.Edits = strings.Join(c.steps, "\n"), a.exported(c.edits)
}

func isSettings(buildFile string) bool { return strings.HasPrefix(jarName(buildFile), "settings.") }

func moduleOf(pin model.Pin) string { return Coordinates(pin.Coordinates()).module() }

// moveTogether reports whether the pins take all of these libraries to one version.
// Only then may a name that they share change: the fix was checked with no other library moved.
func (c *change) moveTogether(modules []string, version string, pins []model.Pin) bool {
	for _, module := range modules {
		pinned := slices.ContainsFunc(pins, func(pin model.Pin) bool { return moduleOf(pin) == module && pin.Version == version })
		if !pinned && (c.graph == nil || c.graph.nodes[module] != nil) {
			return false
		}
	}
	return true
}

// resolved returns the node of a library; an empty one unless a plugin gave it.
func (a *annotator) resolved(module string) *Dependency {
	if a.graph == nil || a.graph.nodes[module] == nil {
		return &Dependency{}
	}
	return a.graph.nodes[module]
}
