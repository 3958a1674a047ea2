// Package android turns APKs, app bundles, APK sets, dex files and the inputs
// of an Android build into deployables, with one graph for each API level.
//
// Each deployable is first drafted as a plan, which holds for all levels. Levels
// share their sources, and their loaders too wherever nothing differs. The rules
// know nothing of Android packaging, so each deployable also refines their
// findings: original names, the library behind a class, and advice.
package android

import (
	"errors"
	"slices"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/model"
)

// Request is what the user said about Android.
type Request struct {
	Config *config.Config
	// Open returns what a path stands for, and itself reports what it cannot read.
	Open func(path string) []*archive.Archive

	Groups []Group
	// Loaders are the config's tables, each after those that it delegates to.
	Loaders []Loader
	// LoaderContext is a loader graph in ART's notation.
	LoaderContext string
	// API is a level or a range of levels; empty for the default.
	API string
	// ToDex says that class files on a declared path will be dexed.
	ToDex bool
	// Mappings are each FILE or INPUT=FILE.
	Mappings []string
	// Entries add to the entry classes of the config.
	Entries []string
}

// Group is inputs that may belong together.
type Group struct {
	// Name is empty for the command line as a whole.
	Name string
	// Packages are the finished inputs: those for which IsPackage holds.
	Packages []*archive.Archive
	// BuildInputs are jars, class directories and AARs that will be dexed into one app.
	BuildInputs []*archive.Archive
}

// Loader is a [[loader]] table with its path opened.
type Loader struct {
	config.Loader
	Archives []*archive.Archive

	builtIn []string // the libraries of the device on its path
}

// Result is what Build made of a Request.
type Result struct {
	Deployables []*model.Deployable
	Problems    []model.Problem
	// EntriesFound says of each entry class whether a deployable has it.
	EntriesFound map[string]bool
}

// Build lays out every deployable. An error is bad usage; an input that cannot
// be read is a Problem, and the rest goes on.
func Build(request Request) (Result, error) {
	b := &builder{Request: request, read: map[*archive.Archive][]*apk{}, libraries: map[string]bool{}, mappings: map[string]*r8map.Mapping{}}
	b.result.EntriesFound = map[string]bool{}
	if err := b.draft(); err != nil {
		return Result{}, err
	}
	if err := b.assignMappings(); err != nil {
		return Result{}, err
	}
	for _, p := range b.plans {
		d, err := b.realise(p)
		if err != nil {
			return Result{}, err
		}
		b.result.Deployables = append(b.result.Deployables, d)
	}
	return b.result, nil
}

// builder holds what the deployables of one run share.
type builder struct {
	Request
	result Result
	plans  []*plan

	read     map[*archive.Archive][]*apk
	apks     []*apk                    // every one that was read, in that order
	mappings map[string]*r8map.Mapping // by file
	// libraries has the names that are taken as a Source.Library.
	libraries map[string]bool
	// buildInputs tell which library a class of an APK came from.
	buildInputs []*model.Source
}

func (b *builder) draft() error {
	switch {
	case b.LoaderContext != "" && len(b.Loaders) > 0:
		return errors.New("--loader-context and the [[loader]] tables of " + b.Config.File + " both describe the loaders; keep one of them")
	case len(b.Loaders) > 0:
		if err := b.draftTables(b.Loaders); err != nil {
			return err
		}
	case b.LoaderContext != "":
		var inputs []*archive.Archive
		for _, g := range b.Groups {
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
	for _, g := range b.Groups {
		if b.LoaderContext == "" {
			b.draftPackages(g.Name, slices.DeleteFunc(distinct(g.Packages), b.isDeclared))
		}
		if len(g.BuildInputs) > 0 {
			b.draftBuild(g.Name, distinct(g.BuildInputs))
		}
	}
	return nil
}

// isDeclared reports whether a [[loader]] table already has the archive.
func (b *builder) isDeclared(a *archive.Archive) bool {
	return slices.ContainsFunc(b.Loaders, func(l Loader) bool { return slices.Contains(l.Archives, a) })
}

// fail records an input that could not be read.
func (b *builder) fail(source string, err error) {
	if named, ok := errors.AsType[*archive.Error](err); ok {
		source, err = named.Name, named.Err
	}
	b.result.Problems = append(b.result.Problems, model.Problem{Source: source, Message: err.Error()})
}

// distinct returns each item once, in the order of first appearance.
func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	var kept []T
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}
