package link

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// NewSurveys surveys each level of a deployable. Each equals the level's NewSurvey;
// neighbours that do not differ get the same one.
func NewSurveys(ctx context.Context, levels []*model.Graph, jobs int) []*Survey {
	surveys := make([]*Survey, len(levels))
	var above *Survey
	var mentioned []model.Name
	for i, g := range slices.Backward(levels) {
		if above != nil && slices.Equal(g.Loaders, levels[i+1].Loaders) && ctx.Err() == nil {
			if mentioned == nil {
				mentioned = above.mentioned()
			}
			surveys[i] = above.onLevel(g, mentioned, jobs)
		}
		if surveys[i] == nil {
			surveys[i], mentioned = NewSurvey(ctx, g, jobs), nil
		}
		above = surveys[i]
	}
	return surveys
}

// mentioned lists each class that the inputs define or name, once.
func (s *Survey) mentioned() []model.Name {
	names := slices.Clone(s.facts.namings().names)
	for service, files := range s.facts.services() {
		names = append(names, service)
		for _, file := range files {
			names = append(names, file.providers...)
		}
	}
	var seen symbol.Set
	return slices.DeleteFunc(names, func(name model.Name) bool { return !seen.Add(name) })
}

// onLevel derives the survey of the same loaders on another level. It is nil if the facts do not hold there.
func (s *Survey) onLevel(g *model.Graph, mentioned []model.Name, jobs int) *Survey {
	k := New(g)
	if !k.art || !reflect.DeepEqual(k.findTwins(), s.facts.twins) {
		return nil
	}
	diff := platformDiff{a: s.linker.graph.Platform, b: g.Platform}
	for _, name := range mentioned {
		diff.differs(name)
	}
	for _, root := range g.Roots {
		diff.differs(root.Class)
	}
	for _, f := range s.Faults {
		diff.differs(f.Class)
		// The throwable for a final superclass depends on the level.
		if f.site.at == Loaded && f.Kind == Incompatible {
			diff.names = append(diff.names, f.From)
		}
	}
	step := levelStep{base: s, Linker: k, otherVerifier: k.rejectsUnresolvedResults() != s.linker.rejectsUnresolvedResults()}
	if len(diff.names) == 0 && !step.otherVerifier && slices.Equal(g.Roots, s.linker.graph.Roots) {
		return s
	}
	k.highest = cmp.Or(s.linker.highest, s.linker)
	for name := range s.linker.replaced.All() {
		k.replaced.Add(name)
	}
	for _, name := range s.lendTo(k, diff.names) {
		k.replaced.Add(name)
		for id := range k.spaces {
			step.compare(s.linker.class(spaceID(id), name), k.class(spaceID(id), name))
		}
	}
	for _, name := range diff.names {
		step.compare(s.linker.platformClass(name), k.platformClass(name))
	}
	t := &Trial{base: s, linker: k, verdicts: map[classKey]verdict{}}
	for _, revised := range (iter.Mapper[*batch, map[classKey]verdict]{MaxGoroutines: jobs}).Map(s.facts.batches, step.revise) {
		maps.Copy(t.verdicts, revised)
	}
	return t.Survey()
}

// lender returns the Linker that answers for a name which is not dirty.
func (k *Linker) lender(name model.Name) *Linker {
	if k.highest != nil && !k.replaced.Has(name) {
		return k.highest
	}
	return k.base
}

// orAbove returns the same class of the platform on the level above, if there is one, since classes that are lent refer to that.
// Being dirty does not tell: the inputs need not name the class at all.
func (k *Linker) orAbove(c *class) *class {
	if k.base == nil {
		return c
	}
	above := k.base.platformClass(c.name)
	if above.Class == c.Class && above.space == c.space && above.super == c.super && slices.Equal(above.interfaces, c.interfaces) {
		return above
	}
	return c
}

// platformDiff gathers the classes on which two platforms disagree.
type platformDiff struct {
	a, b            model.Platform
	seen, different symbol.Set
	names           []model.Name
	// foreign is the last package that neither has. Its classes mostly follow one another.
	foreign model.Name
}

// differs looks at the supertypes too, since a class is no longer the same if one of them is not.
func (d *platformDiff) differs(name model.Name) bool {
	if name == 0 || !d.seen.Add(name) {
		return d.different.Has(name)
	}
	pkg := name.Package()
	if pkg == d.foreign && pkg != 0 {
		return false
	}
	var differs bool
	if d.a.Locate(name) == model.NoTier && d.b.Locate(name) == model.NoTier {
		_, inA := d.a.Package(pkg)
		_, inB := d.b.Package(pkg)
		if !inA && !inB {
			d.foreign = pkg
		}
		differs = inA != inB
	} else {
		a, b := d.a.Class(name), d.b.Class(name)
		differs = a != b
		if b != nil {
			for _, super := range append([]model.Name{b.Super}, b.Interfaces...) {
				differs = d.differs(super) || differs
			}
		}
	}
	if differs {
		d.different.Add(name)
		d.names = append(d.names, name)
	}
	return differs
}
