package reach

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// execute performs an instruction, and reports whether the next one follows.
func (r *interpreter) execute(in *flow.Instruction) bool {
	if r.watched != nil {
		r.passWatched(in)
	}
	result, goesOn := unknown, true
	switch in.Op {
	case flow.Unknown:
		r.mayThrow(false)
	case flow.Move:
		result = r.arg(in, 0)
	case flow.Int, flow.Text:
		result = r.constant(in)
	case flow.And, flow.Or, flow.Xor, flow.Add, flow.Subtract:
		result = compute(in.Op, r.arg(in, 0), r.arg(in, 1))
	case flow.Literal, flow.Link:
		result, goesOn = r.link(in)
	case flow.Lambda:
		result, goesOn = r.makeLambda(in)
	case flow.Array:
		if length, known := r.arg(in, 0).only(number); known {
			result = value{{kind: array, node: r.node, number: r.at, name: model.Name(length.number)}}
		}
	case flow.Store:
		r.store(in)
	default:
		return r.transfer(in)
	}
	if goesOn && in.To != flow.None {
		r.registers[in.To] = result
	}
	return goesOn
}

func (r *interpreter) arg(in *flow.Instruction, i int) value {
	if i >= len(in.Args) || len(r.registers[in.Args[i]]) == 0 {
		return unknown
	}
	return r.registers[in.Args[i]]
}

func (r *interpreter) constant(in *flow.Instruction) value {
	switch {
	case in.Op == flow.Int:
		return integer(in.Number)
	case in.Op != flow.Text:
		return unknown
	}
	return r.text(in.Ref.Name)
}

func (r *interpreter) text(s model.Name) value {
	if code.LooksLikeClass(s.String()) {
		return value{{kind: text, name: s, node: r.node}}
	}
	return value{{kind: text, name: s}}
}

func (r *interpreter) store(in *flow.Instruction) {
	r.mayThrow(false)
	for i := 1; i < len(in.Args); i++ {
		if a, known := r.arg(in, 0).only(array); known && r.arg(in, i).has(literal) {
			key := place{a.node, a.number}
			r.arrays[key] = union(r.arrays[key], r.arg(in, i))
		}
		r.release(r.arg(in, i))
	}
}

func (r *interpreter) transfer(in *flow.Instruction) bool {
	switch in.Op {
	case flow.If:
		right := zero
		if len(in.Args) > 1 {
			right = r.arg(in, 1)
		}
		holds, fails := decide(in.Test, r.arg(in, 0), right)
		tested := r.arg(in, 0)
		if holds {
			r.narrow(in, tested, in.Test == flow.NotEqual)
			r.jump(in.Targets[0])
		}
		r.narrow(in, tested, in.Test == flow.Equal)
		return fails
	case flow.Goto:
		r.jump(in.Targets[0])
	case flow.Switch:
		targets := in.Targets
		if key, known := r.arg(in, 0).only(number); known {
			if targets = targets[len(targets)-1:]; slices.Contains(in.Keys, key.number) {
				targets = in.Targets[slices.Index(in.Keys, key.number):][:1]
			}
		}
		for _, to := range targets {
			r.jump(to)
		}
	case flow.Return:
		r.giveBack(in)
	case flow.Throw:
		r.raise(r.arg(in, 0), false)
	}
	return false
}

// narrow takes null out of a tested register, and of the one that it was just copied from, where it cannot be.
func (r *interpreter) narrow(in *flow.Instruction, tested value, isSet bool) {
	if len(in.Args) != 1 || len(tested) < 2 {
		return
	}
	if isSet {
		tested = tested.where(func(a atom) bool { return a != zero[0] })
	}
	r.registers[in.Args[0]] = tested
	if r.at > r.body.Starts[r.body.Block(r.at)] {
		if before := &r.body.Code[r.at-1]; before.Op == flow.Move && before.To == in.Args[0] {
			r.registers[before.Args[0]] = tested
		}
	}
}

func (r *interpreter) giveBack(in *flow.Instruction) {
	r.returns = true
	r.leave()
	r.keepStatics()
	if len(in.Args) > 0 {
		// The caller goes on to follow what it has handed in.
		r.result = union(r.result, r.arg(in, 0))
		r.release(r.arg(in, 0).where(func(a atom) bool { return !a.given }))
	}
}

func (r *interpreter) link(in *flow.Instruction) (value, bool) {
	isTest := in.Use == code.Cast || in.Use == code.InstanceOf
	if a, known := r.arg(in, 0).only(number); isTest && known && a.number == 0 && !r.survey.IsART() {
		return zero, true // null passes without the class being loaded
	}
	// Nothing but null can be cast to a class that does not load, so that is what a working program casts.
	o, isNull := r.here(), in.Use == code.Cast && !slices.ContainsFunc(r.arg(in, 0), func(a atom) bool { return a.kind > number })
	if isNull {
		o = o.atMost(conditional)
	}
	c, m, thrown := r.resolveHere(o, in, in.Use, in.Ref)
	if thrown != nil && isNull && !c.Loads() {
		r.raise(value{{kind: object, class: thrown}}, false)
		return zero, true
	}
	if thrown != nil {
		return unknown, r.fail(thrown)
	}
	switch {
	case !c.Loads():
	case in.Op == flow.Literal:
		o.reflects = true
		o.registeredUnder(c)
		return value{{kind: literal, class: c, node: r.node}}, true
	case in.Use == code.New:
		return value{{kind: object, class: c}}, r.initialiseHere(o, c)
	case in.Use == code.Cast:
		r.mayThrow(false)
		return r.arg(in, 0), true
	case in.Use == code.InstanceOf:
		return r.isInstance(r.arg(in, 0), c), true
	case m.Owner() != nil && in.Use.IsField():
		return r.access(in, m)
	case m.Owner() != nil && in.Use.IsCall():
		return r.invoke(in, c, m)
	}
	if in.Use != code.Mention {
		r.mayThrow(false)
	}
	for i := range in.Args {
		r.passOn(r.arg(in, i))
	}
	return unknown, true
}

func (r *interpreter) isInstance(v value, c *class) (answer value) {
	for _, a := range v {
		switch {
		case (a.kind == thrown || a.kind == object) && !a.class.IsUnrooted():
			answer = union(answer, boolean(a.class.IsA(c.Class)))
		case a.kind == number:
			answer = union(answer, zero)
		default:
			return unknown
		}
	}
	return answer
}

func (r *interpreter) makeLambda(in *flow.Instruction) (value, bool) {
	through, m, thrown := r.resolveHere(r.here(), in, in.Body.Use, in.Body.Ref)
	if thrown != nil {
		return unknown, r.fail(thrown)
	}
	for i := range in.Args {
		r.passOn(r.arg(in, i))
	}
	maker, use := r.node, in.Body.Use
	runs := func(o origin) {
		switch {
		case m.Owner() == nil:
		case use.IsCall() && m.Method().Name == constructor:
			o.construct(through, func(other model.Member) bool { return other == m.Method() })
		default:
			o.useMember(maker.class, use, through, m)
		}
	}
	implemented := r.resolve(maker.class, in.Ref.Class)
	if in.Ref.Class == 0 || !implemented.Loads() {
		runs(r.here().atMost(conditional)) // a plain method handle
		return unknown, true
	}
	key := place{maker, r.at}
	if r.closures[key] == nil {
		r.closures[key] = r.newClosure(instance{implemented, maker, in.Ref.Name}, runs)
	}
	return value{{kind: lambda, node: r.closures[key].body}}, true
}

// release is for a value that goes where it cannot be followed.
func (r *interpreter) release(v value) {
	for _, a := range v {
		if !r.recording || !a.isTracked() {
			continue
		}
		switch o := r.about(a, v).atMost(conditional); a.kind {
		case lambda:
			o.to(a.node.closure.kept)
		case text:
			if c := r.class(r.survey.ByName(r.node.class.Class, model.ClassName(a.name.String()))); c.Exists() {
				o.handOn(c)
			}
		case literal:
			// A class names itself for its logger.
			if a.class != a.node.class || a.node.method().Name != initialiser || r.survey.HasProviders(a.class.Named()) {
				o.handOn(a.class)
			}
		case services:
			o.provide(a.class, a.node, true, true)
		case handle:
			o.atMost(guessed).invokeHandle(a)
		}
	}
}

// passOn is for an argument of a call that cannot be followed. A lambda is passed in order to be run.
func (r *interpreter) passOn(v value) {
	for _, a := range v {
		if a.kind == lambda {
			r.about(a, v).atMost(conditional).to(a.node)
		} else if a.isTracked() {
			r.release(value{a})
		}
	}
}

// resolveHere resolves a reference of the current instruction, and leads to its failures.
// It returns what is thrown if one of them is certain.
func (r *interpreter) resolveHere(o origin, in *flow.Instruction, use code.Op, ref code.Ref) (c *class, m link.Member, thrown *class) {
	c = r.resolve(r.node.class, ref.Class)
	for _, n := range r.node.class.failures[r.node.at] {
		switch f := n.failure; {
		case !concerns(f, in, use, ref):
		case needsInstance(f, in):
			o.atMost(rumoured).to(n)
			thrown = r.thrownAs(f.Throws)
		case r.survey.IsART() && f.Expected != 0 && f.Throws == "IncompatibleClassChangeError" && c.Loads() && !r.callsThrough(in, c.Find(ref.Name, ref.Desc), f.Expected):
			o.atMost(rumoured).to(n)
		case !r.endsRun(f):
			o.to(n)
		default:
			o.to(n)
			thrown = r.thrownAs(f.Throws)
		}
	}
	if !o.load(c) {
		if thrown == nil && c.BrokenBy() != nil && !r.mayExist(c.Culprit()) {
			thrown = r.thrownAs(c.Throws())
		}
		return c, m, thrown
	}
	return c, c.Find(ref.Name, ref.Desc), thrown
}

// concerns reports whether an instruction that uses a reference is one at which a fault is thrown.
func concerns(f *link.Fault, in *flow.Instruction, use code.Op, ref code.Ref) bool {
	switch {
	case f.Kind == link.Constraint:
		return f.Member.Name == ref.Name && f.Member.Desc == ref.Desc
	case f.Throws == "ClassCastException":
		return use == code.Cast && ref.Class == f.Class
	case f.Expected != 0:
		return use.IsCall() && ref.Class == f.Expected || slices.Contains(code.ParseDescriptor(ref.Desc.String()).Classes(), f.Expected)
	case f.Member.Name != 0:
		return f.Class == ref.Class && f.Member.Name == ref.Name && f.Member.Desc == ref.Desc
	case f.Throws == "InstantiationError":
		return use == code.New && f.Class == ref.Class
	}
	return f.Class == ref.Class || in.Op == flow.Lambda && f.Class == in.Ref.Class
}

// placeOtherFailures keeps those that no instruction, live or dead, accounts for.
func (r *interpreter) placeOtherFailures() {
	for _, n := range r.node.class.failures[r.node.at] {
		if !slices.ContainsFunc(r.body.Code, func(in flow.Instruction) bool {
			if in.Op == flow.Lambda {
				return concerns(n.failure, &in, in.Body.Use, in.Body.Ref)
			}
			return (in.Op == flow.Link || in.Op == flow.Literal) && concerns(n.failure, &in, in.Use, in.Ref)
		}) {
			r.recorded = append(r.recorded, edge{outset: outset{from: r.node, strength: conditional}, to: n})
		}
	}
}

// initialiseHere leads to a class's initialiser, and reports whether the next instruction follows.
func (r *interpreter) initialiseHere(o origin, c *class) bool {
	o.initialise(c)
	if f := c.unverifiable; f != nil && c != r.node.class {
		return r.fail(r.thrownAs(f.Throws))
	}
	for ; r.complete && r.rescue == nil && !c.OnPlatform() && c != r.node.class; c = r.class(c.Superclass()) {
		if m := c.Declared(initialiser, noArguments); m.Owner() != nil && r.isDelicate(r.method(m), farthestProbe) {
			if e := r.evaluate(r.method(m), nil); e != nil && !e.returns && len(e.raises) == 1 && e.raises[0].kind == object {
				return r.fail(r.leavingInitialiser(e.raises[0].class))
			}
		}
		if c.Superclass() == nil {
			break
		}
	}
	return true
}
