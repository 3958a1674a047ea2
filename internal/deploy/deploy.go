// Package deploy turns inputs, flags and the config into deployables: the loader
// graphs that the code will really run in, with their platforms and roots. It
// sorts the inputs by runtime; packages jvm and android draft a plan for each deployable.
package deploy

import (
	"errors"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/android"
	"github.com/cldoctor/cldoctor/internal/deploy/jvm"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/text/glob"
	"github.com/cldoctor/cldoctor/model"
)

// Build lays out every deployable. An error is bad usage; an input that cannot
// be read is a Problem, and the rest goes on.
func Build(request plan.Request) ([]*model.Deployable, []model.Problem, error) {
	b, err := build(request)
	if err != nil {
		return nil, nil, err
	}
	return b.deployables, b.Problems, nil
}

type builder struct {
	*plan.Builder
	jvm *jvm.Planner
	// groups and tables are set aside for Android.
	groups []android.Group
	tables []plan.Table
	// deployables has the JVM's, of which there are onJVM, and then Android's.
	deployables []*model.Deployable
	onJVM       int
}

func build(request plan.Request) (*builder, error) {
	shared, err := plan.NewBuilder(request)
	if err != nil {
		return nil, err
	}
	b := &builder{Builder: shared, jvm: jvm.NewPlanner(shared)}
	if err := b.draft(); err != nil {
		return nil, err
	}
	b.onJVM = len(b.Plans)
	jvm.SeparateIdentities(b.Plans)
	if err := android.Draft(shared, b.groups, b.tables); err != nil {
		return nil, err
	}
	b.deployables, err = b.Realise()
	return b, err
}

// unit is inputs that belong together, unless some are deployables by themselves.
type unit struct {
	// name is empty for the command line as a whole.
	name   string
	inputs [][]plan.Entry
}

// draft sorts the inputs into plans, and sets aside those for Android.
func (b *builder) draft() error {
	l := b.Launch
	classPath := append(b.ExpandFlat(l.ClassPath, plan.AsJava), b.resolvedClassPath()...)
	units := b.units()
	if !b.hasPaths() && len(units) == 0 && len(b.Config.Loaders) == 0 && b.LoaderContext == "" && len(b.Problems) == 0 {
		return errors.New("nothing to check: name a jar, a directory, a war or an APK, or describe the loaders in " + config.DefaultFile)
	}
	var whole unit
	for _, u := range units {
		if u.name == "" {
			whole = u
		} else if err := b.draftUnit(u, classPath); err != nil {
			return err
		}
	}
	if b.Each && len(units)+len(l.Inputs) > 0 {
		return nil
	}
	return b.draftUnit(whole, classPath)
}

// hasPaths reports whether the command line names anything to check.
func (b *builder) hasPaths() bool {
	return len(b.Launch.Inputs)+len(b.Launch.ClassPath)+len(b.Launch.ModulePath) > 0 || b.BuildInfo != nil
}

func (b *builder) units() []unit {
	paths := b.Launch.Inputs
	var units []unit
	switch {
	case !b.hasPaths():
		for _, d := range b.Config.Deployables {
			if len(d.Path) > 0 {
				units = append(units, unit{d.Title(), b.jvm.ExpandInputs(config.Names(d.Path))})
			}
		}
	case b.Each:
		for _, name := range paths {
			// A glob stands for the inputs that a shell would give, and so does a lone dir/*.
			matches := []string{name}
			switch _, pattern := glob.Split(name); {
			case pattern != "" && strings.Contains(name, "!/"):
				matches = nil
				for _, e := range b.Expand(name, plan.AsInput) {
					matches = append(matches, e.Name)
				}
			case pattern != "*" || len(paths) == 1:
				matches = b.Matches(name)
			}
			for i, input := range b.jvm.ExpandInputs(matches) {
				units = append(units, unit{matches[i], [][]plan.Entry{input}})
			}
		}
	default:
		units = append(units, unit{inputs: b.jvm.ExpandInputs(paths)})
	}
	return units
}

func (b *builder) draftUnit(u unit, classPath []plan.Entry) error {
	isWhole := u.name == ""
	u, classPath = b.takeAndroid(u, classPath)
	var loose [][]plan.Entry
	for _, input := range u.inputs {
		rest, err := b.jvm.DraftPackaged(input)
		if err != nil {
			return err
		}
		if len(rest) > 0 {
			loose = append(loose, rest)
		}
	}
	if isWhole && len(b.Config.Loaders) > 0 {
		return b.draftDeclared(slices.Concat(append(loose, classPath, b.takeApp())...))
	}
	if len(loose) == 0 && (!isWhole || len(classPath)+len(b.Launch.ModulePath) == 0) {
		return nil
	}
	return b.jvm.DraftLoose(u.name, loose, classPath)
}

// resolvedClassPath opens the class path that a build plugin handed over. An
// input beside it is the same code packaged, and is checked in its place.
func (b *builder) resolvedClassPath() []plan.Entry {
	if b.BuildInfo == nil || len(b.Launch.Inputs) > 0 {
		return nil
	}
	var paths []string
	for _, e := range b.BuildInfo.ClassPath {
		paths = append(paths, e.Path)
	}
	var entries []plan.Entry
	for i, opened := range b.ExpandAll(paths, plan.AsJava) {
		for _, e := range opened {
			e.Own, e.Provided = b.BuildInfo.ClassPath[i].Own, b.BuildInfo.ClassPath[i].Provided
			entries = append(entries, e)
		}
	}
	return entries
}
