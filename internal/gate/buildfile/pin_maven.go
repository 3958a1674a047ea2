package buildfile

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// pinInMaven changes each version where the build sets it, and manages the rest in the module.
func (c *change) pinInMaven(m *module, pins []model.Pin) {
	project := c.outlineOf(c.read(m.buildFile))
	if project == nil {
		return
	}
	var properties, managed, added []string
	for _, pin := range pins {
		dependency := element("dependency", coordinateElements(Coordinates(pin.Coordinates()), true))
		written := c.writtenVersion(m, moduleOf(pin))
		property := c.resolved(moduleOf(pin)).VersionProperty
		if written != nil {
			property = propertyIn(written)
		}
		shared := isPropertyName(property) && c.moveTogether(c.usersOf(m, property), pin.Version, pins)
		switch defined := c.definition(m, property); {
		case pin.Replaces == "":
			added = append(added, dependency)
		case shared && defined != nil:
			c.rewrite(defined.setText(pin.Version), xmlComment)
		case shared:
			if line := "<" + property + ">" + pin.Version + "</" + property + ">"; !slices.Contains(properties, line) {
				properties = append(properties, line)
			}
		case written != nil:
			c.rewrite(written.setText(pin.Version), xmlComment)
		default:
			managed = append(managed, dependency)
		}
	}
	c.insert(project, properties, "properties")
	c.insert(project, managed, "dependencyManagement", "dependencies")
	c.insert(project, added, "dependencies")
}

func (c *change) insert(project *node, elements []string, path ...string) {
	if text := strings.Join(elements, "\n"); text != "" {
		c.edits = append(c.edits, project.add(text, path...))
		c.steps = append(c.steps, xmlComment("%s: in <%s>", c.relative(project.doc.file), strings.Join(path, "><")), text)
	}
}

func (r *repository) outlineOf(doc *document) *node {
	return memo(r.outlines, doc.file, func() *node { return outline(doc) })
}

// elementOf returns the <dependency> of a declaration, or nil.
func (r *repository) elementOf(d declaration) *node {
	if !d.at.known() || !isPOM(d.at.doc.file) {
		return nil
	}
	return r.outlineOf(d.at.doc).around(d.at.doc.lineStarts[d.at.line-1]+d.at.start, "dependency")
}

// writtenVersion returns the <version> that decides for a module: that of a dependency beats a managed one.
// Those of profiles, which may be off, do not count.
func (c *change) writtenVersion(m *module, library string) (version *node) {
	for _, d := range m.declarations {
		if d.module() != library {
			continue
		}
		written := c.elementOf(d).child("version")
		switch {
		case written == nil || c.outlineOf(d.at.doc).around(written.start, "profiles") != nil:
		case d.strength > managed:
			return written
		case version == nil:
			version = written
		}
	}
	return version
}

// propertyIn returns the property that is the whole of a <version>, or "".
func propertyIn(version *node) string {
	if version == nil || !strings.HasPrefix(version.text(), "${") {
		return ""
	}
	return strings.TrimSuffix(version.text()[2:], "}")
}

// isPropertyName leaves out what cannot be an element, and the module's own version.
func isPropertyName(name string) bool {
	return isPlainName(name) && name[0] >= 'A' && !strings.Contains(name, "+") && !strings.HasPrefix(name, "project.") && name != "revision"
}

// usersOf returns the libraries whose version a property sets.
func (c *change) usersOf(m *module, property string) (modules []string) {
	for _, d := range m.declarations {
		if propertyIn(c.elementOf(d).child("version")) == property {
			modules = append(modules, d.module())
		}
	}
	if c.info != nil {
		for _, d := range c.info.Dependencies {
			if d.VersionProperty == property {
				modules = append(modules, d.Coordinates.module())
			}
		}
	}
	return modules
}

// definition returns the element that sets a property for a module, if it is in the repository.
func (c *change) definition(m *module, property string) *node {
	for _, p := range m.lineage {
		if defined := c.outlineOf(p.doc).child("properties", property); defined != nil {
			return defined
		}
	}
	return nil
}

// mavenExclusionEdits returns nothing unless every way in can be closed.
func (a *annotator) mavenExclusionEdits(o *origin) (edits []edit) {
	for _, c := range o.causes {
		switch dependency := a.elementOf(c.declaration); {
		case dependency == nil || c.strength <= managed:
			return nil
		case c.transitive:
			edits = append(edits, dependency.add(element("exclusion", coordinateElements(o.Coordinates, false)), "exclusions"))
		default:
			edits = append(edits, dependency.remove())
		}
	}
	return edits
}
