package buildfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	maven "github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/internal/format/tomlline"
	"github.com/cldoctor/cldoctor/model"
)

// pinInGradle changes each version where the build names it, and adds what makes the rest win.
// The text that it adds is both Groovy and Kotlin.
func (c *change) pinInGradle(m *module, pins []model.Pin) {
	var mentions []declaration
	for _, supplier := range c.suppliers(append([]*module{m}, c.modulesAround(filepath.Dir(m.buildFile))...)) {
		mentions = append(mentions, supplier.declarations...)
	}
	configuration := c.configuration()
	var added, constraints, rules, blocks []string
	for _, pin := range pins {
		notation := fmt.Sprintf("%s(%q)", configuration, pin.Coordinates())
		if pin.Replaces == "" {
			added = append(added, notation)
			continue
		}
		node, asked := c.resolved(moduleOf(pin)), c.rewriteMentions(mentions, pin, pins)
		switch lower := maven.CompareVersions(pin.Version, pin.Replaces) < 0; {
		case asked && !lower:
		case node.Forced || lower && node.Direct && !asked:
			rules = append(rules, fmt.Sprintf("if (%[1]srequested.group == %[2]q && %[1]srequested.name == %[3]q) %[1]suseVersion(%[4]q)", receiverIn(m.buildFile), pin.Group, pin.Artifact, pin.Version))
		case lower: // Gradle takes the highest version that anything asks for
			constraints = append(constraints, fmt.Sprintf(`%s("%s!!")`, configuration, pin.Coordinates()))
		default:
			constraints = append(constraints, notation)
		}
	}
	if constraints != nil {
		added = append(added, block("constraints", constraints...))
	}
	if added != nil {
		blocks = append(blocks, block("dependencies", added...))
	}
	if rules != nil {
		blocks = append(blocks, block("configurations.configureEach", block("resolutionStrategy.eachDependency", rules...)))
	}
	if text := strings.Join(blocks, "\n"); text != "" {
		c.edits = append(c.edits, appendTo(c.read(m.buildFile), text))
		c.steps = append(c.steps, lineComment("//")("at the end of %s", c.relative(m.buildFile)), text)
	}
	if slices.ContainsFunc(m.declarations, func(d declaration) bool { return d.strength == locked }) {
		c.steps = append(c.steps, "// then run Gradle with --write-locks")
	}
}

// receiverIn names the argument of a block: Kotlin makes it the receiver.
func receiverIn(buildFile string) string {
	if strings.HasSuffix(buildFile, ".kts") {
		return ""
	}
	return "it."
}

// configuration is the one that the checked class path extends.
func (a *annotator) configuration() string {
	if a.info != nil && a.info.Tests {
		return "testImplementation"
	}
	return "implementation"
}

func block(head string, lines ...string) string {
	return head + " {\n    " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n    ") + "\n}"
}

func lineComment(mark string) func(string, ...any) string {
	return func(format string, arguments ...any) string {
		return mark + " " + commentSafe(fmt.Sprintf(format, arguments...))
	}
}

// rewriteMentions changes the present version wherever the build names it,
// and reports whether the class path then asks for the new one.
func (c *change) rewriteMentions(mentions []declaration, pin model.Pin, pins []model.Pin) (asked bool) {
	for _, d := range mentions {
		if d.module() != moduleOf(pin) || d.strength == locked || isPOM(d.at.doc.file) {
			continue
		}
		if strings.HasSuffix(d.at.doc.file, ".toml") {
			if e, found := c.catalogVersion(d, mentions, pin, pins); found {
				c.rewrite(e, lineComment("#"))
				asked = asked || d.strength == shipped
			}
		} else if e, found := scriptVersion(d, pin); found {
			c.rewrite(e, lineComment("//"))
			asked = asked || d.strength != unshipped || c.info != nil && c.info.Tests
		}
	}
	return asked
}

// replaceGroup edits the first group of a pattern's first match on a line, from a byte on.
func replaceGroup(at place, pattern, text string) (edit, bool) {
	if at.line < 1 {
		return edit{}, false
	}
	match := regexp.MustCompile(pattern).FindStringSubmatchIndex(at.doc.line(at.line)[at.start:])
	if match == nil {
		return edit{}, false
	}
	offset := at.doc.lineStarts[at.line-1] + at.start
	return edit{at.doc, offset + match[2], offset + match[3], text}, true
}

// literal matches a version that is a whole string, or the third part of one.
func literal(version string) string {
	return `["':](` + regexp.QuoteMeta(strings.ToValidUTF8(version, "?")) + `)(?:!!)?["'@:]`
}

func scriptVersion(d declaration, pin model.Pin) (edit, bool) {
	if strings.TrimSuffix(d.Version, "!!") == pin.Replaces {
		// A variable may set other versions too, so the version takes its place.
		if e, found := replaceGroup(d.at, `^"[^":]+:[^":]+:(\$\{[^}]*\}|\$[\w.]+)(?:!!)?"`, pin.Version); found {
			return e, true
		}
		return replaceGroup(d.at, literal(pin.Replaces), pin.Version)
	}
	// In a block after the notation: version { strictly("1.0") }.
	for at := d.at; d.Version == ""; at = at.doc.wholeLine(at.line + 1) {
		e, found := replaceGroup(at, `\b(?:strictly|require)\b[ (]*`+literal(pin.Replaces), pin.Version)
		if found || !strings.HasSuffix(strings.TrimSpace(at.doc.line(at.line)), "{") {
			return e, found
		}
	}
	return edit{}, false
}

const versionReference = `\b(version\.ref\s*=\s*["']([^"']+)["'])`

var versionReferencePattern = regexp.MustCompile(versionReference)

// catalogVersion edits a library's line, or the line of [versions] that it refers to.
func (c *change) catalogVersion(d declaration, mentions []declaration, pin model.Pin, pins []model.Pin) (edit, bool) {
	doc := d.at.doc
	referenceOf := func(d declaration) string {
		if match := versionReferencePattern.FindStringSubmatch(d.at.doc.line(d.at.line)); match != nil {
			return match[2]
		}
		return ""
	}
	reference := referenceOf(d)
	if reference == "" {
		return replaceGroup(d.at, literal(pin.Replaces), pin.Version)
	}
	var users []string
	for _, other := range mentions {
		if other.at.doc == doc && referenceOf(other) == reference {
			users = append(users, other.module())
		}
	}
	e, found := replaceGroup(doc.wholeLine(tomlline.Scan(doc.text).Of("versions", reference)), literal(pin.Replaces), pin.Version)
	if found && !c.moveTogether(users, pin.Version, pins) {
		return replaceGroup(d.at, versionReference, fmt.Sprintf("version = %q", pin.Version))
	}
	return e, found
}
