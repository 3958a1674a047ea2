package model

import (
	"iter"
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

// place is a class's position: in Loader.Path, then in Source.Classes.
type place struct{ element, class int32 }

// loaderIndex maps names to places. Duplicates are rare, so they are kept apart.
type loaderIndex struct {
	first   symbol.Index // a position in firsts, plus one
	firsts  []firstPlace
	later   map[Name][]place
	modules map[Name]int32 // package to the module-path element that owns it
	assumed []int32
	// contested has the Resolution of a class with many copies, on the path as it is.
	contested sync.Map
}

type firstPlace struct {
	place
	repeated bool
}

func (x *loaderIndex) find(class Name) *firstPlace {
	if at := x.first.Get(class); at > 0 {
		return &x.firsts[at-1]
	}
	return nil
}

func (l *Loader) indexed() *loaderIndex {
	l.indexOnce.Do(func() {
		total := 0
		for _, e := range l.Path {
			total += len(e.Source.Classes)
		}
		l.index = loaderIndex{firsts: make([]firstPlace, 0, total), later: map[Name][]place{}, modules: map[Name]int32{}}
		for i, e := range l.Path {
			l.index.add(int32(i), e)
		}
	})
	return &l.index
}

func (x *loaderIndex) add(position int32, e Element) {
	if len(e.Source.Assumed) > 0 {
		x.assumed = append(x.assumed, position)
	}
	for i, name := range e.Source.Classes {
		if first := x.find(name); first != nil {
			first.repeated, x.later[name] = true, append(x.later[name], place{position, int32(i)})
		} else {
			x.firsts = append(x.firsts, firstPlace{place: place{position, int32(i)}})
			x.first.Set(name, uint32(len(x.firsts)))
		}
		if e.Module != "" {
			if _, owned := x.modules[name.Package()]; !owned {
				x.modules[name.Package()] = position
			}
		}
	}
}

func (l *Loader) copyAt(p place) Copy { return Copy{l.Path[p.element].Source, int(p.class)} }

// places appends where the loader's path has the class, in search order.
func (g *Graph) places(into []place, l *Loader, class Name) []place {
	x := l.indexed()
	if first := x.find(class); first != nil {
		if into = append(into, first.place); first.repeated {
			into = append(into, x.later[class]...)
		}
	}
	for _, element := range x.assumed {
		if len(into) == 0 && l.Path[element].Source.Assumed.Match(class) {
			into = append(into, place{element, -1})
		}
	}
	for _, change := range g.changes {
		if change.Loader != l || change.Kind != Removing && change.Kind != MovingFirst {
			continue
		}
		if at := slices.IndexFunc(into, func(p place) bool { return l.Path[p.element].Source == change.Source }); at >= 0 {
			taken := into[at]
			if into = slices.Delete(into, at, at+1); change.Kind == MovingFirst {
				into = slices.Insert(into, 0, taken)
			}
		}
	}
	return into
}

// Copies returns the copies of a class on the loader's own path, in search order.
func (g *Graph) Copies(l *Loader, class Name) []Copy {
	var copies []Copy
	var buffer [4]place
	for _, p := range g.places(buffer[:0], l, class) {
		copies = append(copies, l.copyAt(p))
	}
	return copies
}

// HasCopy reports whether Copies would return any.
func (g *Graph) HasCopy(l *Loader, class Name) bool {
	if l.indexed().find(class) != nil && !g.reorders(l) {
		return true
	}
	var buffer [4]place
	return len(g.places(buffer[:0], l, class)) > 0
}

// Classes yields each class name on the loader's own path once, in path order.
func (l *Loader) Classes() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for _, first := range l.indexed().firsts {
			if !yield(l.Path[first.element].Source.Classes[first.class]) {
				return
			}
		}
	}
}
