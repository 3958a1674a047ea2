package jvm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// WriteTables writes each plan as the config's tables.
func (b *Planner) WriteTables(w *config.Writer) {
	written := map[string]bool{}
	for _, p := range b.parts {
		if p.distribution == "" {
			b.writePlan(w, p)
		} else if !written[p.distribution] {
			written[p.distribution] = true
			w.Comment("", "Its programs are found again on each run.")
			w.Table("[[deployable]]")
			w.SetPaths("path", []string{p.distribution})
		}
	}
}

func (b *Planner) writePlan(w *config.Writer, p *part) {
	paths := givenPaths(p.inputs)
	if p.isClassPath && len(p.loaders) == 1 {
		w.Comment("", `The class path, in search order. "dir/*" is a set of jars in no defined order.`,
			"Inputs on the command line replace this path.")
		w.Table("[[loader]]")
		w.Set("name", config.AppLoader)
		w.SetPaths("path", paths)
		w.SetPaths("module-path", b.Launch.ModulePath)
		return
	}
	w.Table("[[deployable]]")
	if len(paths) > 0 && paths[0] != p.Name {
		w.Set("name", p.Name)
	}
	w.SetPaths("path", paths)
	w.SetPaths("container-classpath", givenPaths(p.containerPath))
	if len(p.loaders) == 1 {
		return
	}
	w.Comment("", "These loaders are found again on each run, so a new build needs no change here.",
		"To arrange them otherwise, put them in place of the table above, and name the entry classes.")
	w.Commented(func() {
		for _, l := range p.loaders {
			writeLoader(w, l)
		}
	})
}

func writeLoader(w *config.Writer, l *loader) {
	w.Table("[[loader]]")
	w.Set("name", l.Name)
	if l.Parent != nil {
		w.Set("parent", l.Parent.Name)
	}
	w.Set("kind", l.Kind.Name)
	w.SetPaths("path", groupedPaths(l.entries))
	w.Set("provided", !slices.ContainsFunc(l.Path, func(e model.Element) bool { return !e.Provided }))
	w.Set("parent-first", []string(l.ParentFirst))
	for _, e := range l.Path {
		w.Set("assumed", []string(e.Source.Assumed))
	}
}

// givenPaths returns the paths that the user gave for the entries, so that a set stays open to new jars.
func givenPaths(entries []plan.Entry) []string {
	var paths []string
	for _, e := range entries {
		paths = append(paths, cmp.Or(e.Given, e.Name))
	}
	return slices.Compact(paths)
}

// groupedPaths spells the jars of one directory that have no order as dir/*.
func groupedPaths(entries []plan.Entry) []string {
	var paths []string
	for _, e := range entries {
		name := e.Name
		// The root of an ear has other modules too.
		if dir, _ := filepath.Split(name); e.Group != 0 && plan.IsWildcardJar(name) && (e.Outer == nil || strings.Contains(e.Inner, "/")) {
			name = dir + "*"
		}
		paths = append(paths, name)
	}
	return slices.Compact(paths)
}
