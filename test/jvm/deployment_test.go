package jvm

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// loader is a [[loader]] of cldoctor.toml.
type loader struct {
	name, kind  string
	parent      string // a loader's name, "platform" or "boot"
	path        []string
	parentFirst []string
}

// deployment is a graph of loaders over files in dir. Its last loader runs the entry class.
type deployment struct {
	dir     string
	loaders []loader
	entry   string
}

func flat(path ...string) []loader {
	return []loader{{name: "app", kind: "app", parent: "platform", path: path}}
}

func hosted(kind string, hostPath []string, path ...string) []loader {
	return []loader{
		{name: "host", kind: "app", parent: "platform", path: hostPath},
		{name: "plugin", kind: kind, parent: "host", path: path},
	}
}

func (d deployment) clone() deployment {
	d.loaders = slices.Clone(d.loaders)
	for i := range d.loaders {
		d.loaders[i].path = slices.Clone(d.loaders[i].path)
		d.loaders[i].parentFirst = slices.Clone(d.loaders[i].parentFirst)
	}
	return d
}

func (d deployment) config(release int) string {
	list := func(values []string) string {
		return strings.ReplaceAll(fmt.Sprintf("%q", values), `" "`, `", "`)
	}
	var text strings.Builder
	if d.entry != "" {
		fmt.Fprintf(&text, "entry = [%q]\n", d.entry)
	}
	fmt.Fprintf(&text, "[platform]\nrelease = %d\n", release)
	for _, l := range d.loaders {
		fmt.Fprintf(&text, "[[loader]]\nname = %q\nkind = %q\npath = %s\n", l.name, l.kind, list(l.path))
		if l.kind != "app" {
			fmt.Fprintf(&text, "parent = %q\n", l.parent)
		}
		if len(l.parentFirst) > 0 {
			fmt.Fprintf(&text, "parent-first = %s\n", list(l.parentFirst))
		}
	}
	return text.String()
}

func (d deployment) writeConfig(t *testing.T, release int) {
	t.Helper()
	testkit.WriteFiles(t, d.dir, map[string]string{"cldoctor.toml": d.config(release)})
}

// check runs cldoctor on the deployment, with more for its config.
func (d deployment) check(t *testing.T, java testkit.Java, more string) *model.Report {
	t.Helper()
	testkit.WriteFiles(t, d.dir, map[string]string{"cldoctor.toml": d.config(java.Release) + more})
	report, err := cldoctor.Check(t.Context(), cldoctor.Options{Config: filepath.Join(d.dir, "cldoctor.toml")})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// orders returns the deployment with its wildcards expanded, once for each order
// in which a file system could list their jars.
func (d deployment) orders(t *testing.T) []deployment {
	t.Helper()
	for i, l := range d.loaders {
		at := slices.IndexFunc(l.path, func(element string) bool { return strings.HasSuffix(element, "/*") })
		if at < 0 {
			continue
		}
		var all []deployment
		for _, jars := range permutations(d.jarsIn(t, strings.TrimSuffix(l.path[at], "*"))) {
			ordered := d.clone()
			ordered.loaders[i].path = slices.Concat(l.path[:at], jars, l.path[at+1:])
			all = append(all, ordered.orders(t)...)
		}
		return all
	}
	return []deployment{d}
}

func (d deployment) jarsIn(t *testing.T, dir string) []string {
	t.Helper()
	files, err := os.ReadDir(filepath.Join(d.dir, dir))
	if err != nil {
		t.Fatal(err)
	}
	var jars []string
	for _, file := range files {
		if suffix := filepath.Ext(file.Name()); suffix == ".jar" || suffix == ".JAR" {
			jars = append(jars, dir+file.Name())
		}
	}
	return jars
}

func permutations(items []string) [][]string {
	if len(items) < 2 {
		return [][]string{items}
	}
	var all [][]string
	for i, first := range items {
		for _, rest := range permutations(slices.Concat(items[:i], items[i+1:])) {
			all = append(all, append([]string{first}, rest...))
		}
	}
	return all
}

// resolve gives every spelling of a source's path the same form.
func (d deployment) resolve(source string) string {
	if source == "" || source == model.PlatformSource || filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(d.dir, source)
}

// fixed returns the deployment after the finding's fix, in each order that the fix leaves open.
func (d deployment) fixed(t *testing.T, finding model.Finding) []deployment {
	t.Helper()
	fix := finding.Fix
	isSource := func(element string) bool { return d.resolve(element) == d.resolve(fix.Source) }
	var all []deployment
	for _, order := range d.orders(t) {
		order = order.clone()
		changed := false
		for i := range order.loaders {
			l := &order.loaders[i]
			switch {
			case fix.Action == model.ParentFirst && l.name == finding.Loader:
				l.parentFirst, changed = append(l.parentFirst, fix.Packages...), true
			case fix.Action == model.Remove && slices.ContainsFunc(l.path, isSource):
				l.path, changed = slices.DeleteFunc(l.path, isSource), true
			case fix.Action == model.MoveFirst && slices.ContainsFunc(l.path, isSource):
				l.path, changed = append([]string{fix.Source}, slices.DeleteFunc(l.path, isSource)...), true
			}
		}
		if !changed {
			t.Errorf("%s: the verified fix %+v cannot be applied", d.dir, *fix)
		}
		all = append(all, order)
	}
	return all
}

func releaseFlag(release int) string { return "--release=" + strconv.Itoa(release) }
