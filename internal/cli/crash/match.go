package crash

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// sameFault lists throwables that stand for one fault, on different releases or
// at different depths of a trace.
var sameFault = [][]string{
	{"NoClassDefFoundError", "ClassNotFoundException", "BootstrapMethodError"},
	{"NoSuchMethodError", "BootstrapMethodError"},
	{"IllegalAccessError", "BootstrapMethodError"},
	{"IncompatibleClassChangeError", "VerifyError"},
	{"IncompatibleClassChangeError", "AbstractMethodError"},
	{"IncompatibleClassChangeError", "IllegalAccessError"},
}

// fit is how well a predicted failure describes the crash: zero if it does not.
func (c *Crash) fit(f *model.Failure) int {
	if c.symptom == failedInitialiser {
		return count(c.interrupts(f))
	}
	related := func(group []string) bool { return slices.Contains(group, c.Throws) && slices.Contains(group, f.Throws) }
	if c.Throws != f.Throws && !slices.ContainsFunc(sameFault, related) {
		return 0
	}
	sameMember := c.Member != "" && (c.Member == f.Member || c.Member == nameOf(f.Member))
	if c.Member != "" && f.Member != "" && !sameMember {
		return 0
	}
	sameClass := c.names(f.Class)
	// A failure at load time is in a class that has no frame yet; its chain has the frame.
	here := f.From == c.other || f.From == classOf(c.At) || len(f.Chain) > 0 && prose.Frame(f.Chain[len(f.Chain)-1]) == c.At
	var fits bool
	switch {
	case c.Class != "" || c.pkg != "":
		// The runtime names the class that declares a member, and a failure the class that the code names.
		fits = sameClass || sameMember && c.symptom != missingMember && (here || f.From == c.Class)
	case c.At != "" || c.other != "":
		fits = here
	default:
		fits = sameMember || c.Member == "" && f.Throws == c.Throws && f.Reachable
	}
	if !fits {
		return 0
	}
	return 1 + count(sameClass, sameClass, sameMember, c.Throws == f.Throws, here, f.From+"."+nameOf(f.Method) == c.At)
}

// names reports whether the message blames the class.
func (c *Crash) names(class string) bool {
	// Where the other class is the one that refers, it is not at fault.
	eitherClass := c.symptom == incompatible || c.symptom == unimplemented || c.symptom == badCast || c.symptom == badProvider
	// Of a package whose signers differ, the runtime names whichever class it loads second.
	samePackage := c.symptom == badPackage && c.Class != "" && classOf(class) == classOf(c.Class)
	return class != "" && (class == c.Class || samePackage || eitherClass && class == c.other || c.pkg != "" && classOf(class) == c.pkg)
}

// interrupts reports whether the failure escapes from the initialiser of the crash's class.
func (c *Crash) interrupts(f *model.Failure) bool {
	initialiser := c.Class + ".<clinit>"
	return !f.Caught && (f.From+"."+nameOf(f.Method) == initialiser ||
		slices.ContainsFunc(f.Steps(0, f.ChainLength()), func(method string) bool { return prose.Frame(method) == initialiser }))
}

func count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// nameOf cuts the descriptor off a member.
func nameOf(member string) string {
	name, _ := r8map.SplitMember(member)
	return name
}

// classOf returns the class of a frame, or the package of a class.
func classOf(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }

// position is a failure of a finding.
type position struct{ finding, failure int }

// predictions returns the failures that describe the crash best.
func (c *Crash) predictions(findings []model.Finding) []position {
	var best []position
	bestFit := 1
	for i := range findings {
		for j := range findings[i].Failures {
			fit := c.fit(&findings[i].Failures[j])
			if fit > bestFit {
				best, bestFit = nil, fit
			}
			if fit == bestFit {
				best = append(best, position{i, j})
			}
		}
	}
	return best
}

// suspects reports whether the finding could cause the crash by a way that no
// instruction shows, such as reflection.
func (c *Crash) suspects(f *model.Finding, inTwoLoaders bool) bool {
	if !slices.ContainsFunc(f.Classes, c.names) {
		return false
	}
	acrossLoaders := f.Contest != nil && f.Rule != "duplicate-class"
	switch c.symptom {
	case twoIdentities:
		return acrossLoaders && inTwoLoaders
	case missingClass, rejectedFile, badPackage:
		return f.Rule != "linkage-error" && f.Rule != "duplicate-class"
	}
	return acrossLoaders && inTwoLoaders || f.Contest != nil && f.Difference == model.DifferentAPI
}
