// Package analyzers holds cldoctor's rules and runs them.
//
// A rule is an [analysis.Analyzer] whose result is a list of findings, and shared work
// is an analyzer that rules require: [Links], [Conflicts], [Reachability] or one of
// your own. They read a loader graph and no Go code, so they run under [Check] only,
// not under go vet or gopls.
package analyzers

import (
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/model"
)

// Rule is an analyzer with its description.
type Rule struct {
	Doc      model.RuleDoc
	Analyzer *analysis.Analyzer
}

// Pass is what a rule gets, once for each deployable.
type Pass struct {
	*analysis.Pass
	Deployable *model.Deployable
	// Graph is that of the highest level. The Deployable has the others.
	Graph *model.Graph

	settings Settings
}

// NewRule makes a rule. Pass.ResultOf has the results of the analyzers that it requires.
//
// A finding needs a Message, and should have a Loader and Sources. Check fills in
// its Rule, Deployable and Fingerprint, and if it has none the doc's Severity and all APILevels.
func NewRule(doc model.RuleDoc, run func(*Pass) []model.Finding, requires ...*analysis.Analyzer) *Rule {
	identifier := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, doc.ID)
	return &Rule{doc, newAnalyzer("rule_"+identifier, doc.ID+": "+doc.Summary, func(pass *analysis.Pass, in *input) []model.Finding {
		return run(&Pass{pass, in.deployable, in.deployable.Newest(), in.Settings})
	}, append([]*analysis.Analyzer{Graph}, requires...)...)}
}

// All returns the built-in rules.
func All() []*Rule {
	return []*Rule{
		shadowedCoreClass, duplicateClass, parentFirstShadow, delegateLastOverride, prohibitedPackage,
		splitPackage, unloadableCode, classVersion, linkageError, missingClass, missingAPI, reflectionTarget, nativeLibrary, duplicateResource,
		providerConflict, lostResource, mixedVersions,
	}
}
