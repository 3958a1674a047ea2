package deploy

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/android"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// takeAndroid sets aside what a unit has for Android, and returns the rest.
// Class files go too if they are to be dexed.
func (b *builder) takeAndroid(u unit, classPath []plan.Entry) (unit, []plan.Entry) {
	isAAR := func(e plan.Entry) bool { return android.IsAAR(e.Archive) }
	toDex := b.ToDex || slices.ContainsFunc(slices.Concat(append(u.inputs, classPath)...), isAAR)
	group := android.Group{Name: u.name}
	take := func(entries []plan.Entry) []plan.Entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e plan.Entry) bool {
			switch {
			case android.IsPackage(e.Archive), b.LoaderContext != "" && !toDex:
				group.Packages = append(group.Packages, e.Archive)
			case toDex:
				group.BuildInputs = append(group.BuildInputs, e.Archive)
			default:
				return false
			}
			return true
		})
	}
	rest := unit{name: u.name}
	for _, input := range u.inputs {
		rest.inputs = append(rest.inputs, take(input))
	}
	if toDex {
		classPath = take(classPath)
	}
	b.groups = append(b.groups, group)
	return rest, classPath
}

func (b *builder) areForAndroid(tables []plan.Table) bool {
	isAndroid := func(table plan.Table) bool {
		kind := b.Config.Kinds[table.Kind]
		return kind != nil && kind.Runtime == config.Android || len(table.Patch) > 0 ||
			slices.ContainsFunc(table.Entries, func(e plan.Entry) bool { return android.IsPackage(e.Archive) || android.IsAAR(e.Archive) })
	}
	return b.ToDex || b.AndroidAPI+b.LoaderContext+b.Config.Platform.Android != "" || slices.ContainsFunc(tables, isAndroid)
}

// takeApp returns the command line's packages for the loader named app, if the config has a place for them.
func (b *builder) takeApp() []plan.Entry {
	group := &b.groups[len(b.groups)-1]
	hasApp := func(l config.Loader) bool { return l.Name == config.AppLoader || l.Parent == config.AppLoader }
	if !slices.ContainsFunc(b.Config.Loaders, hasApp) {
		return nil
	}
	var entries []plan.Entry
	for _, a := range slices.Concat(group.Packages, group.BuildInputs) {
		entries = append(entries, plan.Entry{Archive: a})
	}
	group.Packages, group.BuildInputs = nil, nil
	return entries
}

// draftDeclared plans the config's loaders. The class path of the command line
// replaces the path of the loader named app, or becomes that loader.
func (b *builder) draftDeclared(commandLine []plan.Entry) error {
	hasCommandLine := len(commandLine)+len(b.Launch.ModulePath) > 0
	var tables []plan.Table
	for _, l := range b.Config.Loaders {
		if l.Name == config.AppLoader && hasCommandLine {
			l.ModulePath = nil
			tables = append(tables, plan.Table{Loader: l, Entries: commandLine})
		} else {
			tables = append(tables, plan.Table{Loader: l, Entries: b.ExpandFlat(config.Names(l.Path), plan.AsInput)})
		}
	}
	if !slices.ContainsFunc(tables, func(d plan.Table) bool { return d.Name == config.AppLoader }) {
		child := slices.IndexFunc(tables, func(d plan.Table) bool { return d.Parent == config.AppLoader })
		if hasCommandLine {
			tables = slices.Insert(tables, 0, plan.Table{Loader: config.Loader{Name: config.AppLoader}, Entries: commandLine})
		} else if child >= 0 {
			return b.TableError(tables[child].Loader, "its parent is %q, but no [[loader]] has that name and the command line has no jar", config.AppLoader)
		}
	}
	if b.areForAndroid(tables) {
		b.tables = tables
	} else {
		b.jvm.DraftTables(tables)
	}
	return nil
}
