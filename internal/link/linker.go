// Package link loads, links and verifies classes as the runtime would.
//
// A Linker answers on demand and remembers. A Survey holds every failure of one
// graph; a Survey of a changed graph reuses all that the change cannot affect.
// Where a platform table does not know a class's members, nothing is concluded.
package link

import (
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Linker loads the classes of one graph. It is safe for concurrent use.
type Linker struct {
	graph   *model.Graph
	art     bool
	release int // of Java, or the API level

	spaces []*space
	ids    map[string]spaceID
	system symbol.Table[class]

	// base answers for every name that is not dirty.
	base  *Linker
	dirty symbol.Set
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
	k := &Linker{graph: g, art: g.Platform.Runtime() == model.ART, release: g.Platform.Level(), ids: map[string]spaceID{}}
	for id, l := range g.AllLoaders() {
		k.ids[l.Name], k.spaces = spaceID(id), append(k.spaces, &space{loader: l})
	}
	return k
}

// Loading is what comes of loading a class, supertypes included.
type Loading struct {
	model.Resolution
	// Throws is the simple name of the throwable; empty if the class loads.
	Throws, Reason string
}

// Load asks a loader for a class, as Class.forName does without initialising it.
func (k *Linker) Load(l *model.Loader, name model.Name) Loading {
	c := k.class(k.ids[l.Name], name)
	if c.err == nil {
		return Loading{Resolution: c.found}
	}
	return Loading{c.found, c.err.throws, c.err.reason}
}

func (k *Linker) loaderName(id spaceID) string {
	if id < 0 {
		return model.PlatformSource
	}
	return k.spaces[id].loader.Name
}

// holders returns the loaders that have the class on their own path.
func (k *Linker) holders(name model.Name) []spaceID {
	var ids []spaceID
	for id, s := range k.spaces {
		if len(k.graph.Copies(s.loader, name)) > 0 {
			ids = append(ids, spaceID(id))
		}
	}
	return ids
}
