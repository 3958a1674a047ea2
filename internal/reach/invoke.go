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

const (
	// farthestProbe is how many calls away a failure or a probe may be for a helper to be evaluated on that account.
	farthestProbe = 4
	// A helper is evaluated for its result alone if it has at most smallHelper uses, and otherwise up to largestHelper.
	smallHelper, largestHelper = 8, 160
)

var (
	stringClass = symbol.Of("java/lang/String")
	classClass  = symbol.Of("java/lang/Class")
)

// invocation is a call that is being evaluated.
type invocation struct {
	*flow.Instruction
	member link.Member
	// values has the receiver, if any, and the arguments.
	values []value
	sig    *code.Signature
}

func (c *invocation) params() []value { return c.values[max(len(c.values)-len(c.sig.Params), 0):] }

// value returns the receiver or an argument.
func (c *invocation) value(i int) value {
	if i >= len(c.values) {
		return unknown
	}
	return c.values[i]
}

func (c *invocation) has(test func(atom) bool) bool {
	return slices.ContainsFunc(c.values, func(v value) bool { return slices.ContainsFunc(v, test) })
}

func (g *Graph) signature(desc model.Name) *code.Signature {
	if known := g.library.signatures.Get(desc); known != nil {
		return known
	}
	return g.library.signatures.Put(desc, new(code.ParseDescriptor(desc.String())))
}

func (r *interpreter) invoke(in *flow.Instruction, through *class, m link.Member) (value, bool) {
	r.operands = r.operands[:0]
	for i := range in.Args {
		r.operands = append(r.operands, r.arg(in, i))
	}
	r.current = invocation{in, m, r.operands, r.signature(in.Ref.Desc)}
	c := &r.current
	o, owner := r.here(), r.class(m.Owner())
	if in.Use == code.InvokeStatic && !r.initialiseHere(o, owner) {
		return nil, false
	}
	if owner.OnPlatform() {
		o.usePlatform(m)
		if result, goesOn, known := r.intrinsic(c); known {
			return result, goesOn
		}
	}
	if o.sink == allEdges {
		o.args = new(slices.Clone(c.values))
	}
	target, callee := r.directTarget(r.node.class, in.Use, through, m), (*node)(nil)
	if target.Owner() != nil {
		o.enter(target)
	} else if m.Owner().Named() != objectClass {
		virtual := r.callOf(through, m)
		r.callOn(o, virtual, c.value(0))
		target, callee = r.soleTarget(virtual), virtual.node
		if c.value(0).has(lambda) {
			c.values[0] = c.values[0].where(func(a atom) bool { return a.kind != lambda })
		}
	}
	var e *evaluation
	if target.Owner() != nil && !target.Owner().OnPlatform() {
		callee = r.method(target)
		e = r.helper(callee, c)
	}
	r.noteCall(c, e)
	r.mayThrow(target.Owner() == nil && !owner.OnPlatform())
	var answer value
	goesOn := true
	if e != nil {
		answer, goesOn = r.apply(e, callee, c)
	} else if answer = r.handOver(c); callee != nil && answer == nil && c.sig.Result.Type != 0 {
		answer = value{{kind: result, node: callee}}
	}
	if goesOn && in.Ref.Name == constructor {
		r.finishObject(c)
	}
	if len(answer) == 0 {
		answer = unknown
	}
	return answer, goesOn
}

// callOn leads to what a virtual call runs on the objects of a value.
func (r *interpreter) callOn(o origin, c *call, receiver value) {
	if !r.recording {
		return
	}
	if o.call = c; len(receiver) > 1 {
		o = o.atMost(conditional)
	}
	for _, a := range receiver {
		if o.given = a.given; a.kind == lambda && a.node.closure.runsBody(c.member.Method()) {
			o.to(a.node)
		} else if a.kind == lambda || a.kind == object {
			// A default method may run the body.
			r.passOn(value{a})
			o.receive(a, c)
		}
	}
	switch vague := receiver.where(func(a atom) bool { return !a.isKnown() || a.kind == thrown }); {
	case len(vague) == 0 || r.sink != allEdges:
	case c.isAmbiguous() && len(c.targets) > 0 && !c.isWide() && !vague.has(anything):
		o.given = false
		o.to(r.site(c, vague))
	default:
		o.given = false
		o.to(c.node)
	}
}

// finishObject follows a constructor that returns. One that was given a throwable makes its wrapper.
func (r *interpreter) finishObject(c *invocation) {
	made, known := c.value(0).only(object)
	if !known {
		return
	}
	if !made.class.OnPlatform() && made.class.IsConcrete() {
		r.here().to(r.stage(made.class, instantiated))
	}
	r.wrap(c, made.class)
}

// wrap makes the receiver, a throwable of the given class, stand for the one among the arguments.
func (r *interpreter) wrap(c *invocation, wrapper *class) {
	for _, arg := range c.params() {
		if at := slices.IndexFunc(arg, func(a atom) bool { return a.kind == thrown }); at >= 0 && wrapper.SupertypeNamed(throwableClass) != nil {
			for i, v := range r.registers {
				if slices.Equal(v, c.values[0]) {
					r.registers[i] = value{{kind: thrown, given: arg[at].given, class: wrapper}}
				}
			}
		}
	}
}

// helper evaluates a callee where that may decide a branch, or show where a tracked value goes.
func (r *interpreter) helper(callee *node, c *invocation) *evaluation {
	size, resultType := len(callee.class.Code.UsesOf(int(callee.at))), c.sig.Result.Type
	givesName := resultType == stringClass || resultType == classClass
	desc := c.Ref.Desc.String()
	switch {
	case size > largestHelper || callee.method().Access.Has(model.Abstract|model.Native):
		return nil
	case c.Ref.Name == constructor && callee.class.SupertypeNamed(throwableClass) != nil && !r.isDelicate(callee, farthestProbe):
		return nil
	case c.has(func(a atom) bool { return a.kind == lambda || a.kind == thrown }):
	case c.has(atom.isTracked):
		// A helper that comes nowhere near reflection can only keep a name or pass it back.
		if !givesName && !r.isDelicate(callee, farthestProbe) {
			return nil
		}
	case r.rescue != nil:
		// It may end the process, or throw.
		if size > 2*smallHelper || c.Use != code.InvokeStatic && !callee.method().Access.Has(model.Private) {
			return nil
		}
	case givesName && size <= smallHelper && r.namesClasses(callee.class):
	case !r.complete:
		return nil
	case size <= smallHelper && c.Use == code.InvokeStatic && (strings.HasSuffix(desc, ")Z") || strings.HasSuffix(desc, ")I")):
	case !r.isDelicate(callee, farthestProbe):
		return nil
	}
	var args []value
	tracks := c.has(atom.isTracked)
	for i, v := range c.values {
		// Constants count only where there is a result for them to decide.
		decides := c.sig.Result.Width > 0 && len(v) == 1 && (v[0].kind == number || v[0].kind == text || v[0].kind == array)
		if decides || tracks && slices.ContainsFunc(v, func(a atom) bool { return a.isKnown() && a.kind != object }) {
			if args == nil {
				r.given = cleared(r.given, len(c.values))
				args = r.given
			}
			args[i] = withGiven(v, true)
		}
	}
	return r.evaluate(callee, args)
}

func withGiven(v value, given bool) (marked value) {
	if len(v) == 1 && v[0].given == (given && v[0].isTracked()) {
		return v
	}
	for _, a := range v {
		a.given = given && a.isTracked()
		marked = union(marked, value{a})
	}
	return marked
}

// apply takes over what a helper does, and returns its result.
func (r *interpreter) apply(e *evaluation, callee *node, c *invocation) (value, bool) {
	given := c.has(func(a atom) bool { return a.given })
	o := r.here()
	for i := 0; r.recording && i < len(e.edges); i++ {
		inner := &e.edges[i]
		if o.given, o.reflects = given, inner.reflects; !inner.given || !o.counts() {
			continue
		}
		taken := *inner
		if r.isExact() {
			taken.via, taken.barriers = inner.via.under(callee), inner.barriers.over(o.barriers)
		}
		taken.from, taken.at, taken.given, taken.args, taken.call = r.node, r.at, given, nil, nil
		r.recorded = append(r.recorded, taken)
	}
	r.handsOn = r.handsOn || e.handsOn
	answer, returns, raises := withGiven(e.result, given), e.returns, withGiven(e.raises, given)
	if given {
		r.looked = union(r.looked, e.looked)
	}
	// A helper that looks a name up and gives a class is taken to give that one, whatever its caches.
	if found, known := e.looked.only(literal); known && c.sig.Result.Type == classClass {
		if found.given = given; found.class.Loads() {
			answer, raises = value{found}, nil
			r.noteProbe(classNotFound)
		} else {
			answer = answer.where(func(a atom) bool { return a.kind == number })
			returns = len(answer) > 0
		}
	}
	if r.rescue != nil && returns {
		raises = raises.where(func(a atom) bool { return a.kind == thrown })
	}
	r.exit(e.exits)
	if returns {
		r.raise(raises, false)
		return answer, true
	}
	goesOn := false
	for _, a := range raises {
		if a.kind == object && catches(linkageError, a.class) {
			goesOn = r.fail(a.class) || goesOn
		} else {
			r.raise(value{a}, true)
		}
	}
	return unknown, goesOn
}

// handOver is for a call that is not followed. It returns what is known of the result.
func (r *interpreter) handOver(c *invocation) (answer value) {
	params, onPlatform := c.params(), c.member.Owner().OnPlatform()
	if onPlatform {
		handoffs := r.handoffsOf(c.member)
		if len(handoffs) > 0 {
			params = slices.Clone(params)
		}
		for _, h := range handoffs {
			if h.param >= len(params) {
				continue
			}
			o := r.here().atMost(h.strength)
			if h.detached {
				o = o.inside(detached{})
			}
			r.callOn(o, h.call, params[h.param])
			params[h.param] = nil
		}
	}
	for _, v := range params {
		switch {
		case !r.recording || !slices.ContainsFunc(v, atom.isTracked):
		case !onPlatform:
			r.passOn(v)
		case !onlyCompares(c):
			r.release(v)
		}
		for _, a := range v {
			switch resultType := c.sig.Result.Type; {
			case a.kind == thrown && resultType != 0 && r.resolve(r.node.class, resultType).IsThrowable():
				answer = value{{kind: thrown, given: a.given, class: r.resolve(r.node.class, resultType)}}
			case a.kind == thrown:
				r.handsOn = r.handsOn || c.takesOver()
			case a.isTracked() && (a.kind == text && resultType == stringClass || a.kind == literal && resultType == classClass) && len(params) > 1:
				answer = union(unknown, value{a}) // a default
			}
		}
	}
	return answer
}

// takesOver reports whether a call that is given a throwable passes it to whoever waits
// for a result. One that logs it has a message too.
func (c *invocation) takesOver() bool {
	hasMessage := slices.ContainsFunc(c.sig.Params, func(p code.Slot) bool { return p.Type == stringClass })
	asObject := !slices.ContainsFunc(c.sig.Params, func(p code.Slot) bool { return p.Type == throwableClass })
	return !hasMessage && !asObject && !c.member.Owner().IsThrowable()
}

// delicacy remembers how far isDelicate has looked.
type delicacy struct {
	// near is one more than the distance at which something was found, and clear than that up to which nothing was.
	near, clear int8
}

// isDelicate reports whether a method fails, probes or asks for the platform's version, or calls one that does.
func (g *Graph) isDelicate(n *node, distance int8) bool {
	switch d := &n.delicacy; {
	case d.near > 0 && d.near <= distance+1:
		return true
	case d.clear > distance:
		return false
	}
	n.delicacy.clear = distance + 1
	found := len(n.class.failures[n.at]) > 0 || g.leadsToDelicate(n, distance)
	if found {
		n.delicacy = delicacy{near: distance + 1}
	}
	return found
}

func (g *Graph) leadsToDelicate(n *node, distance int8) bool {
	scope := g.resolver.Scope(n.class.Class)
	further := func(m link.Member) bool {
		return distance > 0 && m.Owner() != nil && !m.Owner().OnPlatform() && g.isDelicate(g.method(m), distance-1)
	}
	for _, use := range n.class.Code.UsesOf(int(n.at)) {
		if !use.Op.IsCall() && !use.Op.IsField() && use.Op != code.New && use.Op != code.Mention {
			continue
		}
		through, m := scope.Resolve(use.Ref)
		switch {
		case !through.Loads() || g.class(through).unverifiable != nil:
			return true
		case m.Owner() == nil:
		case m.Owner().OnPlatform():
			if isProbe(n.class.Code.Pool.Refs[use.Ref]) {
				return true
			}
		case (use.Op == code.GetStatic || use.Op == code.InvokeStatic || m.Owner() != n.class.Class && use.Op == code.InvokeSpecial) &&
			further(m.Owner().Declared(initialiser, noArguments)) && (use.Op == code.GetStatic || m.Owner() != n.class.Class):
			return true
		case use.Op.IsCall() && use.Mode&code.ViaHandle == 0 && further(m):
			return true
		}
	}
	return false
}

// namesClasses reports whether some code of the class has a literal or the name of a class.
func (g *Graph) namesClasses(c *class) bool {
	return c.Code != nil && slices.ContainsFunc(c.Code.Uses, func(use code.Use) bool { return use.Op == code.Name || use.Mode&code.Literal != 0 })
}
