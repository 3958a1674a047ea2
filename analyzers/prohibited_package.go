package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

var prohibitedPackage = NewRule(model.RuleDoc{
	ID:       "prohibited-package",
	Summary:  "A java.* class that the JVM refuses to define",
	Severity: model.Warning,
	Finds:    "A class in `java.*` that a loader would take from its own path.",
	Runtime:  "Loading it throws `SecurityException: Prohibited package name`. Android has no such check.",
	Example:  "A jar of Android's API stubs, with its `java.*` classes, is on the path of a child-first loader.",
	Fix:      "Move the classes to another package, or use the jar for compiling only.",
	Limits:   "A copy that the JDK hides is never defined, so `shadowed-core-class` or `split-package` reports it.",
}, findProhibitedPackage, causes)

func findProhibitedPackage(p *Pass) []model.Finding {
	return append(p.defectFindings("prohibited-package"), p.conflictFindings(diagnose.Prohibited, func(c *diagnose.Case, _ *model.Finding) wording {
		return wording{
			headline: fmt.Sprintf("%s has %s in java.*, which the JVM refuses to define", c.Conflict.Parties[0], classCount(c)),
			advice:   "move them to another package, or use " + c.Conflict.Parties[0].String() + " for compiling only",
		}
	})...)
}

func wordProhibitedModule(d model.Defect) defectText {
	return defectText{
		subject: "module", fix: "move the classes out of java.*, or take the jar off the module path",
		message: fmt.Sprintf("the JVM does not start, because the module %s has %s", moduleTitles(d)[0], somePackages(d.Packages)),
	}
}
