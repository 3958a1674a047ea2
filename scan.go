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
	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/model"
)

// Scan is a set of opened inputs, laid out as the runtime would load them.
// Classes are read on demand, until Close.
type Scan struct {
	// Deployables must not be changed.
	Deployables []*model.Deployable

	// ctx has the memory budget, which stop ends.
	ctx       context.Context
	stop      context.CancelFunc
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
	s, err := newScan(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := s.layOut(s.request()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func newScan(ctx context.Context, options Options) (*Scan, error) {
	s := &Scan{options: options}
	if err := s.readSettings(); err != nil {
		return nil, err
	}
	s.ctx, s.stop = memory.Within(ctx, options.MaxMemory)
	s.opener = archive.NewOpener(s.ctx, archive.Options{
		Jobs: options.Jobs, Limits: options.Limits, CacheDir: options.CacheDir,
		Progress: func(done, total int) { s.progress(Reading, done, total) },
	})
	return s, nil
}

func (s *Scan) layOut(request plan.Request) (err error) {
	s.Deployables, s.problems, err = deploy.Build(request)
	return cmp.Or(s.interruption(), err)
}

// interruption says why nothing more can be read; nil if all can.
func (s *Scan) interruption() error { return cmp.Or(memory.Refusal(s.ctx), s.ctx.Err()) }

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
	s.stop()
}

// ReadAll parses every class in parallel, which is much faster than reading
// them all on demand. Its error is that of Open's context, or of MaxMemory.
func (s *Scan) ReadAll() error { return s.read(sourcesOf(s.Deployables...)) }

func (s *Scan) read(sources []*model.Source) error {
	if err := s.opener.Parse(sources); err != nil {
		return cmp.Or(s.interruption(), err)
	}
	return nil
}

// Problems lists what could not be read so far. Finding no class at all is a
// problem too, so that a gate never passes for want of input.
func (s *Scan) Problems() []model.Problem {
	problems := slices.Concat(s.problems, s.opener.Problems())
	if refusal := memory.Refusal(s.ctx); refusal != nil {
		problems = append(problems, model.Problem{Source: s.firstInput(), Message: refusal.Error()})
	}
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
	var loaders []*model.Loader
	for _, d := range deployables {
		for _, g := range d.Graphs {
			loaders = append(loaders, g.AllLoaders()...)
		}
	}
	return plan.SourcesOn(plan.Unique(loaders))
}
