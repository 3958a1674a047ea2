package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

var unloadableCode = NewRule(model.RuleDoc{
	ID:       "unloadable-code",
	Summary:  "Code that the runtime never reads, or cannot define",
	Severity: model.Warning,
	Finds: "Dex files behind a gap in the numbering, class files on a dex path, an intact archive that the loader\n" +
		"skips, and class files that are damaged, altered after signing, or filed under the wrong name.",
	Runtime: "The classes count as missing or fail to load: `NoClassDefFoundError`, `ClassFormatError` or\n" +
		"`SecurityException` where they are first needed.",
	Example: "An APK has `classes.dex` and `classes3.dex`. Android stops at the missing `classes2.dex`.",
	Fix:     "Pack the archive again as the finding says.",
	Limits:  "It is a warning until reachable code needs one of the classes. Dex files under `assets/` are a note.",
}, findUnloadableCode, causes)

func findUnloadableCode(p *Pass) []model.Finding {
	return append(p.defectFindings("unloadable-code"), p.conflictFindings(diagnose.Malformed, func(c *diagnose.Case, _ *model.Finding) wording {
		source := c.Conflict.Title(c.Conflict.Parties[0])
		return wording{
			headline: fmt.Sprintf("%s of %s cannot be loaded (%s)", classCount(c), source, c.Conflict.Reason),
			advice:   "build " + source + " again, with each class under its own name and with no stale signature",
		}
	})...)
}
