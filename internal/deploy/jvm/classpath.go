package jvm

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
)

// searchPath returns a loader's entries as the JVM searches them: each file
// once, and straight after a jar what its manifest names, depth first.
func (b *builder) searchPath(l *loader, release int) []entry {
	walk := func(entries ...entry) *pathWalk {
		w := &pathWalk{builder: b, loader: l, release: release, placed: map[string]int{}, followed: map[string]bool{}}
		for _, e := range entries {
			w.visit(e, l.followsLinks || l.Parent == nil && l.Kind.Name == "app")
		}
		return w
	}
	w := walk(l.entries...)
	for _, e := range l.entries {
		member := &w.path[w.placed[b.identify(e.Archive)]]
		// Any member of a group may come first, and take its manifest's jars along.
		member.unlisted, member.brought = false, member.brought && member.group != e.group
		for _, next := range walk(e).path[1:] {
			if at, placed := w.placed[b.identify(next.Archive)]; placed {
				member.brings = append(member.brings, w.path[at])
			}
		}
	}
	return w.path
}

type pathWalk struct {
	*builder
	loader   *loader
	release  int
	path     []entry
	placed   map[string]int // a file's position in path
	followed map[string]bool
}

func (w *pathWalk) visit(e entry, followLink bool) {
	file := w.identify(e.Archive)
	if at, seen := w.placed[file]; seen {
		w.path[at].own = w.path[at].own || e.own
	} else {
		w.placed[file] = len(w.path)
		w.path = append(w.path, e)
	}
	if w.loader.ignoresClassPath || e.Format != archive.Zip {
		return
	}
	// A link to a jar in another directory has other neighbours than the jar itself.
	place := file
	if !followLink && e.Name == e.File {
		place = filepath.Join(w.realPath(filepath.Dir(e.Name)), filepath.Base(e.Name))
	}
	if w.followed[place] {
		return
	}
	w.followed[place] = true
	for _, next := range w.neighbours(e, followLink) {
		next.group, next.provided, next.brought, next.unlisted = e.group, e.provided, e.group != 0, true
		w.visit(next, false)
	}
}

func (w *pathWalk) neighbours(e entry, followLink bool) []entry {
	if e.Name != e.File {
		return w.nestedClassPath(e)
	}
	paths := e.ClassPath(w.release, followLink)
	for i, name := range paths {
		if named := w.named[absolute(name)]; named != nil {
			paths[i] = named.Name
		}
	}
	return w.openPaths(paths)
}

// nestedClassPath follows Class-Path within a war or an ear, as a server does
// after it has unpacked one.
func (b *builder) nestedClassPath(e entry) []entry {
	if e.outer == nil {
		return nil
	}
	var names []string
	for token := range strings.FieldsSeq(e.Attribute("Class-Path")) {
		decoded, err := url.PathUnescape(token)
		name := path.Join(path.Dir(e.inner), decoded)
		if isFolder(token) {
			name += "/"
		}
		if err == nil && (isFolder(name) && hasFileUnder(e.outer, name) || !isFolder(name) && e.outer.Has(name)) {
			names = append(names, name)
		}
	}
	return b.openNested(e.outer, names...)
}

// identify returns a text that is equal for two spellings of one file.
func (b *builder) identify(a *archive.Archive) string {
	if a.Name != a.File {
		return a.Name
	}
	return b.realPath(a.Name)
}

func (b *builder) realPath(name string) string {
	resolved, known := b.realPaths[name]
	if !known {
		resolved = absolute(name)
		if target, err := filepath.EvalSymlinks(resolved); err == nil {
			resolved = target
		}
		b.realPaths[name] = resolved
	}
	return resolved
}

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}

// remember keeps the first spelling of a path, for when a manifest names it too.
func (b *builder) remember(a *archive.Archive) {
	if abs := absolute(a.Name); b.named[abs] == nil {
		b.named[abs] = a
	}
}

// distinct drops the entries that are another spelling of an earlier one.
func (b *builder) distinct(entries []entry) []entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		file := b.identify(e.Archive)
		repeated := seen[file]
		seen[file] = true
		return repeated
	})
}

func archivesOf(entries []entry) []*archive.Archive {
	archives := make([]*archive.Archive, len(entries))
	for i, e := range entries {
		archives[i] = e.Archive
	}
	return archives
}
