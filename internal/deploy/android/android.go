// Package android turns APKs, app bundles, APK sets, dex files and the inputs
// of an Android build into deployables, with one graph for each API level.
//
// Each deployable is first drafted as a plan, which holds for all levels. Levels
// share their sources, and their loaders too wherever nothing differs.
package android

import (
	"errors"
	"slices"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/model"
)

// Group is inputs that may belong together.
type Group struct {
	// Name is empty for the command line as a whole.
	Name string
	// Packages are the finished inputs: those for which IsPackage holds.
	Packages []*archive.Archive
	// BuildInputs are jars, class directories and AARs that will be dexed into one app.
	BuildInputs []*archive.Archive
}

// declared is a [[loader]] table or a loader of a context, with its path opened.
type declared struct {
	config.Loader
	Archives []*archive.Archive

	builtIn []string // the libraries of the device on its path
}

// Draft plans Android's deployables. An error is bad usage. The tables come each after those that it delegates to.
func Draft(shared *plan.Builder, groups []Group, tables []plan.Table) error {
	b := &builder{Builder: shared, read: map[*archive.Archive][]*apk{}, libraries: map[string]bool{}, mappings: map[string]*r8map.Mapping{}}
	for _, t := range tables {
		b.tables = append(b.tables, declared{Loader: t.Loader, Archives: b.take(plan.ArchivesOf(t.Entries))})
	}
	for _, g := range groups {
		b.take(slices.Concat(g.Packages, g.BuildInputs))
	}
	if err := b.draft(groups); err != nil {
		return err
	}
	return b.assignMappings()
}

// take notes that Android has the archives.
func (b *builder) take(archives []*archive.Archive) []*archive.Archive {
	for _, a := range archives {
		if b.Mark(plan.Placed, plan.Entry{Archive: a}); formatOf(a) != otherFormat {
			b.Mark(plan.Understood, plan.Entry{Archive: a})
		}
	}
	return archives
}

// open returns what a path stands for.
func (b *builder) open(path string) []*archive.Archive {
	return b.take(plan.ArchivesOf(b.Expand(path, plan.AsInput)))
}

// builder holds what the deployables of one run share.
type builder struct {
	*plan.Builder
	tables []declared
	parts  []*part

	read     map[*archive.Archive][]*apk
	apks     []*apk                    // every one that was read, in that order
	mappings map[string]*r8map.Mapping // by file
	// libraries has the names that are taken as a Source.Library.
	libraries map[string]bool
	// buildInputs tell which library a class of an APK came from.
	buildInputs []*model.Source
}

func (b *builder) draft(groups []Group) error {
	switch {
	case b.LoaderContext != "" && len(b.tables) > 0:
		return errors.New("--loader-context and the [[loader]] tables of " + b.Config.File + " both describe the loaders; keep one of them")
	case len(b.tables) > 0:
		if err := b.draftTables(b.tables); err != nil {
			return err
		}
	case b.LoaderContext != "":
		var inputs []*archive.Archive
		for _, g := range groups {
			inputs = append(inputs, g.Packages...)
		}
		tables, err := b.contextTables(inputs)
		if err == nil {
			err = b.draftTables(tables)
		}
		if err != nil {
			return err
		}
	}
	for _, g := range groups {
		if b.LoaderContext == "" {
			b.draftPackages(g.Name, slices.DeleteFunc(plan.Unique(g.Packages), b.isDeclared))
		}
		if len(g.BuildInputs) > 0 {
			b.draftBuild(g.Name, plan.Unique(g.BuildInputs))
		}
	}
	return nil
}

// isDeclared reports whether a [[loader]] table already has the archive.
func (b *builder) isDeclared(a *archive.Archive) bool {
	return slices.ContainsFunc(b.tables, func(l declared) bool { return slices.Contains(l.Archives, a) })
}
