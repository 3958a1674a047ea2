package diagnose

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/model"
)

// idUses are the places where reached code has the id of a resource that leads to a root.
type idUses struct {
	sites []reach.Site
	// fields has the ids that are not inlined, which code reads from the classes called R.
	fields map[code.Ref]int32
}

// usesOf returns where reached code has the id of one of the resources, or of one that includes them.
func (n *needs) usesOf(resources []uint32) []reach.Site {
	if n.idUses == nil {
		n.idUses = n.findIDUses()
	}
	ids := n.withIncluders(resources)
	return slices.DeleteFunc(slices.Clone(n.idUses.sites), func(s reach.Site) bool { return !n.idUses.yields(s.Instruction, ids) })
}

func (n *needs) withIncluders(resources []uint32) map[int32]bool {
	ids := map[int32]bool{}
	for pending := slices.Clone(resources); len(pending) > 0; pending = pending[1:] {
		if !ids[int32(pending[0])] {
			ids[int32(pending[0])] = true
			for _, k := range n.graph.APKs {
				pending = append(pending, k.Includers[pending[0]]...)
			}
		}
	}
	return ids
}

// findIDUses reads every reached method, and so does it for all roots at once.
func (n *needs) findIDUses() *idUses {
	var resources []uint32
	for _, root := range n.graph.Roots {
		if root.Made != nil {
			resources = append(resources, root.Made.Resources...)
		}
	}
	ids, uses, holders := n.withIncluders(resources), &idUses{fields: map[code.Ref]int32{}}, map[*link.Class]bool{}
	for c := range n.classes {
		if !holdsIDs(c) {
			continue
		}
		holders[c] = true
		if details := n.reach.Details(c); details != nil {
			for at, preset := range details.Preset {
				if preset.Op == flow.Int && ids[preset.Number] && at < len(c.Fields) {
					uses.fields[code.Ref{Class: c.Named(), Name: c.Fields[at].Name, Desc: c.Fields[at].Desc}] = preset.Number
				}
			}
		}
	}
	methods := slices.DeleteFunc(n.reach.Methods(), func(m link.Member) bool { return holders[m.Owner()] })
	uses.sites = n.reach.Sites(methods, func(in *flow.Instruction) bool { return uses.yields(in, ids) })
	return uses
}

func (u *idUses) yields(in *flow.Instruction, ids map[int32]bool) bool {
	if in.Op == flow.Link && in.Use == code.GetStatic {
		id, isID := u.fields[in.Ref]
		return isID && ids[id]
	}
	return in.Op == flow.Int && ids[in.Number]
}

// holdsIDs recognises a class of nothing but static integers.
func holdsIDs(c *link.Class) bool {
	return len(c.Fields) > 0 && !slices.ContainsFunc(c.Methods, func(m model.Member) bool { return m.Name.String()[0] != '<' }) &&
		!slices.ContainsFunc(c.Fields, func(f model.Member) bool { return !f.Access.Has(model.Static) || f.Desc.String() != "I" })
}
