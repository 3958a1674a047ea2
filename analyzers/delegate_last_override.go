package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

var delegateLastOverride = NewRule(model.RuleDoc{
	ID:       "delegate-last-override",
	Summary:  "A child's copy that overrides an ancestor's, so one name has two identities",
	Severity: model.Warning,
	Finds:    "A class that a loader takes from its own path although an ancestor has it too.",
	Runtime: "The two copies are different classes, even if their bytes are the same. An object that crosses over\n" +
		"throws `ClassCastException` (\"X cannot be cast to X\"). A method or field with the type in its descriptor\n" +
		"throws `LinkageError`: on the JVM when it is used or overridden, on Android only when it is overridden.",
	Example: "A Flink job bundles `kafka-clients`, and the connector in Flink's `lib` uses the copy there. Passing\n" +
		"an `OffsetResetStrategy` between them throws `LinkageError`.",
	Fix: "Share one copy: make the library `provided` or `compileOnly` in the child, or mark its packages\n" +
		"parent-first. If the child needs another version, keep its types out of the shared interface.",
	Limits: "Objects are followed through fields, parameters, results and containers, but not through every\n" +
		"path. A cast that may or may not get the other copy is a warning.",
}, findDelegateLastOverride, causes)

func findDelegateLastOverride(p *Pass) []model.Finding {
	return append(p.conflictFindings(diagnose.Overriding, func(c *diagnose.Case, f *model.Finding) wording {
		winner, loser := c.Conflict.Parties[0], c.Conflict.Parties[1]
		w := wording{
			headline: fmt.Sprintf("%s overrides %s that the loader %s takes from %s", winner, classCount(c), loser.Loader.Name, loser),
			why:      "the loader " + c.Loader + " looks at its own path first",
			advice:   fmt.Sprintf("make the shared classes compile-only in %s, or relocate its copies", winner),
		}
		if betweenAPKs(c) {
			w.advice, w.notes = p.adviseOnOverride(c, f)
		}
		return w
	}), p.defectFindings("delegate-last-override")...)
}
