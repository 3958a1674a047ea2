package analyzers

import (
	"cmp"
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var missingClass = NewRule(model.RuleDoc{
	ID:       "missing-class",
	Summary:  "A class that code, a manifest or a service file names and its loader cannot see",
	Severity: model.Note,
	Finds: "References to classes that the loader does not find, grouped by the source that refers and the\n" +
		"packages referred to.",
	Runtime: "`NoClassDefFoundError` when the instruction runs. A missing supertype or catch type fails the whole\n" +
		"class. A missing provider throws `ServiceConfigurationError`.",
	Example: "The application calls a library that is declared `provided`, and nothing provides it.",
	Fix:     "Add the library to the loader of the caller, or to one that it can see.",
	Limits: "All that a library was built to do without is one note, unless every run needs it. What it requires\n" +
		"is known from its POM and its manifest.",
}, findMissingClass, causes)

func findMissingClass(p *Pass) []model.Finding {
	return append(p.defectFindings("missing-class"), p.mismatchFindings(diagnose.MissingClass, func(c *diagnose.Case, f *model.Finding) {
		class := p.Graph.ClassTitle(c.Worst.Class, c.Worst.Source)
		missing := class
		if len(c.Classes) > 1 {
			missing += " and " + prose.Count(len(c.Classes)-1, "other class")
		}
		f.Message = fmt.Sprintf("%s refers to %s, which cannot be found", referrer(c), missing)
		if c.Worst.From == 0 {
			f.Message = fmt.Sprintf("%s names %s, which cannot be found", c.Worst.NamedBy, missing)
		}
		text := "add the library that has " + class + ", or a version that still has it"
		if holder, hidden := c.Unseen(); hidden {
			f.Notes = append(f.Notes, fmt.Sprintf("%s has it, but the loader %s cannot see the loader %s", holder, f.Loader, holder.Loader.Name))
			text = fmt.Sprintf("put %s where the loader %s can see it", holder, f.Loader)
		} else if c.IsOptional() {
			text = "nothing, unless you use a feature that needs " + prose.Some(c.Families(), 3)
		}
		if p.onAndroid() {
			better, notes := p.adviseOnMissing(c.Worst)
			text, f.Notes = cmp.Or(better, text), append(f.Notes, notes...)
		}
		f.Fix = advice(text)
	})...)
}

func wordMissingModule(d model.Defect) defectText {
	return defectText{
		subject: "module " + d.Expected, fix: "add the jar of " + d.Expected + " to the module path",
		message: fmt.Sprintf("the JVM does not start, because %s requires the module %s, which is not on the module path", d.Sources[0].Name, d.Expected),
	}
}
