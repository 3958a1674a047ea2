package link

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// verdict is what is wrong with one class.
type verdict struct {
	faults []*Fault
	// rejection is set if the runtime refuses this copy itself.
	rejection *loadError
	// volatile says that the faults depend on classes that its code does not name.
	volatile bool
}

// inspection checks one class.
type inspection struct {
	scope
	verdict
	facts *facts
	// at and use are what is being checked.
	at  int32
	use code.Use
}

// inspect finds the faults of a class that its loader has found on its own path.
func (r *resolver) inspect(c *class, facts *facts) verdict {
	if err := c.err; err != nil {
		if err.subtype == nil && err.kind == Rejected {
			return verdict{rejection: err}
		}
		if err.subtype == nil || err.subtype.classKey != c.classKey {
			return verdict{}
		}
		f := r.fault(c, Loaded, err.kind, err.throws, err.culprit, err.reason)
		f.Member = bare(err.member)
		return verdict{faults: []*Fault{f}}
	}
	in := inspection{scope: r.scope(c), facts: facts}
	in.checkOverrides()
	in.checkAbstractMethods()
	for at := range c.Methods {
		in.at = int32(at)
		before := len(in.faults)
		for _, use := range c.Code.UsesOf(at) {
			if use.Op != code.Name && !in.isSound(use) {
				in.use = use
				in.checkUse()
			}
		}
		// To ART's verifier, the code behind an instruction that cannot link is dead.
		if len(in.faults) == before && in.rejectsUnresolvedResults() {
			in.checkResults()
		}
	}
	in.faults = distinct(in.faults)
	return in.verdict
}

// report adds a fault of the current use.
func (in *inspection) report(kind Kind, throws string, culprit *class, reason string) *Fault {
	const lastToWrap = 8
	if !in.art && in.release <= lastToWrap && (in.use.Mode&code.ViaHandle != 0 || in.use.Op == code.Lambda) {
		throws = bootstrapMethod
	}
	f := in.fault(in.from, in.at, kind, throws, culprit, reason)
	in.faults = append(in.faults, f)
	return f
}

// loads reports whether the class loads, and a fault if it is missing or rejected.
// One that fails for its supertypes has a fault of its own.
func (in *inspection) loads(c *class) (fault *Fault, ok bool) {
	switch err := c.err; {
	case err == nil:
		return nil, true
	case err.subtype != nil:
		return nil, false
	case err.kind == MissingClass:
		return in.report(MissingClass, noClassDefFound, c, ""), false
	default:
		return in.report(Rejected, err.throws, c, err.reason), false
	}
}

func (in *inspection) checkUse() {
	use := in.use
	switch use.Op {
	case code.Assign, code.Receive:
		in.checkAssignment()
		return
	case code.Catch:
		in.checkHandler()
		return
	}
	t := in.resolve(use.Ref)
	if _, ok := in.loads(t.class); !ok {
		return
	}
	if stub := stubAbove(t.class); stub != nil && (use.Op == code.New || use.Op == code.InvokeStatic || use.Op == code.GetStatic || use.Op == code.PutStatic) {
		in.reportStub(t, stub)
		return
	}
	in.checkProtectedReceiver(t)
	if why := in.classAccess(in.from, t.class); why != "" {
		in.report(accessKind(in.from, t.class), illegalAccess, t.class, fmt.Sprintf("the class in %s %s", t.class.where(), why))
		return
	}
	sound := t.class.Access.Has(model.Public)
	switch {
	case use.Op.IsCall():
		sound = in.checkCall(t) && sound
	case use.Op.IsField():
		sound = in.checkField(t) && sound
	case use.Op == code.New && !t.class.IsConcrete() && !t.class.Opaque:
		in.report(Incompatible, instantiation, t.class, "the class in "+t.class.where()+" is abstract")
		return
	}
	if sound {
		t.sound = usage(use)
	}
}

// reportStub is for a use that initialises an API stub, unless it finds no such member there first.
func (in *inspection) reportStub(t *target, stub *class) {
	throws := noClassDefFound
	if t.owner == nil && in.use.Op.IsCall() {
		throws = noSuchMethod
	} else if t.owner == nil && in.use.Op.IsField() {
		throws = noSuchField
	}
	in.report(MissingClass, throws, stub, "the app has only a stub of "+stub.title()).Class = t.class.name
}

// reportMember adds a fault of the current member. The place of its holder goes into the text of the fault.
func (in *inspection) reportMember(t *target, holder *class, kind Kind, throws, fault string) *Fault {
	ref := in.refs[in.use.Ref]
	f := in.report(kind, throws, t.class, fmt.Sprintf(fault, holder.where()))
	f.Member = model.Member{Name: ref.Name, Desc: ref.Desc}
	f.Target, f.OnPlatform = holder.found.Source, holder.OnPlatform()
	return f
}

func (in *inspection) reportMissingMember(t *target, throws string) {
	isConstructor := in.refs[in.use.Ref].Name == constructor
	if t.class.Opaque || t.class.vague && (!isConstructor || t.class.onART) {
		return
	}
	lineage := []*class{t.class}
	if !isConstructor {
		lineage = slices.DeleteFunc(append(lineage, t.class.Supertypes()...), func(c *class) bool { return c != t.class && c.OnPlatform() })
	}
	f := in.reportMember(t, in.likelyHolder(lineage), MissingMember, throws, "the class in %s has no such member")
	if at := slices.IndexFunc(lineage, func(c *class) bool { return c.found.Source != t.class.found.Source }); at > 0 {
		other := lineage[at].where()
		if f.Target != t.class.found.Source {
			other = f.Target.Title()
		}
		f.Reason = fmt.Sprintf("the class in %s has no such member, and inherits none from %s", t.class.where(), other)
	}
	for s := t.class.super; in.art && !isConstructor && s != nil; s = s.super {
		// It may be inherited from a platform that is newer than the tables.
		f.Doubtful = f.Doubtful || s.OnPlatform() && !strings.HasPrefix(s.name.String(), "java/")
		if s.OnPlatform() && in.callsOverloadOf(s) {
			f.Target, f.OnPlatform = nil, true
		}
	}
	in.dateMember(f, t.class)
}

// likelyHolder picks, from the class that the use names and its supertypes, the
// one that should have a missing member. A class file does not say which had it.
func (in *inspection) likelyHolder(classes []*class) *class {
	ref := in.refs[in.use.Ref]
	hasNamesake := func(c *class) bool {
		members := c.Fields
		if in.use.Op.IsCall() {
			members = c.Methods
		}
		return c != in.from && slices.ContainsFunc(members, func(m model.Member) bool { return m.Name == ref.Name })
	}
	// The classes of one jar were mostly compiled together, and then agree.
	isForeign := func(c *class) bool { return c.found.Source != in.from.found.Source }
	for _, fits := range []func(*class) bool{
		func(c *class) bool { return isForeign(c) && hasNamesake(c) },
		hasNamesake,
		func(c *class) bool { return isForeign(c) || c.Major != in.from.Major },
	} {
		if at := slices.IndexFunc(classes, fits); at >= 0 {
			return classes[at]
		}
	}
	return classes[0]
}

// callsOverloadOf recognises an override for another API level: it calls super, and
// the platform's class has methods of that name.
func (in *inspection) callsOverloadOf(s *class) bool {
	ref, caller := in.refs[in.use.Ref], in.from.Methods[in.at]
	return in.use.Op == code.InvokeSpecial && caller.Name == ref.Name && caller.Desc == ref.Desc &&
		slices.ContainsFunc(s.Methods, func(m model.Member) bool { return m.Name == ref.Name })
}

// checkCall reports whether the call succeeds from any class.
func (in *inspection) checkCall(t *target) bool {
	op, mode := in.use.Op, in.use.Mode
	// JDK 8 does not compare a static or special call's constant with its class.
	strict := in.release > 8
	switch {
	case t.class.Opaque:
	case t.class.IsInterface() && (op == code.InvokeVirtual || strict && mode&code.OnClass != 0):
		in.reportMember(t, t.class, Incompatible, incompatibleChange, "%s has an interface where a class is expected")
		return false
	case !t.class.IsInterface() && t.class.name != objectClass && (op == code.InvokeInterface || strict && mode&code.OnInterface != 0):
		in.reportMember(t, t.class, Incompatible, incompatibleChange, "%s has a class where an interface is expected")
		return false
	}
	if t.owner == nil {
		in.reportMissingMember(t, noSuchMethod)
		return false
	}
	before := len(in.faults)
	sound := in.checkMember(t, t.method(), op == code.InvokeStatic)
	if op != code.InvokeSpecial || t.method().Name == constructor {
		return sound
	}
	if len(in.faults) == before && !in.from.vague {
		in.checkSuperCall(t)
	}
	return false
}

func (in *inspection) checkSuperCall(t *target) {
	// javac leaves calls of abstract methods in the bridges of abstract classes, which every subclass overrides.
	isBridge := in.from.Methods[in.at].Access.Has(model.Synthetic) && !in.from.IsConcrete()
	switch run := in.selectSpecial(t); {
	case run.ambiguous:
		in.reportMember(t, run.owner, Incompatible, run.throws, "the method in %s is one of two defaults, and neither is more specific")
	case run.throws != "" && !isBridge:
		in.reportMember(t, run.owner, Incompatible, run.throws, "the method in %s is abstract")
	}
}

// checkField reports whether the access succeeds from any class.
func (in *inspection) checkField(t *target) bool {
	if t.owner == nil {
		in.reportMissingMember(t, noSuchField)
		return false
	}
	op, m := in.use.Op, t.field()
	before := len(in.faults)
	sound := in.checkMember(t, m, op == code.GetStatic || op == code.PutStatic)
	if !m.Access.Has(model.Final) || op != code.PutField && op != code.PutStatic {
		return sound
	}
	if t.owner != in.from && len(in.faults) == before && !t.owner.Opaque {
		in.reportMember(t, t.owner, Incompatible, illegalAccess, "the field in %s is final")
	}
	return false
}

func (in *inspection) checkMember(t *target, m model.Member, static bool) bool {
	if t.owner.Opaque {
		return true
	}
	if why := in.memberAccess(in.from, t.class, t.owner, m); why != "" {
		f := in.reportMember(t, t.owner, accessKind(in.from, t.owner), in.accessError(in.from, t.owner, m), "the member in %s "+why)
		if t.owner.OnPlatform() && !m.Access.Has(model.Public) {
			in.dateFault(f, t.class, func(later *class) bool { return later.isPublicMember(m) })
		}
		if in.from.NestHost != 0 {
			f.Suspects = append(f.Suspects, in.from.NestHost)
		}
		return false
	}
	switch {
	case static && !m.Access.Has(model.Static):
		in.reportMember(t, t.owner, Incompatible, incompatibleChange, "the member in %s is not static")
		return false
	case !static && m.Access.Has(model.Static):
		in.reportMember(t, t.owner, Incompatible, incompatibleChange, "the member in %s is static")
		return false
	}
	return in.checkConstraints(t, m) && m.Access.Has(model.Public)
}
