package link

import (
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// olderDevice is a device that has every newer API too, as apps test the level
// before they use one. Only the classes that the app ships are as on that level.
type olderDevice struct {
	model.Platform
	newer   model.Platform
	shipped symbol.Set
}

func (d *olderDevice) answering(class model.Name) model.Platform {
	if d.shipped.Has(class) || d.newer.Locate(class) == model.NoTier {
		return d.Platform
	}
	return d.newer
}

func (d *olderDevice) Locate(class model.Name) model.Tier  { return d.answering(class).Locate(class) }
func (d *olderDevice) Class(class model.Name) *model.Class { return d.answering(class).Class(class) }

// OnOlderLevel returns the survey of the same app on an older device. It shares
// its faults with s, and reports so, if the level makes no difference.
func (s *Survey) OnOlderLevel(g *model.Graph) (older *Survey, same bool) {
	device := &olderDevice{Platform: g.Platform, newer: s.linker.graph.Platform}
	before := s.linker.graph
	if chained, ok := device.newer.(*olderDevice); ok {
		device.newer = chained.newer
	}
	var names []model.Name
	for _, l := range g.AllLoaders() {
		kept := before.Loader(l.Name) == l || before.Boot == l
		for name := range l.Classes() {
			if device.newer.Locate(name) != model.NoTier && isStub(g, l, name) {
				continue
			}
			device.shipped.Add(name)
			if !kept || g.Platform.Locate(name) != model.NoTier || before.Platform.Locate(name) != model.NoTier {
				names = append(names, name)
			}
		}
	}
	for _, l := range before.Loaders {
		if g.Loader(l.Name) != l {
			for name := range l.Classes() {
				names = append(names, name)
			}
		}
	}
	for _, f := range s.Faults {
		if f.Kind == MissingClass {
			names = append(names, f.Class)
		}
	}
	level := *g
	level.Platform = device
	k, dirty := s.derive(&level, names, func(*Linker) {})
	if len(dirty) == 0 {
		unchanged := *s
		unchanged.linker = k
		return &unchanged, true
	}
	if older, _ = s.revise(k, dirty); k.dirty.Meets(&s.reach.touched) {
		older.finish(older.walk())
	} else {
		older.finish(s.reach)
	}
	return older, false
}

// isStub reports whether the loader's copy only holds the place of a newer API.
func isStub(g *model.Graph, l *model.Loader, name model.Name) bool {
	c := g.Copies(l, name)[0]
	class, err := c.Source.Content.Class(c.Index)
	return err == nil && class.APIStub
}
