package jvm

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// searchPath returns a loader's entries as the JVM searches them: each file
// once, and straight after a jar what its manifest names, depth first.
func (b *Planner) searchPath(l *loader, release int) []plan.Entry {
	walk := func(entries ...plan.Entry) *pathWalk {
		w := &pathWalk{Planner: b, classPath: b.Config.Kinds[l.Kind.Name].ClassPath, release: release, placed: map[string]int{}, followed: map[string]bool{}}
		for _, e := range entries {
			w.visit(e, l.followsLinks || w.classPath == config.BesideTarget)
		}
		return w
	}
	b.Opener.Each(len(l.entries), func(i int) { l.entries[i].MainClass() }) // reads the manifests in parallel
	w := walk(l.entries...)
	for _, e := range l.entries {
		member := &w.path[w.placed[b.Identify(e.Archive)]]
		// Any member of a group may come first, and take its manifest's jars along.
		member.Unlisted, member.Brought = false, member.Brought && member.Group != e.Group
		for _, next := range walk(e).path[1:] {
			if at, placed := w.placed[b.Identify(next.Archive)]; placed {
				member.Brings = append(member.Brings, w.path[at])
			}
		}
	}
	return w.path
}

// listedPath is searchPath for a caller that needs every source, which are made in parallel.
func (b *Planner) listedPath(l *loader, release int) []plan.Entry {
	path := b.searchPath(l, release)
	b.Opener.Each(len(path), func(i int) { path[i].SourceAt(release) })
	return path
}

// bareLoader is a class path that belongs to no plan.
func (b *Planner) bareLoader() *model.Loader { return &model.Loader{Kind: b.Kind("app")} }

type pathWalk struct {
	*Planner
	classPath string
	release   int
	path      []plan.Entry
	placed    map[string]int // a file's position in path
	followed  map[string]bool
}

func (w *pathWalk) visit(e plan.Entry, followLink bool) {
	file := w.Identify(e.Archive)
	if at, seen := w.placed[file]; seen {
		w.path[at].Own = w.path[at].Own || e.Own
	} else {
		w.placed[file] = len(w.path)
		w.path = append(w.path, e)
	}
	if w.classPath == config.Ignored || e.Format != archive.Zip {
		return
	}
	// A link to a jar in another directory has other neighbours than the jar itself.
	place := file
	if !followLink && e.Name == e.File {
		place = filepath.Join(w.RealPath(filepath.Dir(e.Name)), filepath.Base(e.Name))
	}
	if w.followed[place] {
		return
	}
	w.followed[place] = true
	for _, next := range w.neighbours(e, followLink) {
		next.Group, next.Provided, next.Brought, next.Unlisted = e.Group, e.Provided, e.Group != 0, true
		w.visit(next, false)
	}
}

func (w *pathWalk) neighbours(e plan.Entry, followLink bool) []plan.Entry {
	if e.Name != e.File || e.Outer != nil && e.Outer.IsMerged() {
		return w.nestedClassPath(e)
	}
	paths := e.ClassPath(w.release, followLink)
	for i, name := range paths {
		paths[i] = w.Spelling(name)
	}
	return w.OpenPaths(paths)
}

// nestedClassPath follows Class-Path within a war or an ear, as a server does
// after it has unpacked one.
func (b *Planner) nestedClassPath(e plan.Entry) []plan.Entry {
	if e.Outer == nil {
		return nil
	}
	var names []string
	for token := range strings.FieldsSeq(e.Attribute("Class-Path")) {
		decoded, err := url.PathUnescape(token)
		name := path.Join(path.Dir(e.Inner), decoded)
		if plan.IsFolder(token) {
			name += "/"
		}
		if err == nil && (plan.IsFolder(name) && e.Outer.HasUnder(name) || !plan.IsFolder(name) && e.Outer.Has(name)) {
			names = append(names, name)
		}
	}
	return b.OpenNested(e.Outer, names...)
}
