package cldoctor

import (
	"cmp"
	"context"
	"slices"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/gate/baseline"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/model"
)

// Scan is a set of opened inputs, laid out as the runtime would load them.
// Classes are read on demand, until Close.
type Scan struct {
	// Deployables must not be changed.
	Deployables []*model.Deployable

	options   Options
	config    *config.Config
	rules     ruleSet
	baseline  *baseline.File
	buildInfo *buildfile.Info
	// repositories is nil if none is to be read.
	repositories *evidence.Repositories
	opener       *archive.Opener
	problems     []model.Problem
}

// Open reads the inputs' tables of contents and builds their loader graphs. Its
// errors are those of [Check]. Once ctx is done, nothing more can be read.
func Open(ctx context.Context, options Options) (*Scan, error) {
	s := &Scan{options: options}
	if err := s.readSettings(); err != nil {
		return nil, err
	}
	s.opener = archive.NewOpener(ctx, archive.Options{
		Jobs: options.Jobs, Limits: options.Limits, CacheDir: options.CacheDir,
		Progress: func(done, total int) { s.progress(Reading, done, total) },
	})
	var err error
	s.Deployables, s.problems, err = deploy.Build(s.request())
	if err = cmp.Or(ctx.Err(), err); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Scan) request() plan.Request {
	options := s.options
	return plan.Request{
		Opener: s.opener, Config: s.config, BuildInfo: s.buildInfo,
		Inputs: options.Inputs, ClassPath: options.ClassPath, ModulePath: options.ModulePath,
		JDK: options.JDK, Release: options.Release, AndroidAPI: options.AndroidAPI,
		ToDex: options.ToDex, Each: options.Each, LoaderContext: options.LoaderContext,
		Container: options.Container, ContainerHome: options.ContainerHome,
		Entries: options.Entries, Mappings: options.Mappings, LookupsOnly: options.LookupsOnly,
	}
}

// readSettings comes first, so that a mistake in them costs no scan.
func (s *Scan) readSettings() (err error) {
	if s.rules, err = newRuleSet(s.options.Rules); err != nil {
		return err
	}
	if s.config, err = config.Load(defaults, s.options.Config, s.rules.ids()); err != nil {
		return err
	}
	if err = s.rules.choose(s.config, s.options); err != nil {
		return err
	}
	if s.options.Baseline != "" {
		if s.baseline, err = baseline.Read(s.options.Baseline); err != nil {
			return err
		}
	}
	if s.repositories, err = evidence.OpenRepositories(s.options.Repositories); err != nil {
		return err
	}
	if s.options.BuildInfo != "" {
		s.buildInfo, err = buildfile.ReadInfo(s.options.BuildInfo)
	}
	return err
}

func (s *Scan) progress(stage Stage, done, total int) {
	if s.options.Progress != nil {
		s.options.Progress(stage, done, total)
	}
}

// Close releases the open files.
func (s *Scan) Close() {
	_ = s.opener.Close() // they were only read
}

// ReadAll parses every class in parallel, which is much faster than reading
// them all on demand. Its error is that of Open's context.
func (s *Scan) ReadAll() error {
	return s.opener.Parse(sourcesOf(s.Deployables...))
}

// Problems lists what could not be read so far. Finding no class at all is a
// problem too, so that a gate never passes for want of input.
func (s *Scan) Problems() []model.Problem {
	problems := slices.Concat(s.problems, s.opener.Problems())
	hasClasses := func(source *model.Source) bool { return len(source.Classes) > 0 }
	if len(problems) == 0 && !slices.ContainsFunc(sourcesOf(s.Deployables...), hasClasses) {
		problems = append(problems, model.Problem{Source: s.firstInput(), Message: "no class was found in any input"})
	}
	slices.SortFunc(problems, func(a, b model.Problem) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}

func (s *Scan) firstInput() string {
	o := s.options
	return cmp.Or(slices.Concat(o.Inputs, o.ClassPath, o.ModulePath, []string{o.BuildInfo, o.LoaderContext, o.Config})...)
}

// sourcesOf returns each source once, in path order.
func sourcesOf(deployables ...*model.Deployable) []*model.Source {
	var sources []*model.Source
	seen := map[*model.Source]bool{}
	for _, d := range deployables {
		for _, g := range d.Graphs {
			for _, l := range g.AllLoaders() {
				for _, element := range l.Path {
					if !seen[element.Source] {
						seen[element.Source] = true
						sources = append(sources, element.Source)
					}
				}
			}
		}
	}
	return sources
}
