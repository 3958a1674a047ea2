// Package link loads, links and verifies classes as the runtime would.
//
// A Linker answers on demand and remembers. A Survey holds every failure of one
// graph; a Survey of a changed graph reuses all that the change cannot affect.
// Where a platform table does not know a class's members, nothing is concluded.
package link

import (
	"slices"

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
	// beneath has, for each loader, those that see it.
	beneath [][]spaceID
	system  symbol.Table[class]

	// base answers for every name that is not dirty, and for every loader that is not affected.
	base     *Linker
	dirty    symbol.Set
	affected []spaceID
	// highest, on a lower level of Android, answers for every name that no level in between has replaced.
	highest  *Linker
	replaced symbol.Set
}

// spaceID names a loader. The platform's own are the negated tiers.
type spaceID int32

// space is the classes that one loader has been asked for.
type space struct {
	loader  *model.Loader
	classes symbol.Table[class]
	// stale has those of the dirty names that may mean other classes to this loader, and staleNames lists them.
	stale      *symbol.Set
	staleNames []model.Name
}

// New returns a Linker that has read nothing yet.
func New(g *model.Graph) *Linker {
	k := &Linker{graph: g, art: g.Platform.Runtime() == model.ART, release: g.Platform.Level(), ids: map[string]spaceID{}}
	for id, l := range g.AllLoaders() {
		k.ids[l.Name], k.spaces = spaceID(id), append(k.spaces, &space{loader: l})
		k.affected, k.beneath = append(k.affected, spaceID(id)), append(k.beneath, nil)
		for above, s := range k.spaces {
			if l.Sees(s.loader) {
				k.beneath[above] = append(k.beneath[above], spaceID(id))
			}
		}
	}
	return k
}

// after returns a Linker of the changed graph, which shares the spaces of the loaders that cannot see the changes.
func (k *Linker) after(changes []model.Change) *Linker {
	changed := &Linker{graph: k.graph.With(changes...), art: k.art, release: k.release, spaces: slices.Clone(k.spaces), ids: k.ids, beneath: k.beneath}
	for _, c := range changes {
		for id := 0; c.Loader == nil && id < len(k.spaces); id++ {
			changed.affected = append(changed.affected, spaceID(id))
		}
		if c.Loader != nil {
			changed.affected = append(changed.affected, k.beneath[k.ids[c.Loader.Name]]...)
		}
	}
	slices.Sort(changed.affected)
	changed.affected = slices.Compact(changed.affected)
	for _, id := range changed.affected {
		changed.spaces[id] = &space{loader: k.spaces[id].loader}
	}
	return changed
}

// spares reports whether the base answers for every name in a loader.
func (k *Linker) spares(id spaceID) bool { return k.base != nil && k.spaces[id] == k.base.spaces[id] }

// has reports whether a loader has a class on its own path.
func (k *Linker) has(id spaceID, name model.Name) bool {
	return k.graph.HasCopy(k.spaces[id].loader, name)
}

// own returns the class if the loader finds it on its own path, and otherwise nil.
func (k *Linker) own(id spaceID, name model.Name) *class {
	if !k.has(id, name) {
		return nil
	}
	if c := k.class(id, name); c.space == id && c.found.Found() {
		return c
	}
	return nil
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
	for id := range k.spaces {
		if k.has(spaceID(id), name) {
			ids = append(ids, spaceID(id))
		}
	}
	return ids
}
