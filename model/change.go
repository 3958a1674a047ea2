package model

import "slices"

// ChangeKind is what a Change does.
type ChangeKind uint8

// The kinds of change. The first three are what a person can do; the others are suppositions.
const (
	// Removing takes Source off Loader's path.
	Removing ChangeKind = iota
	// MovingFirst puts Source at the front of it.
	MovingFirst
	// MarkingParentFirst adds Packages to Loader.ParentFirst.
	MarkingParentFirst
	// ListingFirst makes Source win wherever the file system decides.
	ListingFirst
	// Forcing makes Source's copies win wherever Loader can be seen. With no
	// Loader, it makes them lose to the platform's.
	Forcing
)

// Change is one step of a what-if.
type Change struct {
	Kind     ChangeKind
	Loader   *Loader
	Source   *Source
	Packages Patterns
}

// With returns the graph as it would be after its own changes and then these.
// The two share their loaders, so only lookups and roots show the difference.
func (g *Graph) With(changes ...Change) *Graph {
	changed := *g
	changed.changes = slices.Concat(g.changes, changes)
	changed.Roots = slices.DeleteFunc(slices.Clone(g.Roots), func(r Root) bool { return changed.Changed(Removing, r.Loader, r.Source) })
	return &changed
}

// Changed reports whether the graph has such a change.
func (g *Graph) Changed(kind ChangeKind, l *Loader, source *Source) bool {
	return slices.ContainsFunc(g.changes, func(c Change) bool { return c.Kind == kind && c.Loader == l && c.Source == source })
}

// reorders reports whether a change takes a source off the loader's path, or moves it.
func (g *Graph) reorders(l *Loader) bool {
	return slices.ContainsFunc(g.changes, func(c Change) bool { return c.Loader == l && (c.Kind == Removing || c.Kind == MovingFirst) })
}

// overrule applies the suppositions to what a loader has found.
func (g *Graph) overrule(l *Loader, class Name, r Resolution) Resolution {
	for _, change := range g.changes {
		if change.Kind != ListingFirst && change.Kind != Forcing {
			continue
		}
		switch c, has := change.Source.Find(class); {
		case !has:
		case change.Kind == ListingFirst:
			if r.Loader == change.Loader && slices.Contains(r.Candidates, c) {
				r.Copy, r.Element = c, r.Loader.ElementOf(c.Source)
			}
		case l.Sees(change.Loader):
			r = Resolution{Loader: change.Loader, Element: change.Loader.ElementOf(c.Source), Copy: c}
		case change.Loader == nil && g.Platform.Locate(class) != NoTier:
			r = Resolution{Tier: g.Platform.Locate(class)}
		}
	}
	return r
}
