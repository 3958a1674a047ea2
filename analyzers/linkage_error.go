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
	Limits:  "It is an error only where a root leads to it and nothing catches it.",
}, findLinkageError, causes)

func findLinkageError(p *Pass) []model.Finding {
	return append(p.defectFindings("linkage-error"), p.mismatchFindings(diagnose.LinkageError, func(c *diagnose.Case, f *model.Finding) {
		from, to, class := referrer(c), p.platformNoun(), p.Graph.ClassTitle(c.Worst.Class, c.Worst.Source)
		if c.Worst.Target != nil {
			to = c.Worst.Target.Title()
		}
		f.Message = fmt.Sprintf("%s does not link against %s: %s", from, to, c.Worst.Throws)
		text := fmt.Sprintf("use the version of %s that %s was compiled against, or another version of %[2]s", to, from)
		switch kind := c.Worst.Kind; {
		case kind == link.Constraint || kind == link.TwoIdentities:
			f.Message = fmt.Sprintf("%s meets another loader's copy of %s: %s", from, class, c.Worst.Throws)
			text = "put the one copy of " + class + " in a loader that both sides share"
		case kind == link.MalformedServiceFile:
			f.Message = fmt.Sprintf("%s cannot read the providers of %s that %s lists: %s", from, class, to, c.Worst.Throws)
			text = "write one class name on each line of the service file in " + to + ", in UTF-8 without a byte order mark"
		case kind == link.MissingClass:
			f.Message = fmt.Sprintf("%s needs %s, which cannot be found: %s", from, class, c.Worst.Throws)
			text = "add the library that has " + class + ", or a version that still has it"
		case kind == link.SplitAccess:
			text = fmt.Sprintf("put %s and %s in the same loader", from, to)
		case c.Worst.OnPlatform:
			text = fmt.Sprintf("use a version of %s that supports %s", from, to)
			if c.Worst.Throws == "IllegalAccessError" && !p.onAndroid() {
				text += ", or export the package with --add-exports"
			}
		case diagnose.Unit(c.Worst.Source) == diagnose.Unit(c.Worst.Target):
			f.Message = fmt.Sprintf("the classes of %s do not fit together: %s", from, c.Worst.Throws)
			text = "build " + from + " again, from versions of its libraries that fit together"
		}
		if better := p.adviseOnLinkage(c.Worst); better != "" {
			text = better
		}
		if len(c.Failures) > 1 {
			f.Message += ", in " + prose.Count(len(c.Failures), "place")
		}
		f.Fix = advice(text)
	})...)
}
