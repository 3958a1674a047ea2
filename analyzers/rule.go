// Package analyzers holds cldoctor's rules and runs them.
//
// A rule is an [analysis.Analyzer] whose result is a list of findings, and shared
// work is an analyzer that rules require. They read a loader graph and no Go code,
// so they run under [Check] only, not under go vet or gopls.
package analyzers

import (
	"errors"
	"reflect"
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

// Pass is what a rule gets. On Android a rule runs once for each API level.
type Pass struct {
	*analysis.Pass
	Deployable *model.Deployable
	Graph      *model.Graph
}

// Graph is the input of every analyzer. Its result is the *model.Graph to check,
// for shared work of your own.
var Graph = input[*model.Graph]("graph", "the loader graph")

// scope is the input of the built-in analyzers.
var scope = input[*level]("scope", "the deployable, the level and the settings")

func input[T any](name, doc string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, ResultType: reflect.TypeFor[T](),
		Run: func(*analysis.Pass) (any, error) { return nil, errors.New("only analyzers.Check can supply " + doc) },
	}
}

// NewRule makes a rule. Pass.ResultOf has the results of the analyzers that it requires.
//
// A finding needs a Message, and should have a Loader and Sources. Check fills in
// its Rule, Deployable and Fingerprint, and the doc's Severity if it has none.
func NewRule(doc model.RuleDoc, run func(*Pass) []model.Finding, requires ...*analysis.Analyzer) *Rule {
	identifier := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, doc.ID)
	return &Rule{doc, &analysis.Analyzer{
		Name: "rule_" + identifier, Doc: doc.ID + ": " + doc.Summary,
		Requires:   append([]*analysis.Analyzer{Graph, scope}, requires...),
		ResultType: reflect.TypeFor[[]model.Finding](),
		Run: func(pass *analysis.Pass) (any, error) {
			l := levelOf(pass)
			return run(&Pass{pass, l.deployable, l.graph}), nil
		},
	}}
}

// All returns the built-in rules.
func All() []*Rule {
	return []*Rule{
		shadowedCoreClass, duplicateClass, parentFirstShadow, delegateLastOverride, prohibitedPackage,
		splitPackage, unloadableCode, classVersion, linkageError, missingClass, duplicateResource,
	}
}
