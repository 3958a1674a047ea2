// Package link loads, links and verifies classes as the runtime would, and finds
// which of the failures a program can reach.
//
// A Linker answers on demand and remembers. A Survey holds every failure of one
// graph; a Survey of a changed graph reuses all that the change cannot affect.
// Where a platform table does not know a class's members, nothing is concluded.
package link

import (
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Linker loads the classes of one graph. It is safe for concurrent use.
type Linker struct {
	graph   *model.Graph
	art     bool
	release int // of Java, or the API level

	// spaces keep their positions in derived Linkers, where a loader may be nil.
	spaces []*space
	ids    map[string]spaceID
	system symbol.Table[class]

	// base answers for every name that is not dirty.
	base  *Linker
	dirty symbol.Set
	// preferred wins wherever the order is undefined; forced wins wherever it can be seen.
	preferred *model.Source
	forced    Placed
	removed   Placed
}

// Placed is a source on a loader's path.
type Placed struct {
	Loader string
	Source *model.Source
}

// spaceID names a loader. The platform's own are the negated tiers.
type spaceID int32

// space is the classes that one loader has been asked for.
type space struct {
	loader  *model.Loader
	classes symbol.Table[class]
	// spared says that the base answers for every name.
	spared bool
}

// New returns a Linker that has read nothing yet.
func New(g *model.Graph) *Linker {
	k := &Linker{ids: map[string]spaceID{}}
	k.adopt(g)
	return k
}

func (k *Linker) adopt(g *model.Graph) {
	k.graph, k.art, k.release = g, g.Platform.Runtime() == model.ART, g.Platform.Level()
	for _, l := range g.AllLoaders() {
		if _, known := k.ids[l.Name]; !known {
			k.ids[l.Name] = spaceID(len(k.ids))
		}
	}
	k.spaces = make([]*space, len(k.ids))
	for i := range k.spaces {
		k.spaces[i] = &space{}
	}
	for _, l := range g.AllLoaders() {
		k.spaces[k.ids[l.Name]].loader = l
	}
}

// derive returns a Linker for g. The caller sets the names in which it differs.
func (k *Linker) derive(g *model.Graph) *Linker {
	d := &Linker{ids: maps.Clone(k.ids), base: k, preferred: k.preferred, removed: k.removed}
	d.adopt(g)
	return d
}

// Loaded is what comes of loading a class, supertypes included.
type Loaded struct {
	model.Resolution
	// Throws is the simple name of the throwable; empty if the class loads.
	Throws, Reason string
}

// Load asks a loader for a class, as Class.forName does without initialising it.
func (k *Linker) Load(l *model.Loader, name model.Name) Loaded {
	c := k.class(k.ids[l.Name], name)
	if c.err == nil {
		return Loaded{Resolution: c.found}
	}
	return Loaded{c.found, c.err.throws, c.err.reason}
}

func (k *Linker) loaderName(id spaceID) string {
	if id < 0 || k.spaces[id].loader == nil {
		return model.PlatformSource
	}
	return k.spaces[id].loader.Name
}

// lookup is Graph.Lookup with this Linker's own choices among copies.
func (k *Linker) lookup(l *model.Loader, name model.Name) model.Resolution {
	r := k.graph.Lookup(l, name)
	if k.forced.Source != nil {
		holder := k.graph.Loader(k.forced.Loader)
		switch c, has := k.forced.Source.Find(name); {
		case !has:
		case holder != nil && l.Sees(holder):
			return model.Resolution{Loader: holder, Element: holder.ElementOf(c.Source), Copy: c}
		case holder == nil && k.graph.Platform.Locate(name) != model.NoTier:
			return model.Resolution{Tier: k.graph.Platform.Locate(name)}
		}
	}
	if at := slices.IndexFunc(r.Candidates, func(c model.Copy) bool { return c.Source == k.preferred }); at > 0 {
		r.Copy, r.Element = r.Candidates[at], r.Loader.ElementOf(k.preferred)
	}
	return r
}

// holders returns the loaders that have the class on their own path.
func (k *Linker) holders(name model.Name) []spaceID {
	var ids []spaceID
	for id, s := range k.spaces {
		if s.loader != nil && len(k.graph.Copies(s.loader, name)) > 0 {
			ids = append(ids, spaceID(id))
		}
	}
	return ids
}
