package model

import "slices"

// Swap puts New in the place of Old. Without Old it adds New to the end of the path of the named Loader.
type Swap struct {
	Old, New *Source
	Loader   string
}

// Swapped returns the graph with other jars. Unlike [Graph.With] it shares no loader, since their indexes change.
func (g *Graph) Swapped(swaps ...Swap) *Graph {
	replacement := map[*Source]*Source{}
	for _, swap := range swaps {
		if swap.Old != nil {
			replacement[swap.Old] = swap.New
		}
	}
	copies := map[*Loader]*Loader{}
	copiesOf := func(loaders []*Loader) (copied []*Loader) {
		for _, l := range loaders {
			copied = append(copied, copies[l])
		}
		return copied
	}
	for _, l := range g.AllLoaders() {
		path := slices.Clone(l.Path)
		for i, e := range path {
			if replacement[e.Source] != nil {
				path[i].Source = replacement[e.Source]
			}
		}
		for _, swap := range swaps {
			if swap.Old == nil && swap.Loader == l.Name {
				path = append(path, Element{Source: swap.New})
			}
		}
		copies[l] = &Loader{
			Name: l.Name, Kind: l.Kind, Parent: copies[l.Parent], BootParent: l.BootParent, Path: path, ParentFirst: l.ParentFirst,
			Libraries: copiesOf(l.Libraries), AfterLibraries: copiesOf(l.AfterLibraries),
		}
	}
	swapped := *g
	swapped.Boot, swapped.Loaders, swapped.Roots, swapped.Defects, swapped.changes = copies[g.Boot], copiesOf(g.Loaders), nil, nil, nil
	for _, root := range g.Roots {
		if other := replacement[root.Source]; other != nil {
			if _, kept := other.Find(root.Class); !kept {
				continue // the file that named it has gone with the jar
			}
			root.Source = other
		}
		root.Loader = copies[root.Loader]
		swapped.Roots = append(swapped.Roots, root)
	}
	return &swapped
}
