package diagnose

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/model"
)

// needs finds, on one level, what an app needs although no instruction links to it.
type needs struct {
	graph   *model.Graph
	reach   *reach.Graph
	survey  *link.Survey
	defects []model.Defect
	// idUses is filled when first needed.
	idUses *idUses
}

// unmetNeeds returns what reflection, resources and native code ask for in vain.
func unmetNeeds(g *model.Graph, reached *reach.Graph) []model.Defect {
	if g.Platform.Runtime() != model.ART || g.ToDex {
		return nil
	}
	n := &needs{graph: g, reach: reached, survey: reached.Survey()}
	n.checkMade()
	n.checkGenerated()
	n.checkServiceFiles()
	if g.Native != nil {
		n.checkNativeLibraries()
		n.checkNativeMethods()
	}
	return n.defects
}

// classes yields those that the APKs define and that load.
func (n *needs) classes(yield func(*link.Class) bool) {
	for _, l := range n.graph.Loaders {
		for _, e := range l.Path {
			if e.Provided {
				continue
			}
			for _, name := range e.Source.Classes {
				if c := n.survey.Class(l, name); c.Loads() && c.Copy().Source == e.Source && !yield(c) {
					return
				}
			}
		}
	}
}

// at starts a defect that lies with a class.
func at(kind model.DefectKind, c *link.Class) model.Defect {
	return model.Defect{Kind: kind, Loader: c.Found().Loader, Sources: []*model.Source{c.Copy().Source}}
}

func (n *needs) title(c *link.Class) string { return n.graph.ClassTitle(c.Named(), c.Copy().Source) }

// sitesOf returns the instructions that use a reference to a class.
func (n *needs) sitesOf(class model.Name, matches func(code.Ref) bool, wanted func(*flow.Instruction) bool) []reach.Site {
	return n.reach.Sites(n.survey.Users(class, matches), func(in *flow.Instruction) bool { return wanted(in) && in.Ref.Class == class && matches(in.Ref) })
}

func isCall(in *flow.Instruction) bool    { return in.Op == flow.Link && in.Use.IsCall() }
func isNew(in *flow.Instruction) bool     { return in.Op == flow.Link && in.Use == code.New }
func isLiteral(in *flow.Instruction) bool { return in.Op == flow.Literal }

func isClass(ref code.Ref) bool { return ref.Name == 0 }

// failureAt describes a throwable at a site, and returns the constants that the instruction is given.
func (n *needs) failureAt(site reach.Site, throws string) (model.Failure, []model.Name) {
	outcome, texts := n.reach.OutcomeOf(site, throws)
	from := site.In.Owner()
	fault := &link.Fault{Identity: link.Identity{Throws: throws, From: from.Named(), Method: site.In.Method()}, Source: from.Copy().Source}
	// A resource that merely names a class is no ground for failing the build.
	outcome.Reachable = outcome.Reachable && !outcome.Rumoured
	failure := (&Failure{Fault: fault, Outcome: outcome}).Report(n.graph)
	failure.Differs = true
	return failure, texts
}

// surest returns the failure of the site that is most certain to throw.
func (n *needs) surest(sites []reach.Site, throws string) model.Failure {
	var failures []model.Failure
	for _, site := range sites {
		failure, _ := n.failureAt(site, throws)
		if failures = append(failures, failure); failure.Certainty == model.Always || failure.Certainty == model.Conditional {
			break
		}
	}
	return surest(failures, throws)
}

var byCertainty = []model.Certainty{model.Always, model.Conditional, model.Possible, model.Unreached, model.Guarded}

func surest(failures []model.Failure, throws string) model.Failure {
	if len(failures) == 0 {
		return model.Failure{Throws: throws, Certainty: model.Unreached, Because: "no known code leads there", Differs: true}
	}
	rank := func(f model.Failure) int {
		if f.Reachable {
			return 2 * slices.Index(byCertainty, f.Certainty)
		}
		return 2*slices.Index(byCertainty, f.Certainty) + 1
	}
	return slices.MinFunc(failures, func(a, b model.Failure) int { return rank(a) - rank(b) })
}
