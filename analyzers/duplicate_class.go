package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var duplicateClass = NewRule(model.RuleDoc{
	ID:       "duplicate-class",
	Summary:  "One class name defined twice within a loader",
	Severity: model.Warning,
	Finds: "Sources on one loader's path that have the same classes. Each set of sources is one finding.\n" +
		"Identical copies are a note.",
	Runtime: "The first copy is loaded and the rest are never read. Code that was compiled against a hidden copy\n" +
		"can throw `NoSuchMethodError` or another `LinkageError`. In `dir/*` and `WEB-INF/lib` the file system\n" +
		"decides which is first. An Android build stops at any duplicate.",
	Example: "`mockito-all` holds Hamcrest 1.1. In front of `hamcrest-core` 1.3 it makes a failing `assertThat`\n" +
		"throw `NoSuchMethodError`.",
	Fix: "Keep one copy. The finding names a removal or an order that was tried on the model, or says what\n" +
		"each would break.",
	Limits: "A removal that reflection or a reader of resources might notice is not marked as checked. Where the order is undefined,\n" +
		"each jar is tried in front; combinations of several are not.",
}, findDuplicateClass, causes)

func findDuplicateClass(p *Pass) []model.Finding {
	return append(p.conflictFindings(diagnose.Duplicate, func(c *diagnose.Case, f *model.Finding) wording {
		winner, count := c.Conflict.Parties[0], classCount(c)
		w := wording{
			headline: fmt.Sprintf("%s hides %s of %s", c.Conflict.Title(winner), count, listParties(c.Conflict, 1)),
			why:      "first on the class path",
			advice:   "keep one copy: align the versions, exclude a library, or relocate the classes in the jar that embeds them",
		}
		switch {
		case winner.Loader != c.Conflict.Loader:
			w.headline = fmt.Sprintf("%s share %s, which %s hides in all of them", listParties(c.Conflict, 1), count, p.platformNoun())
			w.why = "the platform is asked first"
		case p.Graph.ToDex:
			w.headline = fmt.Sprintf("%s share %s, so the Android build fails", listParties(c.Conflict, 0), count)
		case c.Conflict.Undefined:
			w.headline = fmt.Sprintf("%s share %s, in no defined order", listParties(c.Conflict, 0), count)
			w.why = "the file system decides"
		case c.Conflict.Loader.ElementOf(winner.Source).Module != "":
			w.why = "its module owns the package"
		case betweenAPKs(c) && winner.APK().IsTest && winner.APK() != c.Conflict.Parties[1].APK():
			w.why = "a test APK comes before its app"
		case p.onAndroid():
			w.why = "first on the dex path"
		}
		if betweenAPKs(c) {
			w.advice = p.adviseOnDuplicate(c, f)
		}
		return w
	}), p.defectFindings("duplicate-class")...)
}

func listParties(c *diagnose.Conflict, from int) string {
	parties := c.Parties[from:]
	switch len(parties) {
	case 1:
		return c.Title(parties[0])
	case 2:
		return c.Title(parties[0]) + " and " + c.Title(parties[1])
	}
	return c.Title(parties[0]) + " and " + prose.Count(len(parties)-1, "other source")
}

func wordModuleTwice(d model.Defect) defectText {
	return defectText{
		subject: "module name", fix: "remove one of them",
		message: fmt.Sprintf("the JVM does not start, because %s and %s are both the module %s", d.Sources[0].Name, d.Sources[1].Name, d.Modules[0]),
	}
}
