// Package r8map reads the mapping files of R8 and ProGuard.
package r8map

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Mapping is an R8 or ProGuard mapping file. Such files run to hundreds of
// megabytes, so members are parsed only when asked for. A nil mapping renames nothing.
type Mapping struct {
	// classes is keyed by obfuscated name.
	classes map[string]mappedClass
}

type mappedClass struct {
	original string
	members  string // the lines under its own
}

// Parse reads the text of a mapping file.
func Parse(text string) (*Mapping, error) {
	m := &Mapping{classes: map[string]mappedClass{}}
	current, start, at, number := "", 0, 0, 0
	finish := func() {
		if class, open := m.classes[current]; open {
			class.members = text[start:at]
			m.classes[current] = class
		}
	}
	for line := range strings.Lines(text) {
		number++
		trimmed := strings.TrimSpace(line)
		original, obfuscated, hasArrow := strings.Cut(trimmed, " -> ")
		obfuscated, isClass := strings.CutSuffix(obfuscated, ":")
		switch {
		case trimmed == "" || trimmed[0] == '#':
		case !hasArrow || obfuscated == "" || !isClass && current == "":
			return nil, fmt.Errorf("not an R8 or ProGuard mapping: line %d is %.60q", number, trimmed)
		case isClass:
			finish()
			current, start = obfuscated, at+len(line)
			m.classes[current] = mappedClass{original: original}
		}
		at += len(line)
	}
	finish()
	if len(m.classes) == 0 {
		return nil, errors.New("not an R8 or ProGuard mapping: it names no class")
	}
	return m, nil
}

// Original returns the name that a class had in its source code.
func (m *Mapping) Original(class string) string {
	if m != nil {
		if mapped, found := m.classes[class]; found {
			return mapped.original
		}
	}
	return class
}

// Obfuscated is the inverse of Original.
func (m *Mapping) Obfuscated(class string) string {
	name := ""
	if m != nil {
		for obfuscated, mapped := range m.classes {
			if mapped.original == class && (name == "" || obfuscated < name) {
				name = obfuscated
			}
		}
	}
	if name == "" {
		return class
	}
	return name
}

var descriptorClass = regexp.MustCompile(`L[^;]+;`)

func (m *Mapping) originalDescriptor(descriptor string) string {
	return descriptorClass.ReplaceAllStringFunc(descriptor, func(class string) string {
		return TypeDescriptor(m.Original(strings.ReplaceAll(class[1:len(class)-1], "/", ".")))
	})
}

// SplitMember splits m(I)V or f:I after the name. The colon stays with the descriptor.
func SplitMember(member string) (name, descriptor string) {
	if end := strings.IndexAny(member, "(:"); end >= 0 {
		return member[:end], member[end:]
	}
	return member, ""
}

// OriginalMember translates m(I)V or f:I of an obfuscated class, and reports whether that class lists it.
func (m *Mapping) OriginalMember(class, member string) (string, bool) {
	if m == nil {
		return member, false
	}
	name, descriptor := SplitMember(member)
	wanted := m.originalDescriptor(descriptor)
	for _, candidate := range parseMembers(m.classes[class].members, name) {
		if candidate.residual == strings.TrimPrefix(descriptor, ":") || candidate.residual == "" && candidate.descriptor == wanted {
			return candidate.name + candidate.descriptor, true
		}
	}
	return name + wanted, false
}

type mappedMember struct {
	name, descriptor string
	// residual is the descriptor in the dex file, where R8 changed more than names.
	residual string
	lines    string
}

var (
	memberLine        = regexp.MustCompile(`^(\d+:\d+:)?(\S+) ([^\s(]+)(\(([^)]*)\))?[\d:]* -> `)
	residualSignature = regexp.MustCompile(`r8\.residualsignature.*"signature":\s*"([^"]+)"`)
)

// parseMembers returns the members that got the name.
func parseMembers(text, obfuscated string) []mappedMember {
	var members []mappedMember
	follows := false // the line before is the last of members
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			if match := residualSignature.FindStringSubmatch(line); match != nil && follows {
				members[len(members)-1].residual = match[1]
			}
			continue
		}
		var match []string
		if strings.HasSuffix(line, " -> "+obfuscated) {
			match = memberLine.FindStringSubmatch(line)
		}
		if match != nil {
			member := newMappedMember(match)
			// Inlined frames share one range of lines, and the method that holds them comes last.
			if follows && member.lines != "" && member.lines == members[len(members)-1].lines {
				members = members[:len(members)-1]
			}
			members = append(members, member)
		}
		follows = match != nil
	}
	return members
}

func newMappedMember(match []string) mappedMember {
	lines, result, name, isMethod, parameters := match[1], match[2], match[3], match[4] != "", match[5]
	member := mappedMember{name: name[strings.LastIndexByte(name, '.')+1:], descriptor: ":", lines: lines}
	if isMethod {
		member.descriptor = "("
		for _, parameter := range strings.FieldsFunc(parameters, func(r rune) bool { return r == ',' || r == ' ' }) {
			member.descriptor += TypeDescriptor(parameter)
		}
		member.descriptor += ")"
	}
	member.descriptor += TypeDescriptor(result)
	return member
}

var primitives = map[string]string{
	"void": "V", "boolean": "Z", "byte": "B", "char": "C", "short": "S", "int": "I", "long": "J", "float": "F", "double": "D",
}

// TypeDescriptor turns int[] into [I.
func TypeDescriptor(javaType string) string {
	element := strings.TrimRight(javaType, "[]")
	descriptor, isPrimitive := primitives[element]
	if !isPrimitive {
		descriptor = "L" + strings.ReplaceAll(element, ".", "/") + ";"
	}
	return strings.Repeat("[", (len(javaType)-len(element))/2) + descriptor
}
