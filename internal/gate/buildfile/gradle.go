package buildfile

import "strings"

// script is a Gradle script in Groovy or Kotlin.
type script struct {
	*document
	tokens []token
}

func parseScript(doc *document) *script { return &script{doc, tokenize(doc.text)} }

// gradleScope is what names in a script can stand for.
type gradleScope struct {
	// variables holds strings by their last name: ext.versions.guava is "guava".
	variables map[string]string
	// catalog holds libraries and bundles by their accessors.
	catalog map[string][]declaration
}

func (scope gradleScope) lookup(name string) (string, bool) {
	// The name in property("guava.version") or extra["guava.version"].
	if start := strings.IndexAny(name, `"'`); start >= 0 {
		name, _ = scanString(name[start:])
	}
	if value, ok := scope.variables[name]; ok {
		return value, true
	}
	value, ok := scope.variables[lastName(name)]
	return value, ok
}

// collectVariables adds every string that the script gives a name, unless the name is taken.
func (s *script) collectVariables(variables map[string]string) {
	for i, t := range s.tokens {
		if t.kind != stringToken || !tokenAt(s.tokens, i-1).isMark("=:") {
			continue
		}
		name := lastName(tokenAt(s.tokens, i-2).text)
		if _, taken := variables[name]; !taken {
			variables[name] = t.text
		}
	}
}

// includes returns the project paths that a settings script names.
func (s *script) includes() []string {
	var projects []string
	including := false
	for _, t := range s.tokens {
		switch {
		case t.kind == wordToken:
			including = t.text == "include" || t.text == "includeBuild"
		case t.kind == stringToken && including:
			projects = append(projects, t.text)
		}
	}
	return projects
}

// context is what the tokens of a block or statement are part of.
type context struct {
	// most is the strength that a library named here can have; ignored for none.
	most strength
	// declaring says that statements here start with a configuration.
	declaring bool
}

const ignored strength = -1

// enter returns the context of a block, from the word that starts its statement.
func (c context) enter(head string) context {
	switch name := lastName(head); {
	case c.most == ignored, name == "buildscript", name == "plugins", name == "pluginManagement":
		return context{most: ignored}
	case name == "constraints", name == "dependencyManagement":
		return context{most: managed, declaring: true}
	case name == "dependencies" && !c.declaring:
		return context{most: shipped, declaring: true}
	}
	return c
}

// strengthOf returns how firmly a statement that starts with this word declares a library.
func (c context) strengthOf(head string) strength {
	name := strings.ToLower(lastName(head))
	hasAny := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(name, part) {
				return true
			}
		}
		return false
	}
	switch {
	case c.most == ignored, hasAny("exclude", "substitute", "because", "capability", "classpath"), name == "module", name == "replacedby":
		return ignored
	case !c.declaring && !strings.HasSuffix(head, "dependencies.add"):
		return managed
	case hasAny("test", "compileonly", "provided", "processor", "kapt", "ksp"):
		return min(c.most, unshipped)
	case !c.declaring:
		return shipped
	}
	return c.most
}

// declarations returns every library that the script names.
func (s *script) declarations(scope gradleScope) []declaration {
	var found []declaration
	blocks := []context{{most: managed}}
	head, depth := "", 0
	for i, t := range s.tokens {
		previous, block := tokenAt(s.tokens, i-1), blocks[len(blocks)-1]
		if previous.isMark("{};") || t.line > previous.line && depth == 0 && !previous.isMark(",=:+") && !t.isMark("{.") {
			head = t.text
		}
		switch {
		case t.isMark("(["):
			depth++
		case t.isMark(")]"):
			depth = max(depth-1, 0)
		case t.isMark("{"):
			blocks, depth = append(blocks, block.enter(head)), 0
		case t.isMark("}"):
			blocks = blocks[:max(len(blocks)-1, 1)]
		case t.kind == wordToken && lastName(t.text) == "exclude":
			head = t.text
		case t.kind != markToken:
			if strength := block.strengthOf(head); strength != ignored {
				found = append(found, s.declaredAt(i, scope, strength)...)
			}
		}
	}
	return found
}

// declaredAt returns the libraries that the notation starting at a token stands for.
func (s *script) declaredAt(i int, scope gradleScope, strength strength) []declaration {
	t := s.tokens[i]
	var found []declaration
	if entries := scope.catalog[accessorKey(strings.TrimSuffix(t.text, ".get"))]; t.kind == wordToken && strength > managed {
		for _, entry := range entries {
			entry.strength, entry.use = strength, s.span(t.start, t.end)
			found = append(found, entry)
		}
	}
	if d, ok := s.notation(i, scope, strength); ok && len(found) == 0 {
		d.strength, d.at = strength, s.span(t.start, t.end)
		found = append(found, d)
	}
	return found
}

func (s *script) notation(i int, scope gradleScope, strength strength) (declaration, bool) {
	t, next := s.tokens[i], tokenAt(s.tokens, i+1)
	switch {
	case t.kind == stringToken:
		return parseNotation(t.text, scope)
	case t.text == "name" && next.isMark(":="):
		c := Coordinates{s.argument(i, "group", scope), s.argument(i, "name", scope), s.argument(i, "version", scope)}
		return declaration{Coordinates: c}, c.Group != "" && c.Artifact != ""
	case strength == managed:
		return declaration{}, false
	case t.text == "project" && next.isMark("("):
		path := tokenAt(s.tokens, i+2)
		if path.kind == wordToken {
			path = tokenAt(s.tokens, i+4) // project(path: ":lib")
		}
		return declaration{project: projectKey(path.text)}, path.kind == stringToken
	case strings.HasPrefix(t.text, "projects."):
		return declaration{project: projectKey(strings.TrimPrefix(t.text, "projects"))}, true
	case t.text == "kotlin" && next.isMark("("):
		return declaration{Coordinates: Coordinates{Group: "org.jetbrains.kotlin", Artifact: "kotlin-" + tokenAt(s.tokens, i+2).text}}, true
	case next.isMark("(:={"), tokenAt(s.tokens, i-1).line < t.line && !tokenAt(s.tokens, i-1).isMark("(,["):
		return declaration{}, false // a call, a key or a configuration, not a variable
	}
	value, _ := scope.lookup(t.text)
	return parseNotation(value, scope)
}

// argument returns the value of a named argument in the call that holds token i.
func (s *script) argument(i int, name string, scope gradleScope) string {
	const stride = 4 // a key, a colon, a value and a comma
	for _, step := range []int{-stride, stride} {
		for j := i; max(j-i, i-j) <= 4*stride && tokenAt(s.tokens, j+1).isMark(":="); j += step {
			if value := tokenAt(s.tokens, j+2); tokenAt(s.tokens, j).text == name {
				if value.kind == wordToken {
					value.text = "${" + value.text + "}"
				}
				return expand(value.text, scope.lookup)
			}
			if !tokenAt(s.tokens, min(j, j+step)+stride-1).isMark(",") {
				break
			}
		}
	}
	return ""
}

// parseNotation reads "group:artifact:version", with or without the version, or the path of a jar.
func parseNotation(text string, scope gradleScope) (declaration, bool) {
	if strings.HasSuffix(text, ".jar") || strings.HasSuffix(text, ".aar") {
		return declaration{jar: jarName(text)}, true
	}
	text, _, _ = strings.Cut(text, "@")
	parts := append(strings.SplitN(text, ":", 4), "", "")
	c := Coordinates{expand(parts[0], scope.lookup), expand(parts[1], scope.lookup), expand(parts[2], scope.lookup)}
	return declaration{Coordinates: c}, isPlainName(c.Group) && isPlainName(c.Artifact)
}

// isPlainName reports whether the text is a group, artifact or version that needs no quoting anywhere.
func isPlainName(text string) bool {
	for i := range len(text) {
		if c := text[i]; c >= 0x80 || !isWordByte(c) && c != '.' && c != '-' && c != '+' {
			return false
		}
	}
	return text != ""
}

// accessorKey is the same for a catalog alias and for the accessor that Gradle makes of it.
func accessorKey(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "-", "."), "_", ".")
}

// projectKey is the same for the path :core:json-io and for the accessor .core.jsonIo.
func projectKey(path string) string {
	if path == "" {
		return ""
	}
	return ":" + strings.Map(func(r rune) rune {
		if strings.ContainsRune(":.-_", r) {
			return -1
		}
		return r
	}, strings.ToLower(path))
}

// parseProperties adds the plain key=value lines of gradle.properties, unless the key is taken.
func parseProperties(doc *document, variables map[string]string) {
	for line := range strings.Lines(doc.text) {
		key, value, ok := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		if _, taken := variables[key]; ok && !taken {
			variables[key] = strings.TrimSpace(value)
		}
	}
}

// parseLockfile reads the lines group:artifact:version=configurations.
func parseLockfile(doc *document) []declaration {
	var found []declaration
	for i := range doc.lineStarts {
		notation, _, _ := strings.Cut(strings.TrimSpace(doc.line(i+1)), "=")
		if d, ok := parseNotation(notation, gradleScope{}); ok {
			d.strength, d.at = locked, doc.wholeLine(i+1)
			found = append(found, d)
		}
	}
	return found
}
