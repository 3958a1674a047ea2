package buildfile

import (
	"path"
	"strings"
)

// strength says how surely a line is what puts a library on the class path.
type strength int

const (
	// locked is a line of a lockfile.
	locked strength = iota
	// managed only chooses a version: dependencyManagement, a constraint, a
	// catalog entry that no script is seen to use.
	managed
	// unshipped is a dependency for tests or for compiling only, or of a profile.
	unshipped
	shipped
)

// declaration is a mention of a library in a build file.
type declaration struct {
	// A library is named by coordinates, by its Gradle project, or by the name of a checked-in jar.
	Coordinates
	project, jar string

	strength strength
	at       place
	// use is where a script asks for it, if at is in a version catalog.
	use place
	// hasExclusions says that the Maven dependency has that element already.
	hasExclusions bool
}

// statement returns the line to edit in order to drop or move the dependency.
func (d *declaration) statement() place {
	if d.use.known() {
		return d.use
	}
	return d.at
}

// library is what is known of a jar in a report.
type library struct {
	Coordinates
	project, jar string
}

// match grades how well the declaration names the library; zero is not at all.
func (d *declaration) match(lib library) int {
	const (
		byName = iota + 1
		byModule
		exactly
	)
	switch {
	case d.project != "":
		return exactly * rank(d.project == lib.project)
	case d.jar != "":
		return exactly * rank(d.jar == lib.jar)
	case d.Group == lib.Group && d.Artifact == lib.Artifact:
		return byModule + rank(d.Version == lib.Version)
	case lib.Group != "":
		return 0
	case lib.jar == d.Artifact+"-"+d.Version+".jar", d.Artifact == lib.Artifact && d.Version == lib.Version:
		return byModule
	}
	// Without a group, a namesake in another version may be another library.
	return byName * rank(d.Artifact == lib.Artifact && (d.Version == "" || lib.Version == ""))
}

func rank(better bool) int {
	if better {
		return 1
	}
	return 0
}

// jarName returns the last element of a path in either slash style.
func jarName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }

// expand replaces each ${name} and $name that the lookup knows. It returns ""
// if a reference remains, so that half a name never matches.
func expand(text string, lookup func(name string) (string, bool)) string {
	const (
		mostReferences = 32
		longestValue   = 1000
	)
	for range mostReferences {
		before, rest, found := strings.Cut(text, "$")
		if !found {
			return text
		}
		name, after := cutReference(rest)
		value, known := lookup(name)
		if !known || len(text)+len(value) > longestValue {
			return ""
		}
		text = before + value + after
	}
	return ""
}

func cutReference(text string) (name, after string) {
	if braced, ok := strings.CutPrefix(text, "{"); ok {
		name, after, _ = strings.Cut(braced, "}")
		return strings.TrimSpace(name), after
	}
	end := 0
	for end < len(text) && (isWordByte(text[end]) || text[end] == '.' && end+1 < len(text) && isWordByte(text[end+1])) {
		end++
	}
	return text[:end], text[end:]
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
