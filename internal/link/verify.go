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
		f.site.at, f.caught = linked, 0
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
		f.Suspects = append(f.Suspects, c.name, c.err.subtype.name)
	}
	f.Reason = "the verifier needs " + c.name.Binary() + ", so the whole class fails"
	in.rejectClass(f)
	return false
}

func (in *inspection) checkHandler() {
	c := in.resolve(in.use.Ref).class
	if in.verifierLoads(c) && !c.unrooted && c.supertypeNamed(throwableClass) == nil {
		in.rejectClass(in.report(Incompatible, verifyError, c, "the class in "+c.where()+" is caught, but is no Throwable"))
	}
}

func (in *inspection) checkAssignment() {
	use := in.use
	expected := in.class(in.from.space, in.refs[use.Ref].Name)
	if use.Op == code.Receive && expected.err != nil || !in.verifierLoads(expected) || expected.Opaque && expected.unrooted {
		return
	}
	t := in.resolve(use.Ref)
	actual, byInterface := t.class, expected.isInterface()
	switch {
	case byInterface && actual.err != nil, !byInterface && !in.verifierLoads(actual):
	case actual.unrooted || actual.isA(expected):
		t.sound = usage(use)
	case !byInterface:
		if use.Op == code.Assign && (!in.art || !actual.isInterface()) {
			in.rejectClass(in.reportNoSubtype(actual, expected, verifyError, "extend"))
		}
	// No verifier checks interfaces, so compilers may name a supertype of the real class.
	case actual.supertypeNamed(expected.name) != nil || in.isExact(actual):
		in.reportNoSubtype(actual, expected, incompatibleChange, "implement")
	}
}

// isExact reports whether a value of this static type is taken to be of just that class.
func (in *inspection) isExact(c *class) bool {
	return c.Access.Has(model.Final) || slices.ContainsFunc(in.from.Code.UsesOf(int(in.at)), func(use code.Use) bool {
		return use.Op == code.New && in.refs[use.Ref].Class == c.name
	})
}

func (in *inspection) reportNoSubtype(actual, expected *class, throws, verb string) *Fault {
	if other := actual.supertypeNamed(expected.name); other != nil {
		reason := fmt.Sprintf("%s is a subtype of the copy in %s, and the one in %s is expected", actual.name.Binary(), in.describe(other), in.describe(expected))
		return in.report(TwoIdentities, throws, expected, reason)
	}
	f := in.report(Incompatible, throws, actual, fmt.Sprintf("the class in %s does not %s %s", actual.where(), verb, expected.name.Binary()))
	f.suspect(expected)
	return f
}

// describe tells one copy of a class from another.
func (k *Linker) describe(c *class) string {
	if c.onPlatform() {
		return c.where()
	}
	return fmt.Sprintf("%s (loader %s)", c.where(), k.loaderName(c.space))
}
