package diagnose

import (
	"regexp"
	"strings"

	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/model"
)

// Failure is a fault with its consequence.
type Failure struct {
	*link.Fault
	reach.Outcome
	evidence.Verdict
	Severity model.Severity
	// Cure is the hidden source that has what is needed, if one does.
	Cure *Party
	// Order is the source that must be listed first for it to fail; nil for the order at hand.
	Order *model.Source
	// Managed says that a framework or a container runs the code.
	Managed bool
	// Orphaned says that no root leads to it, and that its class has lost its outer class.
	Orphaned bool

	// isLinked says that linking alone shows it.
	isLinked bool
}

// standing is the part of its report that ranks it.
func (f *Failure) standing() model.Failure {
	return model.Failure{Severity: f.Severity, Reachable: f.Reachable, Caught: f.Caught, Certainty: f.Certainty, Own: f.Own}
}

// Report describes it with the names that its classes had before they were shrunk.
func (f *Failure) Report(g *model.Graph) model.Failure {
	r := f.standing()
	r.Throws, r.Reason, r.Because = f.Throws, f.Fault.Reason, f.because(g)
	r.Differs, r.Evidence = f.Differs, f.Verdict.Reason
	r.From, r.Method = g.ClassTitle(f.From, f.Source), g.MemberTitle(f.From, f.Method, f.Source)
	r.Class, r.Member = g.ClassTitle(f.Class, f.Source), g.MemberTitle(f.Class, f.Member, f.Source)
	r.Chain, r.ChainAfter = f.Chain.Spell(g)
	if f.Source != nil {
		r.Source = f.Source.Name
	}
	return r
}

// because says what decides its certainty.
func (f *Failure) because(g *model.Graph) string {
	var in string
	if f.Decider.Owner() != nil {
		method, _, _ := strings.Cut(f.Decider.Title(g), "(")
		in = " in " + method
	}
	switch {
	case f.Certainty == "":
		return ""
	case f.Certainty == model.Always:
		return "every run gets there"
	case f.Certainty == model.Conditional:
		return "only a branch" + in + " stands in the way"
	case f.Certainty == model.Unreached:
		return "no known entry point leads there"
	case f.Caught:
		return "a handler" + in + " recovers from it"
	case f.Certainty == model.Guarded:
		return "the code" + in + " never goes there"
	case f.MayBeGuarded:
		return "a branch" + in + " may stand for a test of the API level"
	case !f.Reachable:
		return "no entry point is known, so any code may run"
	}
	return "the chain needs a guess" + in + ", about a receiver or a class that is only named"
}

// IsOptional reports whether it is a missing class that the referrer was built to do without.
func (f *Failure) IsOptional() bool { return f.Kind == link.MissingClass && !f.Differs }

// weigh says whether the deployment is what the referrer was built for, as far as that does not depend on hidden copies.
func (d *diagnosis) weigh(f *link.Fault) evidence.Verdict {
	_, ofDefect := d.ofDefect[f.Class]
	switch {
	case ofDefect, f.Kind == link.Rejected:
		return evidence.Verdict{Differs: true, Reason: "the class is there, and the runtime does not take it"}
	case f.Gap != link.NoGap:
		return evidence.Verdict{Differs: true, Reason: "a supported Android level lacks it"}
	case f.IsOfArrangement():
		return evidence.Verdict{Differs: true, Reason: "it is a fault of how the code is put together"}
	}
	return d.evidence.Judge(referenceOf(f))
}

func referenceOf(f *link.Fault) evidence.Reference {
	reference := evidence.Reference{From: f.From, Source: f.Source, Class: f.Class, Target: f.Target, OnPlatform: f.OnPlatform, MissingClass: f.Kind == link.MissingClass}
	if f.NamedBy != "" {
		reference.From = 0
	}
	return reference
}

// anonymousSuffix starts the names that compilers make up: Outer$1, Outer$$ExternalSyntheticLambda0.
var anonymousSuffix = regexp.MustCompile(`\$[$\d]`)

// isOrphan reports whether the failing class is an anonymous part of one that
// another loader's copy hides. The code that would use it never runs.
func (d *diagnosis) isOrphan(f *Failure) bool {
	at := anonymousSuffix.FindStringIndex(f.From.String())
	if at == nil {
		return false
	}
	outer := d.survey.Found(f.Loader, model.ClassName(f.From.String()[:at[0]]))
	return outer.Found() && (outer.Loader == nil || outer.Loader.Name != f.Loader)
}

// expected reports whether a failure that no conflict causes is nothing to report.
func (d *diagnosis) expected(f *Failure) bool {
	missing := f.Kind == link.MissingClass
	switch {
	case missing && d.graph.Optional.Match(f.Class):
		return true
	case f.Provided && (f.Target == nil || d.isProvided(f.Target)):
		// What a container does within itself is not the user's to change.
		return !f.IsThrown() || !f.Differs && f.Certainty != model.Always
	case !d.isAheadOfTables(f):
		return false
	}
	_, ofPlatform := d.graph.Platform.Package(f.Class.Package())
	return missing && ofPlatform || f.Kind == link.MissingMember && f.OnPlatform
}

// isKeptClearOf reports whether nothing is known to lead to an API that the level lacks.
func isKeptClearOf(f *link.Fault, in *reach.Graph) bool {
	if f.Gap == link.NoGap {
		return false
	}
	o, _ := in.Reached(f)
	// D8 replaces many APIs of Java in class files, so only dex says what runs.
	return !o.IsThrown() || f.Source.DexVersion == 0 || f.Gap == link.Unlisted && o.Certainty == model.Possible
}

// APIName names the class or the member that Android lacks.
func (f *Failure) APIName() string {
	if f.Kind == link.MissingClass || f.Member.Name == 0 {
		return f.API.Binary()
	}
	return f.API.Binary() + "." + f.Member.Name.String()
}

// isAheadOfTables reports whether the failing class is compiled for a Java whose API no table has.
func (d *diagnosis) isAheadOfTables(f *Failure) bool {
	const releaseToMajor = 44
	if d.graph.StandIn == 0 || f.From == 0 {
		return false
	}
	class, err := d.graph.Define(f.From, d.survey.Found(f.Loader, f.From))
	return err == nil && int(class.Major)-releaseToMajor > d.graph.StandIn
}

func (d *diagnosis) isProvided(source *model.Source) bool {
	for _, l := range d.graph.AllLoaders() {
		if e := l.ElementOf(source); e != nil {
			return e.Provided
		}
	}
	return false
}
