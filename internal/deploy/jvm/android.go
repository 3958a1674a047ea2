package jvm

import (
	"slices"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/android"
	"github.com/cldoctor/cldoctor/model"
)

// androidInputs collects what is set aside for Android.
type androidInputs struct {
	groups  []android.Group
	loaders []android.Loader
}

// takeAndroid sets aside what a unit has for Android, and returns the rest.
// Class files go too if they are to be dexed.
func (b *builder) takeAndroid(u unit, classPath []entry) (unit, []entry) {
	isAAR := func(e entry) bool { return android.IsAAR(e.Archive) }
	toDex := b.ToDex || slices.ContainsFunc(slices.Concat(append(u.inputs, classPath)...), isAAR)
	group := android.Group{Name: u.name}
	take := func(entries []entry) []entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
			switch {
			case android.IsPackage(e.Archive), b.LoaderContext != "" && !toDex:
				group.Packages = append(group.Packages, e.Archive)
			case toDex:
				group.BuildInputs = append(group.BuildInputs, e.Archive)
			default:
				return false
			}
			b.placed = append(b.placed, e.Archive)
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
	b.android.groups = append(b.android.groups, group)
	return rest, classPath
}

// takeDeclared sets aside the config's loaders if they are Android's.
func (b *builder) takeDeclared(tables []declared) bool {
	isAndroid := func(table declared) bool {
		kind := b.Config.Kinds[table.Kind]
		return kind != nil && kind.Runtime == config.Android || len(table.Patch) > 0 ||
			slices.ContainsFunc(table.entries, func(e entry) bool { return android.IsPackage(e.Archive) || android.IsAAR(e.Archive) })
	}
	if !b.ToDex && b.AndroidAPI+b.LoaderContext+b.Config.Platform.Android == "" && !slices.ContainsFunc(tables, isAndroid) {
		return false
	}
	for _, table := range tables {
		b.placed = append(b.placed, archivesOf(table.entries)...)
		b.android.loaders = append(b.android.loaders, android.Loader{Loader: table.Loader, Archives: archivesOf(table.entries)})
	}
	return true
}

// takeApp returns the command line's packages for the loader named app, if the config has a place for them.
func (b *builder) takeApp() []entry {
	group := &b.android.groups[len(b.android.groups)-1]
	hasApp := func(l config.Loader) bool { return l.Name == config.AppLoader || l.Parent == config.AppLoader }
	if !slices.ContainsFunc(b.Config.Loaders, hasApp) {
		return nil
	}
	var entries []entry
	for _, a := range slices.Concat(group.Packages, group.BuildInputs) {
		entries = append(entries, entry{Archive: a})
	}
	group.Packages, group.BuildInputs = nil, nil
	return entries
}

func (b *builder) buildAndroid() ([]*model.Deployable, error) {
	result, err := android.Build(android.Request{
		Config: b.Config, Groups: b.android.groups, Loaders: b.android.loaders,
		Open:          func(path string) []*archive.Archive { return archivesOf(b.expand(path, asInput)) },
		LoaderContext: b.LoaderContext, API: b.AndroidAPI, ToDex: b.ToDex, Mappings: b.Mappings, Entries: b.Entries,
	})
	b.problems = append(b.problems, result.Problems...)
	for entry, found := range result.EntriesFound {
		b.entriesFound[entry] = b.entriesFound[entry] || found
	}
	return result.Deployables, err
}
