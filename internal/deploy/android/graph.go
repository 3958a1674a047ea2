package android

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

func (b *builder) realise(p *plan) (*model.Deployable, error) {
	chosen, reason, err := b.chooseLevels(p)
	if err != nil {
		return nil, err
	}
	b.addEntries(p)
	b.allowUnknownLibraries(p)
	p.flagLoaderKinds()
	p.flagDexCount()
	p.noteAssets()
	d := &model.Deployable{Name: p.name, Identity: p.identity, PlatformReason: reason}
	boot := b.bootLoader(p)
	previous := &model.Graph{}
	for level := chosen.lowest; level <= chosen.highest; level++ {
		device, err := platform.Android(level)
		if err != nil {
			return nil, err
		}
		g := &model.Graph{Platform: device, Boot: boot, RootsComplete: p.complete && !p.loose, ToDex: p.toDex, Optional: p.optional}
		maker := graphMaker{g, previous, level, b.Config.Kinds["path"].Kind, map[*loader]*model.Loader{}}
		maker.fill(p)
		d.Graphs, previous = append(d.Graphs, g), g
	}
	d.Notes, d.Refine = p.notes, b.refine(p, d)
	return d, nil
}

// bootLoader holds a vendor's additions, as the device has them or as the class files of its SDK.
func (b *builder) bootLoader(p *plan) *model.Loader {
	boot := &model.Loader{Name: config.BootParent, Kind: b.Config.Kinds["path"].Kind, BootParent: true}
	for _, path := range p.settings.Platform.Boot {
		for _, a := range b.Open(path.Name) {
			var sources []*model.Source
			if IsPackage(a) {
				sources = a.Dex()
			} else {
				sources, _ = b.classSources(a)
			}
			for _, s := range sources {
				boot.Path = append(boot.Path, model.Element{Source: s, Provided: true})
			}
		}
	}
	if len(boot.Path) == 0 {
		return nil
	}
	return boot
}

// graphMaker makes the graph of one level.
type graphMaker struct {
	graph, previous *model.Graph
	level           int
	libraryKind     *model.Kind
	made            map[*loader]*model.Loader
}

func (m *graphMaker) fill(p *plan) {
	for _, l := range p.loaders {
		if l.splitOf != nil && m.level < firstWithIsolatedSplits {
			m.made[l] = m.made[l.splitOf]
		} else {
			m.made[l] = m.add(m.make(l))
		}
	}
	for _, r := range p.roots {
		if r.Loader = m.made[r.loader]; m.level >= r.since {
			m.graph.Roots = append(m.graph.Roots, r.Root)
		}
	}
	for _, d := range p.defects {
		if d.Loader = m.made[d.loader]; m.level >= d.from && (d.to == 0 || m.level <= d.to) {
			m.graph.Defects = append(m.graph.Defects, d.Defect)
		}
	}
}

func (m *graphMaker) make(l *loader) *model.Loader {
	made := &model.Loader{Name: l.name, Kind: l.kind, Parent: m.made[l.parent], ParentFirst: l.parentFirst}
	inFront, declared := l.inFront.at(m.level), l.declared.at(m.level)
	if m.level < firstWithLibraryLoaders {
		inFront, declared = distinct(append(inFront, declared...)), nil
	}
	for _, name := range declared {
		made.Libraries = append(made.Libraries, m.library(name))
	}
	inFront = slices.DeleteFunc(inFront, func(name string) bool { return slices.Contains(declared, name) })
	made.Path = slices.Concat(libraryElements(append(inFront, l.builtIn...), m.level), l.path)
	if m.level < firstWithIsolatedSplits {
		made.Path = append(made.Path, l.splitsPath...)
	}
	for _, library := range l.libraries {
		made.Libraries = append(made.Libraries, m.made[library])
	}
	for _, library := range l.after {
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

// flagLoaderKinds reports the loaders that old levels cannot make. It is a
// warning, because the app may test the level first.
func (p *plan) flagLoaderKinds() {
	for _, l := range p.loaders {
		if l.since <= platform.OldestAndroid {
			continue
		}
		d := defect{loader: l, to: l.since - 1, Defect: model.Defect{Kind: model.LoaderTooNew, Level: l.since}}
		if len(l.path) > 0 {
			d.Sources = []*model.Source{l.path[0].Source}
		}
		p.defects = append(p.defects, d)
	}
}

// flagDexCount reports the dex files beyond the limit of Android 5.
func (p *plan) flagDexCount() {
	const mostDexFiles, lastLimitedLevel = model.MostDexFiles, 22
	for _, k := range p.apks {
		loaded := slices.DeleteFunc(slices.Clone(k.sources), func(s *model.Source) bool { return s.DexVersion == 0 })
		if len(loaded) <= mostDexFiles {
			continue
		}
		d := defect{loader: p.loaderOf(loaded[0]), to: lastLimitedLevel, Defect: model.Defect{
			Kind: model.TooManyDexFiles, In: k.files.Artifact, Sources: loaded[mostDexFiles:][:1], Count: len(loaded), Level: lastLimitedLevel + 1,
		}}
		for _, s := range loaded[mostDexFiles:] {
			d.Classes = append(d.Classes, s.Classes...)
		}
		p.defects = append(p.defects, d)
	}
}

// loaderOf returns the first loader whose path has the source, or else the first of all.
func (p *plan) loaderOf(s *model.Source) *loader {
	return p.loaders[max(0, slices.IndexFunc(p.loaders, func(l *loader) bool {
		return slices.ContainsFunc(l.path, func(e model.Element) bool { return e.Source == s })
	}))]
}
