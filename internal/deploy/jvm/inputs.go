package jvm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/text/glob"
)

// entry is an archive's place on a loader's path.
type entry struct {
	*archive.Archive
	// group, if not zero, is shared by neighbours whose order is undefined.
	group         int
	own, provided bool
	// brings, brought and unlisted are those of model.Element.
	brings            []entry
	brought, unlisted bool
	// lenient says that a reader other than the JDK's opens it.
	lenient bool
	// outer holds a nested archive, under the name inner.
	outer *archive.Archive
	inner string
	// given is the user's path, if that stands for this entry and its neighbours and nothing else.
	given string
}

// pathStyle says what a path may stand for.
type pathStyle int

const (
	// asInput lets a directory of jars be a set, and expands any glob.
	asInput pathStyle = iota
	// asJava is an element of a class path: a directory holds classes, and only dir/* is a set.
	asJava
)

// expandAll opens what the paths stand for, and returns the entries of each.
func (b *builder) expandAll(paths []string, style pathStyle) [][]entry {
	b.Opener.OpenAll(paths) // opens in parallel what expand then takes one by one
	entries := make([][]entry, len(paths))
	for i, name := range paths {
		if style == asJava {
			entries[i] = b.expand(name, style)
		} else {
			entries[i] = b.expandInput(name)
		}
		givenAs(name, entries[i])
	}
	return entries
}

// expandInput opens a path of which all code is to be checked.
func (b *builder) expandInput(name string) []entry {
	entries := b.expand(name, asInput)
	b.given = append(b.given, archivesOf(entries)...)
	return entries
}

func givenAs(path string, entries []entry) []entry {
	for i := range entries {
		entries[i].given = path
	}
	return entries
}

func (b *builder) expandFlat(paths []string, style pathStyle) []entry {
	return slices.Concat(b.expandAll(paths, style)...)
}

func (b *builder) expand(name string, style pathStyle) []entry {
	dir, pattern := glob.Split(name)
	switch {
	case exists(name):
	case strings.Contains(name, "!/"):
		return b.expandNested(name)
	case pattern == "*":
		return b.expandWildcard(name, dir, style)
	case strings.Contains(pattern, "*") && style == asJava:
		b.fail(name, errors.New("java expands no wildcard but a lone *, as in lib/*"))
		return nil
	case pattern != "" && style == asInput:
		return b.expandFlat(b.matches(name), asInput)
	}
	a, err := b.Opener.Open(name)
	if err != nil {
		b.fail(name, err)
		return nil
	}
	b.remember(a)
	if a.Format == archive.Directory && style == asInput {
		return b.expandDirectory(a)
	}
	return []entry{{Archive: a}}
}

// matches does the work of a shell, for a config and for Windows. A plain path matches itself.
func (b *builder) matches(name string) []string {
	dir, pattern := glob.Split(name)
	if pattern == "" || strings.Contains(name, "!/") {
		return []string{name}
	}
	matches, err := glob.Under(dir, pattern)
	if base := pattern[strings.LastIndexByte(pattern, '/')+1:]; base == "*" || base == "**" {
		matches = slices.DeleteFunc(matches, func(match string) bool { return !isPackage(match) })
	}
	if len(matches) == 0 {
		b.fail(name, cmp.Or(err, errors.New("no file matches")))
	}
	return matches
}

func isWildcardJar(name string) bool {
	return strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")
}

// isPackage reports whether a file in a set of inputs is worth opening.
func isPackage(name string) bool {
	return isWildcardJar(name) || hasSuffixFold(name, ".war", ".ear", ".apk", ".aab", ".apks", ".xapk", ".apkm", ".aar", ".dex")
}

func hasSuffixFold(name string, suffixes ...string) bool {
	return slices.Contains(suffixes, strings.ToLower(path.Ext(name)))
}

func (b *builder) expandWildcard(name, dir string, style pathStyle) []entry {
	wanted := isPackage
	if style == asJava {
		wanted = isWildcardJar
	}
	paths, err := listDirectory(dir, wanted)
	if err == nil && len(paths) == 0 {
		err = errors.New("no jar matches")
	}
	if err != nil {
		b.fail(name, err)
	}
	return b.unordered(b.openPaths(paths))
}

// listDirectory returns the wanted children, sorted, with dir as it is spelled.
func listDirectory(dir string, wanted func(name string) bool) ([]string, error) {
	children, err := os.ReadDir(filepath.Clean(dir) + string(filepath.Separator))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator)
	}
	var paths []string
	for _, child := range children {
		if wanted(child.Name()) && child.Type()&^(os.ModeDir|os.ModeSymlink) == 0 {
			paths = append(paths, dir+child.Name())
		}
	}
	return paths, nil
}

func (b *builder) openPaths(paths []string) []entry {
	archives, errs := b.Opener.OpenAll(paths)
	var entries []entry
	for i, a := range archives {
		if errs[i] != nil {
			b.fail(paths[i], errs[i])
			continue
		}
		b.remember(a)
		entries = append(entries, entry{Archive: a})
	}
	return entries
}

// unordered puts the entries in a group of their own.
func (b *builder) unordered(entries []entry) []entry {
	if len(entries) > 1 {
		b.groups++
		for i := range entries {
			entries[i].group = b.groups
		}
	}
	return entries
}

func (b *builder) expandDirectory(a *archive.Archive) []entry {
	if shapeOf(a) != plain || firstFile(a, isClassFile) != "" {
		return []entry{{Archive: a}}
	}
	if paths, _ := listDirectory(a.Name, isPackage); len(paths) > 0 {
		b.given = append(b.given, a)
		return b.unordered(b.openPaths(paths))
	}
	if deeper := firstFile(a, isPackage); deeper != "" {
		b.fail(a.Name, fmt.Errorf("the directory holds no class and no jar of its own; did you mean %s?", filepath.Join(a.Name, path.Dir(deeper))))
		return nil
	}
	if firstFile(a, func(string) bool { return true }) == "" {
		b.fail(a.Name, errors.New("the directory is empty"))
		return nil
	}
	return []entry{{Archive: a}} // resources only
}

func isClassFile(name string) bool { return strings.HasSuffix(name, ".class") }

func isFolder(name string) bool { return strings.HasSuffix(name, "/") }

func firstFile(a *archive.Archive, wanted func(name string) bool) string {
	for e := range a.Entries() {
		if !isFolder(e.Name) && wanted(e.Name) {
			return e.Name
		}
	}
	return ""
}

func hasFileUnder(a *archive.Archive, folders ...string) bool {
	return firstFile(a, func(name string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder) })
	}) != ""
}

// filesIn returns the wanted files directly in a folder, sorted. The root is "".
func filesIn(a *archive.Archive, folder string, wanted func(name string) bool) []string {
	var names []string
	for e := range a.Entries() {
		if dir, base := path.Split(e.Name); dir == folder && base != "" && wanted(base) {
			names = append(names, e.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// openNested opens archives inside another, or its folders of those names.
func (b *builder) openNested(outer *archive.Archive, names ...string) []entry {
	var entries []entry
	for _, name := range names {
		folder := strings.TrimSuffix(name, "/") + "/"
		if (isFolder(name) || !outer.Has(name)) && hasFileUnder(outer, folder) {
			entries = append(entries, entry{Archive: outer.Sub(folder), outer: outer, inner: name})
		} else if a, err := outer.Nested(name); err != nil {
			b.fail(outer.Name, err)
		} else {
			entries = append(entries, entry{Archive: a, outer: outer, inner: name})
		}
	}
	return entries
}

// expandNested opens a path as reports spell it, such as app.war!/WEB-INF/lib/*.
func (b *builder) expandNested(name string) []entry {
	cut := strings.LastIndex(name, "!/")
	inner := name[cut+len("!/"):]
	var outers, entries []entry
	for _, match := range b.matches(name[:cut]) {
		outers = append(outers, b.expand(match, asInput)...)
	}
	for _, outer := range outers {
		folder, base := path.Split(inner)
		if !glob.Has(inner) || outer.Has(inner) {
			entries = append(entries, b.openNested(outer.Archive, inner)...)
			continue
		}
		var jars []string
		for e := range outer.Entries() {
			if doublestar.MatchUnvalidated(inner, e.Name) && (isWildcardJar(e.Name) || strings.Trim(base, "*") != "") {
				jars = append(jars, e.Name)
			}
		}
		if slices.Sort(jars); len(jars) == 0 {
			b.fail(name, errors.New("no jar matches"))
		}
		matches := b.openNested(outer.Archive, slices.Compact(jars)...)
		if base == "*" && !glob.Has(folder) {
			b.unordered(matches)
		}
		entries = append(entries, matches...)
	}
	return entries
}

// read returns an entry of an archive; nil if there is none or it cannot be read.
func (b *builder) read(a *archive.Archive, name string) []byte {
	if !a.Has(name) {
		return nil
	}
	data, err := a.Read(name)
	if err != nil {
		b.fail(a.Name, err)
		return nil
	}
	if data == nil {
		return []byte{} // an empty file is not a missing one
	}
	return data
}
