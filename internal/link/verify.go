package link

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// rejectClass turns the fault of a use into one of verification, which fails the
// whole class whether or not the method runs.
func (in *inspection) rejectClass(f *Fault) {
	if f != nil {
		f.site.at = Linked
	}
}

// verifierLoads reports whether a class that the verifier needs can be loaded.
// ART puts such a check off until the instruction runs.
func (in *inspection) verifierLoads(c *class) bool {
	if c.err == nil || in.art {
		return c.err == nil
	}
	f, _ := in.loads(c)
	if f == nil {
		f = in.report(c.err.kind, c.err.throws, c.err.culprit, "")
		f.Suspects, f.broken = append(f.Suspects, c.name, c.err.subtype.name), c.err.subtype.classKey
	}
	f.Reason = "the verifier needs " + c.title() + ", so the whole class fails"
	in.rejectClass(f)
	return false
}

func (in *inspection) checkHandler() {
	c := in.resolve(in.use.Ref).class
	if in.verifierLoads(c) && !c.unrooted && c.SupertypeNamed(throwableClass) == nil {
		in.rejectClass(in.report(Incompatible, verifyError, c, "the class in "+c.where()+" is caught, but is no Throwable"))
	}
}

// checkProtectedReceiver is JVMS 4.10.1.8: from another package, a subclass may use
// a protected member of a superclass only on objects of its own type.
func (in *inspection) checkProtectedReceiver(t *target) {
	op := in.use.Op
	var m model.Member
	switch {
	case t.owner == nil:
		return
	case op == code.GetField || op == code.PutField:
		m = t.field()
	case op == code.InvokeVirtual || op == code.InvokeSpecial && t.method().Name == constructor:
		m = t.method()
	}
	if !m.Access.Has(model.Protected) || t.class == in.from || t.class.IsInterface() || !in.from.IsA(t.class) || in.from.samePackage(t.owner) {
		return
	}
	if in.use.Mode&code.OnOwner != 0 || slices.ContainsFunc(in.from.Code.Flows, in.isForeignReceiver) {
		why := "the member in %s is protected, and a subclass may use it only on objects of its own type"
		in.rejectClass(in.reportMember(t, t.owner, accessKind(in.from, t.owner), verifyError, why))
	}
}

// isForeignReceiver reports whether the flow brings the current member an object that is none of the current class.
func (in *inspection) isForeignReceiver(flow code.Flow) bool {
	if flow.Kind != code.ReceiveValue || flow.Via != in.use.Ref || int32(flow.Method) != in.at {
		return false
	}
	receiver := in.class(in.from.space, flow.Type)
	return receiver.err == nil && !receiver.unrooted && !receiver.IsA(in.from)
}

func (in *inspection) checkAssignment() {
	use := in.use
	expected := in.class(in.from.space, in.refs[use.Ref].Name)
	if use.Op == code.Receive && expected.err != nil || !in.verifierLoads(expected) || expected.Opaque && expected.unrooted {
		return
	}
	t := in.resolve(use.Ref)
	actual, byInterface := t.class, expected.IsInterface()
	switch {
	case byInterface && actual.err != nil, !byInterface && !in.verifierLoads(actual):
	case actual.unrooted || actual.IsA(expected):
		t.sound = usage(use)
	case !byInterface:
		if use.Op == code.Assign && (!in.art || !actual.IsInterface()) {
			in.rejectClass(in.reportNoSubtype(actual, expected, verifyError, "extend"))
		}
	// No verifier checks interfaces, so compilers may name a supertype of the real class.
	case in.art && use.Op == code.Assign && !in.isCalledThrough(expected):
	case actual.SupertypeNamed(expected.name) != nil || in.isExact(actual):
		in.reportNoSubtype(actual, expected, incompatibleChange, "implement")
	}
}

// isCalledThrough reports whether some code may make a call through an interface. ART checks nothing else.
func (in *inspection) isCalledThrough(i *class) bool {
	return i.OnPlatform() || in.facts.isCalledThrough(i.name)
}

// isExact reports whether a value of this static type is taken to be of just that class.
func (in *inspection) isExact(c *class) bool { return c.Access.Has(model.Final) || in.makes(c) }

func (in *inspection) makes(c *class) bool {
	return slices.ContainsFunc(in.from.Code.UsesOf(int(in.at)), func(use code.Use) bool {
		return use.Op == code.New && in.refs[use.Ref].Class == c.name
	})
}

func (in *inspection) reportNoSubtype(actual, expected *class, throws, verb string) *Fault {
	if other := actual.SupertypeNamed(expected.name); other != nil {
		reason := fmt.Sprintf("%s is a subtype of the copy in %s, and the one in %s is expected", actual.title(), in.describe(other), in.describe(expected))
		f := in.report(TwoIdentities, throws, expected, reason)
		f.Expected = expected.name
		return f
	}
	f := in.report(Incompatible, throws, actual, fmt.Sprintf("the class in %s does not %s %s", actual.where(), verb, expected.title()))
	f.Expected = expected.name
	f.suspect(expected)
	if expected.OnPlatform() && expected.IsInterface() {
		in.dateFault(f, actual, func(later *class) bool { return later.SupertypeNamed(expected.name) != nil })
	}
	return f
}

// rejectsUnresolvedResults is true of Android 11 to 12L, for an app that targets 11 or later.
func (k *Linker) rejectsUnresolvedResults() bool {
	const first, last = 30, 32
	return k.art && k.release >= first && k.release <= last &&
		slices.ContainsFunc(k.graph.APKs, func(apk *model.APK) bool { return apk.TargetSDK >= first })
}

// checkResults finds a value that is returned as another type, where one of the two does not load.
func (in *inspection) checkResults() {
	for _, use := range in.from.Code.UsesOf(int(in.at)) {
		if use.Mode&code.Returned == 0 {
			continue
		}
		ref := in.refs[use.Ref]
		actual, declared := in.class(in.from.space, ref.Class), in.class(in.from.space, ref.Name)
		broken := declared
		if declared.err == nil {
			broken = actual
		}
		if broken.err == nil || declared.err == nil && declared.IsInterface() || in.graph.Optional.Match(broken.err.culprit.name) {
			continue
		}
		f := in.report(broken.err.kind, verifyError, broken.err.culprit, "the verifier cannot compare the result with its declared type, so the whole class fails")
		f.Suspects = append(f.Suspects, broken.name)
		in.rejectClass(f)
	}
}

// describe tells one copy of a class from another.
func (k *Linker) describe(c *class) string {
	if c.OnPlatform() {
		return c.where()
	}
	return fmt.Sprintf("%s (loader %s)", c.where(), k.loaderName(c.space))
}
