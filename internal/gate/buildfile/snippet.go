package buildfile

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/cldoctor/cldoctor/model"
)

// addSnippet words the finding's fix as an edit of the build file.
func (a *annotator) addSnippet(finding *model.Finding, o *origin) {
	// A snippet is pasted into code that runs, and coordinates come from strangers' jars.
	if o.module == nil || o.own || !isPlainName(o.Group) || !isPlainName(o.Artifact) {
		return
	}
	if len(o.causes) > 0 && o.causes[0].jar != "" {
		return
	}
	buildFile := o.module.buildFile
	if at := o.statement(); at.known() && isPOM(at.doc.file) != isPOM(buildFile) {
		buildFile = at.doc.file
	}
	switch fix := finding.Fix; {
	case fix.Action == model.Remove && isPOM(buildFile):
		fix.Snippet, fix.Edits = a.mavenExclusion(o), a.exported(a.mavenExclusionEdits(o))
	case fix.Action == model.Remove && !isSettings(buildFile):
		text := a.gradleExclusion(o, buildFile)
		fix.Snippet = lineComment("//")("at the end of %s", a.relative(buildFile)) + "\n" + text
		if doc := a.read(buildFile); doc != nil {
			fix.Edits = a.exported([]edit{appendTo(doc, text)})
		}
	case fix.Action == model.MoveFirst && isPOM(buildFile) && isPlainName(o.Version):
		fix.Snippet = a.mavenFirst(o)
		return
	default:
		return
	}
	if dropped := a.droppedWith(o); len(dropped) > 0 {
		finding.Notes = append(finding.Notes, fmt.Sprintf(
			"excluding %s also drops %s, which the fix was not checked without; declare any that you use",
			o.Artifact, strings.Join(dropped, ", ")))
	}
}

// statement returns the first line of a pom or script that asks for the source.
func (o *origin) statement() place {
	for _, c := range o.causes {
		if c.strength > managed && c.at.known() {
			return c.statement()
		}
	}
	return place{}
}

// gradleExclusion excludes from a configuration, not from a dependency: that is
// one edit however many dependencies bring the library in. Every class path of
// the project, and of the projects that use it, extends "implementation".
func (a *annotator) gradleExclusion(o *origin, buildFile string) string {
	exclude := "exclude group: '%s', module: '%s'"
	if strings.HasSuffix(buildFile, ".kts") {
		exclude = `exclude(group = "%s", module = "%s")`
	}
	return block(fmt.Sprintf("configurations.named(%q)", a.configuration()), fmt.Sprintf(exclude, o.Group, o.Artifact))
}

// mavenExclusion has one step for each direct dependency that brings the
// library in, since Maven cannot exclude for a whole project.
func (a *annotator) mavenExclusion(o *origin) string {
	exclusion := element("exclusion", coordinateElements(o.Coordinates, false))
	exclusions := element("exclusions", exclusion)
	if len(o.causes) == 0 || o.causes[0].strength <= managed {
		return xmlComment("in each <dependency> that `mvn dependency:tree -Dverbose -Dincludes=%s` shows at the top", o.Coordinates.module()) + "\n" + exclusions
	}
	var steps, bare, extended []string
	for _, c := range o.causes {
		switch {
		case !c.at.known():
			steps = append(steps, a.mavenOverride(o, c, exclusions))
		case !c.transitive:
			steps = append(steps, xmlComment("%s: delete the <dependency> on %s", a.describe(c.at), c.module()))
		case c.hasExclusions:
			extended = append(extended, xmlComment("%s: in the <exclusions> of %s", a.describe(c.at), c.module()))
		default:
			bare = append(bare, xmlComment("%s: in the <dependency> on %s", a.describe(c.at), c.module()))
		}
	}
	if len(bare) > 0 {
		steps = append(append(steps, bare...), exclusions)
	}
	if len(extended) > 0 {
		steps = append(append(steps, extended...), exclusion)
	}
	return strings.Join(steps, "\n")
}

// mavenOverride declares again a dependency that comes from a parent outside the repository.
func (a *annotator) mavenOverride(o *origin, c cause, exclusions string) string {
	if !isPlainName(c.Group) || !isPlainName(c.Artifact) || !isPlainName(c.Version) {
		return xmlComment("also exclude it from %s", c.module())
	}
	if !c.transitive {
		exclusions = "<scope>test</scope>"
	}
	return xmlComment("%s: in <dependencies>, to override the inherited one", a.relative(o.module.buildFile)) + "\n" +
		element("dependency", coordinateElements(c.Coordinates, true)+"\n"+exclusions)
}

// mavenFirst relies on Maven's putting the first dependency first on the class path.
func (a *annotator) mavenFirst(o *origin) string {
	for _, c := range o.causes {
		if !c.transitive && c.at.known() {
			return xmlComment("%s: move the <dependency> on %s to the top of <dependencies>", a.describe(c.at), c.module())
		}
	}
	return xmlComment("%s: at the top of <dependencies>", a.relative(o.module.buildFile)) + "\n" +
		element("dependency", coordinateElements(o.Coordinates, true))
}

func (a *annotator) describe(at place) string {
	return fmt.Sprintf("%s:%d", a.relative(at.doc.file), at.line)
}

func coordinateElements(c Coordinates, withVersion bool) string {
	text := "<groupId>" + c.Group + "</groupId>\n<artifactId>" + c.Artifact + "</artifactId>"
	if withVersion {
		text += "\n<version>" + c.Version + "</version>"
	}
	return text
}

func element(name, content string) string {
	return "<" + name + ">\n  " + strings.ReplaceAll(content, "\n", "\n  ") + "\n</" + name + ">"
}

func xmlComment(format string, arguments ...any) string {
	text := commentSafe(fmt.Sprintf(format, arguments...))
	for strings.Contains(text, "--") {
		text = strings.ReplaceAll(text, "--", "- -")
	}
	return "<!-- " + text + " -->"
}

// commentSafe keeps a name from ending the comment that holds it, by a line
// break or by an escape that Groovy reads as one.
func commentSafe(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == '\\' {
			return '?'
		}
		return r
	}, text)
}
