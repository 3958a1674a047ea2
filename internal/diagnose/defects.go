package diagnose

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/format/dex"
	"github.com/cldoctor/cldoctor/model"
)

// defectsOf returns those of the graph and of its sources, each with its loader and sources.
func defectsOf(g *model.Graph) []model.Defect {
	var tooNew, ofSources []model.Defect
	for _, l := range g.Loaders {
		for _, e := range l.Path {
			if e.Provided {
				continue
			}
			for _, found := range e.Source.Defects {
				found.Loader, found.Sources = l, []*model.Source{e.Source}
				ofSources = append(ofSources, found)
			}
			first := dex.FirstLevel(e.Source.DexVersion)
			if e.Source.DexVersion == 0 || first <= g.Platform.Level() || g.Platform.Runtime() != model.ART {
				continue
			}
			at := slices.IndexFunc(tooNew, func(d model.Defect) bool { return d.Loader == l && Unit(d.Sources[0]) == Unit(e.Source) })
			if at < 0 {
				at, tooNew = len(tooNew), append(tooNew, model.Defect{Kind: model.DexTooNew, Loader: l, Level: first, Uninstallable: true})
			}
			tooNew[at].Sources = append(tooNew[at].Sources, e.Source)
		}
	}
	return slices.Concat(tooNew, g.Defects, ofSources)
}

func sameDefect(a, b model.Defect) bool {
	return a.Kind == b.Kind && a.Loader == b.Loader && a.In == b.In && slices.Equal(a.Sources, b.Sources)
}
