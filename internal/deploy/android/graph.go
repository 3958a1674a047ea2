package android

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

// PlaceSources implements plan.Part. A vendor's additions are dex files, or the class files of its SDK.
func (p *part) PlaceSources() error {
	b := p.builder
	p.boot = b.BootLoader(p.Plan, "path", func(e plan.Entry) []*model.Source {
		if b.take([]*archive.Archive{e.Archive}); IsPackage(e.Archive) {
			return e.Dex()
		}
		sources, _ := b.classSources(e.Archive)
		return sources
	})
	for _, k := range p.installed {
		if len(k.Sources) > 0 {
			p.addLoadersInCode(k, p.loaderOf(k.Sources[0]))
		}
	}
	b.allowUnknownLibraries(p)
	p.flagLoaderKinds()
	p.flagDexCount()
	p.noteAssets()
	return nil
}

// Assemble implements plan.Part.
func (p *part) Assemble(d *model.Deployable, entered bool) error {
	b, previous, apks := p.builder, &model.Graph{}, p.describeAPKs()
	for level := p.levels.lowest; level <= p.levels.highest; level++ {
		device, err := platform.Android(level)
		if err != nil {
			return err
		}
		g := &model.Graph{Platform: device, Boot: p.boot, APKs: apks, Native: p.native, RootsComplete: entered || p.complete && !p.loose, ToDex: p.toDex, Optional: p.optional}
		g.Conventions = b.Config.Conventions()
		maker := graphMaker{g, previous, level, b.Config.Kinds["path"].Kind, map[*model.Loader]*model.Loader{}}
		maker.fill(p)
		d.Graphs, previous = append(d.Graphs, g), g
	}
	d.Origin = p.originFinder()
	return nil
}

// graphMaker makes the graph of one level.
type graphMaker struct {
	graph, previous *model.Graph
	level           int
	libraryKind     *model.Kind
	made            map[*model.Loader]*model.Loader
}

func (m *graphMaker) fill(p *part) {
	for _, l := range p.Loaders {
		if p.on[l].splitOf != nil && m.level < firstWithIsolatedSplits {
			m.made[l] = m.made[p.on[l].splitOf]
		} else {
			m.made[l] = m.add(m.make(l, p.on[l]))
		}
	}
	p.Fill(m.graph, m.made)
}

func (m *graphMaker) make(l *model.Loader, on *onDevice) *model.Loader {
	made := &model.Loader{Name: l.Name, Kind: l.Kind, Parent: m.made[l.Parent], ParentFirst: l.ParentFirst}
	inFront, declared := on.inFront.at(m.level), on.declared.at(m.level)
	if m.level < firstWithLibraryLoaders {
		inFront, declared = plan.Unique(append(inFront, declared...)), nil
	}
	for _, name := range declared {
		made.Libraries = append(made.Libraries, m.library(name))
	}
	inFront = slices.DeleteFunc(inFront, func(name string) bool { return slices.Contains(declared, name) })
	made.Path = slices.Concat(libraryElements(append(inFront, on.builtIn...), m.level), l.Path)
	if m.level < firstWithIsolatedSplits {
		made.Path = append(made.Path, on.splitsPath...)
	}
	for _, library := range l.Libraries {
		made.Libraries = append(made.Libraries, m.made[library])
	}
	for _, library := range l.AfterLibraries {
		made.AfterLibraries = append(made.AfterLibraries, m.made[library])
	}
	return made
}

// library returns the one loader of a shared library, whose dependencies are in the graph already.
func (m *graphMaker) library(name string) *model.Loader {
	if l := m.graph.Loader(name); l != nil {
		return l
	}
	l := &model.Loader{Name: name, Kind: m.libraryKind, Path: libraryElements([]string{name}, m.level)}
	for _, dependency := range dependencies[name] {
		if needed := m.graph.Loader(dependency); needed != nil {
			l.Libraries = append(l.Libraries, needed)
		}
	}
	return m.add(l)
}

// add takes the previous level's loader where it is the same, since the linker
// repeats its work only for loaders that differ.
func (m *graphMaker) add(l *model.Loader) *model.Loader {
	if old := m.previous.Loader(l.Name); old != nil && old.Parent == l.Parent &&
		slices.Equal(old.Libraries, l.Libraries) && slices.Equal(old.AfterLibraries, l.AfterLibraries) &&
		slices.EqualFunc(old.Path, l.Path, func(a, b model.Element) bool { return a.Source == b.Source }) {
		l = old
	}
	m.graph.Loaders = append(m.graph.Loaders, l)
	return l
}

// flagLoaderKinds reports the loaders that old levels cannot make. The app may test the level first.
func (p *part) flagLoaderKinds() {
	for _, l := range p.Loaders {
		if p.on[l].since <= platform.OldestAndroid {
			continue
		}
		d := model.Defect{Kind: model.LoaderTooNew, Loader: l, Level: p.on[l].since}
		if len(l.Path) > 0 {
			d.Sources = []*model.Source{l.Path[0].Source}
		}
		p.AddDefectOn(0, d.Level-1, d)
	}
}

// flagDexCount reports the dex files beyond the limit of Android 5.
func (p *part) flagDexCount() {
	const mostDexFiles, lastLimitedLevel = model.MostDexFiles, 22
	for _, k := range p.apks {
		loaded := slices.DeleteFunc(slices.Clone(k.Sources), func(s *model.Source) bool { return s.DexVersion == 0 })
		if len(loaded) <= mostDexFiles {
			continue
		}
		d := model.Defect{
			Loader: p.loaderOf(loaded[0]), Kind: model.TooManyDexFiles, In: k.Artifact, Sources: loaded[mostDexFiles:][:1], Count: len(loaded), Level: lastLimitedLevel + 1,
		}
		for _, s := range loaded[mostDexFiles:] {
			d.Classes = append(d.Classes, s.Classes...)
		}
		p.AddDefectOn(0, d.Level-1, d)
	}
}

// loaderOf returns the first loader whose path has the source, or else the first of all.
func (p *part) loaderOf(s *model.Source) *model.Loader {
	return p.Loaders[max(0, slices.IndexFunc(p.Loaders, func(l *model.Loader) bool {
		return slices.ContainsFunc(l.Path, func(e model.Element) bool { return e.Source == s })
	}))]
}
