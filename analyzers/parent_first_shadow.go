package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

var parentFirstShadow = NewRule(model.RuleDoc{
	ID:       "parent-first-shadow",
	Summary:  "A child's copy that is never used, as an ancestor's wins",
	Severity: model.Warning,
	Finds:    "A class on a loader's path that the loader takes from its parent or a shared library instead.",
	Runtime: "The child's copy never runs, so an upgrade or a hot-fix there does nothing. The child's code links\n" +
		"against the ancestor's version, and fails where that lacks a member.",
	Example: "A plugin ships the whole of `slf4j-api`, and the host has a copy that R8 has shrunk. The plugin gets\n" +
		"the host's, and `Logger.debug` is gone.",
	Fix: "Compile the child against the ancestor's version and leave the library out. If the child needs its\n" +
		"own, relocate it, or upgrade the ancestor's.",
	Limits: "A container that is not installed has no version to compare: give `--container-home`.",
}, findParentFirstShadow, causes)

func findParentFirstShadow(p *Pass) []model.Finding {
	return append(p.conflictFindings(diagnose.Shadowed, func(c *diagnose.Case, f *model.Finding) wording {
		winner, loser := c.Conflict.Parties[0], c.Conflict.Parties[1]
		w := wording{
			headline: fmt.Sprintf("%s in the loader %s hides %s of %s", winner, winner.Loader.Name, classCount(c), loser),
			why:      fmt.Sprintf("the loader %s asks %s first", c.Loader, winner.Loader.Name),
			advice:   fmt.Sprintf("use one version in both loaders, or relocate the classes in %s", loser),
		}
		if betweenAPKs(c) {
			w.advice, w.notes = p.adviseOnReplaced(c, f)
		}
		return w
	}), p.defectFindings("parent-first-shadow")...)
}

func wordLatePatch(d model.Defect) defectText {
	return defectText{subject: "late patch", message: neverTakesEffect(d.In, d.Count, loadedBeforePatch), fix: fullRelease}
}
