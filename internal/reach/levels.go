package reach

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// The system starts these for features and events, of which old levels lack some.
var (
	serviceClass  = symbol.Of("android/app/Service")
	receiverClass = symbol.Of("android/content/BroadcastReceiver")
)

// traceGap is trace for an API that the level lacks. Nearly all are guarded, so it asks for the weakest chain first.
func (g *Graph) traceGap(n *node, t throwable) Outcome {
	if !g.escapes(n, t, guessed) {
		return Outcome{Certainty: model.Guarded}
	}
	bound := always
	for !g.escapes(n, t, bound) {
		bound++
	}
	o := n.outcome(t, bound)
	if bound == unsure {
		o.Certainty, o.MayBeGuarded = model.Possible, true
	}
	return o
}

// choice is the strength of one receiver among several. On Android, the level may decide which it is.
func (g *Graph) choice() strength {
	if g.survey.IsART() {
		return unsure
	}
	return conditional
}

// endsRun reports whether an instruction is sure to throw a fault.
func (g *Graph) endsRun(f *link.Fault) bool {
	return f.Expected == 0 && f.Kind != link.Constraint && !f.Doubtful && f.Gap != link.Unlisted && !g.model.Optional.Match(f.Class)
}

// mayExist reports whether a device may have a class that the inputs and the tables do not.
func (g *Graph) mayExist(name model.Name) bool {
	return g.model.Optional.Match(name) || g.model.Platform.Locate(name) == model.NoTier && g.survey.GapOf(name) == link.Unlisted
}

// mayHaveMore reports whether a device's class may have members that the tables do not.
func (g *Graph) mayHaveMore(c *class) bool {
	return g.model.Optional.Match(c.Named()) || g.survey.IsART() && c.OnPlatform()
}

// needsInstance reports whether a fault is at the use of an object whose class the level lacks.
// There is no such object, so the code has failed before or does not get there.
func needsInstance(f *link.Fault, in *flow.Instruction) bool {
	return f.Gap != link.NoGap && f.Kind == link.MissingClass && in.Op == flow.Link &&
		slices.Contains([]code.Op{code.InvokeVirtual, code.InvokeInterface, code.GetField, code.PutField, code.Cast}, in.Use)
}

func isOfFramework(c *class) bool {
	return slices.ContainsFunc(c.Supertypes(), func(s *link.Class) bool { return s.OnPlatform() && strings.HasPrefix(s.Named().String(), "android/") })
}

// enterComponent leads to the methods that a layout or reflection may name. Callbacks are reached by way of the instance.
func (o origin) enterComponent(c *class) {
	mayBeNamed := func(m model.Member) bool { return notPrivate(m) && !o.survey.IsLaterCallback(c.Class, m) }
	o.atMost(rumoured).enterAll(c, mayBeNamed)
	o.atMost(unsure).enterAll(c, func(m model.Member) bool { return m.Desc.String() == "(Landroid/view/View;)V" && mayBeNamed(m) })
}

// startOf says how sure it is that Android starts a component on this level; strengths if it cannot.
func (g *Graph) startOf(c *class) strength {
	switch {
	case c.BrokenBy() != nil && g.survey.GapOf(c.Culprit()) == link.Later, c.Loads() && c.ExtendsStub():
		return strengths // a level that lacks its base class knows no such component
	case c.Loads() && (c.SupertypeNamed(serviceClass) != nil || c.SupertypeNamed(receiverClass) != nil):
		return unsure
	}
	return conditional // a manifest lists components that may never start
}

// doubtBranches weakens the edges that lie behind a branch which may stand for a test of the level.
func (r *interpreter) doubtBranches(edges []edge) {
	if !r.survey.IsART() || r.isSpecialised() {
		return
	}
	sure := flow.Undoubted(r.successors, func(block int32) bool { return r.mayTestLevel(r.body.Starts[block+1] - 1) })
	for i := range edges {
		if e := &edges[i]; !sure[r.body.Block(e.at)] {
			e.strength = max(e.strength, unsure)
		}
	}
}

// mayTestLevel is false for the branches that are known to be about something else: those on
// an answer of Java's own classes, and comparisons of sizes. A flag, a null or a class may all stand for the level.
func (r *interpreter) mayTestLevel(at int32) bool {
	const lowestLevel, highestLevel = 9, 99
	branch := &r.body.Code[at]
	if branch.Op != flow.If && branch.Op != flow.Switch {
		return true
	}
	var ofJava bool
	for _, register := range branch.Args {
		switch in := r.sourceOf(register, at); {
		case in == nil:
		case in.Op == flow.Int && in.Number >= lowestLevel && in.Number <= highestLevel, in.Ref.Class == buildVersion:
			return true
		case in.Op == flow.Link && in.Use.IsCall():
			owner, desc := in.Ref.Class.PackageText(), in.Ref.Desc.String()
			isPlain := strings.HasSuffix(desc, ")Z") || strings.HasSuffix(desc, ")I")
			ofJava = ofJava || isPlain && (owner == "java/util" || owner == "java/io" || in.Ref.Class == stringClass || strings.HasPrefix(owner, "android/view") && strings.HasSuffix(in.Ref.Name.String(), "Id"))
		}
	}
	return !ofJava && (branch.Op == flow.Switch || branch.Test <= flow.NotEqual)
}

// sourceOf returns the nearest earlier instruction that sets a register.
func (r *interpreter) sourceOf(register flow.Register, at int32) *flow.Instruction {
	const farthest = 32
	for i := at - 1; i >= max(0, at-farthest); i-- {
		if in := &r.body.Code[i]; in.To == register && in.Op == flow.Move && len(in.Args) > 0 {
			register = in.Args[0]
		} else if in.To == register {
			return in
		}
	}
	return nil
}

// callsThrough reports whether a call is known to use an argument, which is declared as the interface, as its receiver.
func (r *interpreter) callsThrough(in *flow.Instruction, m link.Member, expected model.Name) bool {
	if in.Ref.Class == expected && in.Use == code.InvokeInterface {
		return true
	}
	if m.Owner() == nil || m.Owner().OnPlatform() || !in.Use.IsCall() {
		return false
	}
	params := code.ParseDescriptor(in.Ref.Desc.String()).Params
	for i, p := range params {
		if p.Type == expected && r.receives(r.method(m), int32(len(in.Args)-len(params)+i), expected, farthestProbe) {
			return true
		}
	}
	return false
}

func (g *Graph) receives(method *node, position int32, expected model.Name, distance int) bool {
	e := g.evaluate(method, nil)
	return e != nil && slices.ContainsFunc(e.edges, func(e edge) bool {
		at := slices.IndexFunc(e.arguments(), func(v value) bool { return slices.Contains(v, atom{kind: parameter, node: method, number: position}) })
		if e.call != nil {
			return at == 0 && e.call.through.Named() == expected
		}
		return at >= 0 && distance > 0 && e.to.isMethod() && g.receives(e.to, int32(at), expected, distance-1)
	})
}

// likelihoodOf says how sure it is that the platform calls an override. Android seldom copies an app's object.
func (g *Graph) likelihoodOf(callback model.Member) strength {
	if g.survey.IsART() && callback.Name.String() == "clone" {
		return guessed
	}
	return conditional
}
