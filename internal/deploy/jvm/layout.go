// Package jvm turns inputs, flags and the config into deployables: the loader
// graphs that the code will really run in, with their platforms and roots.
//
// Each deployable is first drafted as a plan of loaders over archives. The Java
// release is chosen from that, and only then do archives become sources, since
// what a jar holds depends on the release.
package jvm

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/model"
)

// Request is all that the user said about what to check. A flag beats the config.
type Request struct {
	Opener *archive.Opener
	Config *config.Config
	// BuildInfo, if not nil, is a class path that a build tool resolved.
	BuildInfo *buildfile.Info

	// Inputs are paths, 'dir/*' sets and @files.
	Inputs []string
	// ClassPath and ModulePath hold lists as java takes them.
	ClassPath, ModulePath []string
	Each                  bool
	Entries               []string

	JDK     string
	Release int
	// LookupsOnly asks for graphs without the roots that only parsing every class would find.
	LookupsOnly bool

	Container, ContainerHome string

	AndroidAPI    string
	ToDex         bool
	LoaderContext string
	Mappings      []string
}

// Build lays out every deployable. An error is bad usage; an input that cannot
// be read is a Problem, and the rest goes on.
func Build(ctx context.Context, request Request) ([]*model.Deployable, []model.Problem, error) {
	b := newBuilder(request)
	deployables, err := b.build()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(b.problems, func(a, b model.Problem) int { return cmp.Compare(a.Source, b.Source) })
	return deployables, slices.Compact(b.problems), nil
}

// builder holds what the deployables of one run share.
type builder struct {
	Request
	launch   launch
	problems []model.Problem
	plans    []*plan
	android  androidInputs
	// given has the archives of which all code is to be checked, and placed those that a deployable has.
	given, placed []*archive.Archive

	groups    int
	jdks      map[string]model.Platform
	named     map[string]*archive.Archive // by absolute path, as the user spelled them
	realPaths map[string]string
	// entriesFound has the entry classes that some deployable holds.
	entriesFound map[string]bool
}

func newBuilder(request Request) *builder {
	request.ToDex = request.ToDex || request.Config.ToDex
	return &builder{
		Request: request,
		jdks:    map[string]model.Platform{}, named: map[string]*archive.Archive{},
		realPaths: map[string]string{}, entriesFound: map[string]bool{},
	}
}

func (b *builder) build() ([]*model.Deployable, error) {
	if err := b.checkFlags(); err != nil {
		return nil, err
	}
	b.readCommandLine()
	if err := b.draft(); err != nil {
		return nil, err
	}
	var deployables []*model.Deployable
	for _, p := range b.plans {
		d, err := b.realise(p)
		if err != nil {
			return nil, err
		}
		deployables = append(deployables, d)
	}
	apps, err := b.buildAndroid()
	if err != nil {
		return nil, err
	}
	b.reportMissingEntries()
	b.refuseLeftovers()
	separateIdentities(deployables)
	return append(deployables, apps...), nil
}

func (b *builder) checkFlags() error {
	switch {
	case b.JDK != "" && b.Release != 0:
		return errors.New("--jdk and --release both name the platform; give one of them")
	case b.Container != "":
		_, err := b.Config.Container(b.Container)
		return err
	}
	return nil
}

// fail records an input that could not be read.
func (b *builder) fail(source string, err error) {
	if named, ok := errors.AsType[*archive.Error](err); ok {
		source, err = named.Name, named.Err
	}
	b.problems = append(b.problems, model.Problem{Source: source, Message: err.Error()})
}

// settings returns the config's settings for a deployable, under the flags.
func (b *builder) settings(name string) config.Settings {
	s := b.Config.For(name)
	if b.JDK != "" || b.Release != 0 {
		s.Platform.JDK, s.Platform.Release = b.JDK, b.Release
	}
	s.Container = cmp.Or(b.Container, s.Container)
	s.ContainerHome = cmp.Or(b.ContainerHome, s.ContainerHome)
	return s
}

// kind returns a loader kind that rules.toml or a checked config names.
func (b *builder) kind(name string) *model.Kind { return b.Config.Kinds[name].Kind }
