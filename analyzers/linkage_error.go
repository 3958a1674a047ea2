package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var linkageError = NewRule(model.RuleDoc{
	ID:       "linkage-error",
	Summary:  "A reference that fails against the class that is loaded",
	Severity: model.Warning,
	Finds: "Code that was compiled against another version of a class, where no duplicate is to blame. Each\n" +
		"pair of the source that refers and the source referred to is one finding.",
	Runtime: "`NoSuchMethodError`, `NoSuchFieldError`, `IncompatibleClassChangeError`, `AbstractMethodError`,\n" +
		"`InstantiationError` or `IllegalAccessError` when the instruction runs, or `VerifyError` when the class is\n" +
		"first used. Between sibling loaders, `ClassCastException`.",
	Example: "HBase 1.1 calls `new Stopwatch()`, and Guava 18 has made that constructor package-private.",
	Fix:     "Use the version that the caller was compiled against, or upgrade the caller.",
	Limits: "It is an error only where a root leads to it and nothing catches it. Calls to Android APIs newer\n" +
		"than the device are left to Android Lint.",
}, findLinkageError, causes)

func findLinkageError(p *Pass) []model.Finding {
	return append(p.defectFindings("linkage-error"), p.groupFindings(diagnose.LinkageError, func(g group, f *model.Finding) {
		from, to := g.referrer(), p.platformNoun()
		if g.worst.Target != nil {
			to = g.worst.Target.ShortName()
		}
		f.Message = fmt.Sprintf("%s does not link against %s: %s", from, to, g.worst.Throws)
		advice := fmt.Sprintf("use the version of %s that %s was compiled against, or another version of %[2]s", to, from)
		switch kind := g.worst.Kind; {
		case kind == link.Constraint || kind == link.TwoIdentities:
			f.Message = fmt.Sprintf("%s meets another loader's copy of %s: %s", from, g.worst.Class.Binary(), g.worst.Throws)
			advice = "put the one copy of " + g.worst.Class.Binary() + " in a loader that both sides share"
		case kind == link.MalformedServiceFile:
			f.Message = fmt.Sprintf("%s cannot read the providers of %s that %s lists: %s", from, g.worst.Class.Binary(), to, g.worst.Throws)
			advice = "write one class name on each line of the service file in " + to + ", in UTF-8 without a byte order mark"
		case kind == link.MissingClass:
			f.Message = fmt.Sprintf("%s needs %s, which cannot be found: %s", from, g.worst.Class.Binary(), g.worst.Throws)
			advice = "add the library that has " + g.worst.Class.Binary() + ", or a version that still has it"
		case kind == link.SplitAccess:
			advice = fmt.Sprintf("put %s and %s in the same loader", from, to)
		case g.worst.OnPlatform:
			advice = fmt.Sprintf("use a version of %s that supports %s", from, to)
			if g.worst.Throws == "IllegalAccessError" && !p.onAndroid() {
				advice += ", or export the package with --add-exports"
			}
		case diagnose.Unit(g.worst.Source) == diagnose.Unit(g.worst.Target):
			f.Message = fmt.Sprintf("the classes of %s do not fit together: %s", from, g.worst.Throws)
			advice = "build " + from + " again, from versions of its libraries that fit together"
		}
		if len(g.failures) > 1 {
			f.Message += ", in " + prose.Count(len(g.failures), "place")
		}
		f.Fix = &model.Fix{Action: model.Other, Text: advice}
	})...)
}
