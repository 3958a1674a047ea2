package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

var shadowedCoreClass = NewRule(model.RuleDoc{
	ID:       "shadowed-core-class",
	Summary:  "A shipped class that the JDK or the device also defines",
	Severity: model.Warning,
	Finds:    "A class in a jar or dex file whose name the platform has too, whichever copy wins.",
	Runtime: "Most loaders ask the platform first, so the shipped copy never runs. A call to a member that\n" +
		"only the shipped copy has throws `NoSuchMethodError` or `NoSuchFieldError`. A child-first loader takes\n" +
		"the shipped copy, and then cannot exchange such objects with the platform.",
	Example: "An app ships commons-codec 1.18. Android 8.1 and older have version 1.3 on the boot class path,\n" +
		"so `Base32` fails on `BinaryCodec.isEmpty`.",
	Fix: "Remove the library and use the platform's API. If you need the library's own version, relocate it\n" +
		"to another package: shipping a newer one cannot help.",
	Limits: "R8's API stubs are not reported. Where a table does not know a class's members, the copies are\n" +
		"not compared.",
}, findShadowedCoreClass, causes)

func findShadowedCoreClass(p *Pass) []model.Finding {
	return p.conflictFindings(diagnose.Core, func(c *diagnose.Case, f *model.Finding) wording {
		winner, loser, count := c.Conflict.Parties[0], c.Conflict.Parties[1], classCount(c)
		if f.RestsOnGuess = p.releaseGuessed(); c.Subject != "" {
			count += " in " + c.Subject
		}
		hider := p.platformNoun()
		w := wording{why: "the platform is asked first", advice: "use the platform's classes and leave these out, or relocate them to another package"}
		switch {
		case winner.Source == nil:
		case winner.Source.OfDevice:
			hider, w.why = "Android's library "+winner.Source.Library, "a library of the device comes before the app"
		case winner.Loader == p.Graph.Boot && p.onAndroid():
			hider = winner.String() + " on the boot class path"
		case winner.Loader == c.Conflict.Loader:
			return wording{
				headline: fmt.Sprintf("%s replaces %s of %s", winner, count, p.platformNoun()),
				why:      "the loader " + c.Loader + " looks at its own path first",
				advice:   "leave these classes out of " + winner.String() + ", or relocate them",
			}
		}
		if w.headline = fmt.Sprintf("%s hides %s of %s", hider, count, loser); p.onAndroid() {
			w.advice, w.notes = p.adviseOnDeviceCopy(c, f)
		}
		return w
	})
}
