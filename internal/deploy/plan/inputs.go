package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/text/glob"
)

// PathStyle says what a path may stand for.
type PathStyle int

const (
	// AsInput lets a directory of jars be a set, and expands any glob.
	AsInput PathStyle = iota
	// AsJava is an element of a class path: a directory holds classes, and only dir/* is a set.
	AsJava
	// AsJar is a file that java must find.
	AsJar
)

// ExpandAll opens what the paths stand for, and returns the entries of each.
func (b *Builder) ExpandAll(paths []string, style PathStyle) [][]Entry {
	b.Opener.OpenAll(paths) // opens in parallel what expand then takes one by one
	entries := make([][]Entry, len(paths))
	for i, name := range paths {
		if style != AsInput {
			entries[i] = b.Expand(name, style)
		} else {
			entries[i] = b.ExpandInput(name)
		}
		GivenAs(name, entries[i])
	}
	return entries
}

// ExpandInput opens a path of which all code is to be checked.
func (b *Builder) ExpandInput(name string) []Entry {
	entries := b.Expand(name, AsInput)
	b.given = append(b.given, ArchivesOf(entries)...)
	return entries
}

// Give has all the code in an archive checked, or refused.
func (b *Builder) Give(a *archive.Archive) { b.given = append(b.given, a) }

// Has reports whether there is such a file or folder, on disk or in an archive.
func (b *Builder) Has(name string) bool {
	outer, inner, nested := strings.Cut(name, "!/")
	if Exists(name) || !nested {
		return Exists(name)
	}
	a, err := b.Opener.Open(outer)
	return err == nil && (a.Has(inner) || a.HasUnder(inner+"/"))
}

// ExpandFlat is ExpandAll in one list.
func (b *Builder) ExpandFlat(paths []string, style PathStyle) []Entry {
	return slices.Concat(b.ExpandAll(paths, style)...)
}

// Expand opens what a path stands for. What it cannot open becomes a Problem.
func (b *Builder) Expand(name string, style PathStyle) []Entry {
	dir, pattern := glob.Split(name)
	switch {
	case Exists(name):
	case strings.Contains(name, "!/"):
		return b.expandNested(name)
	case pattern == "*":
		return b.expandWildcard(name, dir, style)
	case strings.Contains(pattern, "*") && style == AsJava:
		b.Fail(name, errors.New("java expands no wildcard but a lone *, as in lib/*"))
		return nil
	case pattern != "" && style == AsInput:
		return b.ExpandFlat(b.Matches(name), AsInput)
	case style == AsJava && !IsArchiveName(name):
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			b.absent = append(b.absent, name)
			return nil
		}
	}
	a, err := b.Opener.Open(name)
	switch {
	case err != nil:
	case style == AsInput && IsImage(a):
		err = errors.New("it is a container image; check the jar, war or distribution that it is built from, or copy the application's directory out of it and pass that")
	case style != AsInput && (a.Format == archive.Tar || a.IsJmod):
		err = errors.New("java loads no class from a tar or a JMOD file; pass it as an input, not on a class path")
	}
	if err != nil {
		b.Fail(name, err)
		return nil
	}
	b.remember(a)
	if a.Format == archive.Directory && style == AsInput {
		return b.expandDirectory(a)
	}
	return []Entry{{Archive: a}}
}

// Matches does the work of a shell, for a config and for Windows. A plain path matches itself.
func (b *Builder) Matches(name string) []string {
	dir, pattern := glob.Split(name)
	if pattern == "" || strings.Contains(name, "!/") {
		return []string{name}
	}
	matches, err := glob.Under(dir, pattern)
	if base := pattern[strings.LastIndexByte(pattern, '/')+1:]; base == "*" || base == "**" {
		matches = slices.DeleteFunc(matches, func(match string) bool { return !isPackage(match) })
	}
	if len(matches) == 0 {
		b.Fail(name, cmp.Or(err, errors.New("no file matches")))
	}
	return matches
}

// IsWildcardJar reports whether java takes a file for dir/*.
func IsWildcardJar(name string) bool {
	return strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")
}

// isPackage reports whether a file in a set of inputs is worth opening.
func isPackage(name string) bool {
	return IsWildcardJar(name) || archive.HasExtension(name, ".war", ".ear", ".jmod", ".apk", ".aab", ".apks", ".xapk", ".apkm", ".aar", ".dex")
}

func (b *Builder) expandWildcard(name, dir string, style PathStyle) []Entry {
	wanted := isPackage
	if style == AsJava {
		wanted = IsWildcardJar
	}
	paths, err := ListDirectory(dir, wanted)
	if err == nil && len(paths) == 0 {
		err = errors.New("no jar matches")
	}
	if err != nil {
		b.Fail(name, err)
	}
	return b.Unordered(b.OpenPaths(paths))
}

// OpenPaths opens plain paths in parallel.
func (b *Builder) OpenPaths(paths []string) []Entry {
	archives, errs := b.Opener.OpenAll(paths)
	var entries []Entry
	for i, a := range archives {
		if errs[i] != nil {
			b.Fail(paths[i], errs[i])
			continue
		}
		b.remember(a)
		entries = append(entries, Entry{Archive: a})
	}
	return entries
}

func (b *Builder) expandDirectory(a *archive.Archive) []Entry {
	if ShapeOf(a) != Plain || a.HasClasses() {
		return []Entry{{Archive: a}}
	}
	if paths, _ := ListDirectory(a.Name, isPackage); len(paths) > 0 {
		b.given = append(b.given, a)
		return b.Unordered(b.OpenPaths(paths))
	}
	if deeper := a.First(isPackage); deeper != "" {
		b.Fail(a.Name, fmt.Errorf("the directory holds no class and no jar of its own; did you mean %s?", filepath.Join(a.Name, path.Dir(deeper))))
		return nil
	}
	if a.First(func(string) bool { return true }) == "" {
		b.Fail(a.Name, errors.New("the directory is empty"))
		return nil
	}
	return []Entry{{Archive: a}} // resources only
}

// IsFolder reports whether an entry's name is that of a folder.
func IsFolder(name string) bool { return strings.HasSuffix(name, "/") }

// OpenNested opens archives inside another, or its folders of those names.
func (b *Builder) OpenNested(outer *archive.Archive, names ...string) []Entry {
	if len(names) > 1 {
		outer.OpenAhead(slices.DeleteFunc(slices.Clone(names), IsFolder))
	}
	var entries []Entry
	for _, name := range names {
		folder := strings.TrimSuffix(name, "/") + "/"
		if (IsFolder(name) || !outer.Has(name)) && outer.HasUnder(folder) {
			entries = append(entries, Entry{Archive: outer.Sub(folder), Outer: outer, Inner: name})
		} else if a, err := outer.Nested(name); err != nil {
			b.Fail(outer.Name, err)
		} else {
			entries = append(entries, Entry{Archive: a, Outer: outer, Inner: name})
		}
	}
	return entries
}

// expandNested opens a path as reports spell it, such as app.war!/WEB-INF/lib/*.
func (b *Builder) expandNested(name string) []Entry {
	cut := strings.LastIndex(name, "!/")
	inner := name[cut+len("!/"):]
	var outers, entries []Entry
	for _, match := range b.Matches(name[:cut]) {
		outers = append(outers, b.Expand(match, AsInput)...)
	}
	for _, outer := range outers {
		folder, base := path.Split(inner)
		if !glob.Has(inner) || outer.Has(inner) {
			entries = append(entries, b.OpenNested(outer.Archive, inner)...)
			continue
		}
		jars := outer.Files(func(name string) bool {
			return doublestar.MatchUnvalidated(inner, name) && (IsWildcardJar(name) || strings.Trim(base, "*") != "")
		})
		if len(jars) == 0 {
			b.Fail(name, errors.New("no jar matches"))
		}
		matches := b.OpenNested(outer.Archive, jars...)
		if base == "*" && !glob.Has(folder) {
			b.Unordered(matches)
		}
		entries = append(entries, matches...)
	}
	return entries
}
