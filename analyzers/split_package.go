package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var splitPackage = NewRule(model.RuleDoc{
	ID:       "split-package",
	Summary:  "A package that a module owns, that two modules share, or that is sealed or signed differently",
	Severity: model.Warning,
	Finds: "Classes on the class path in a package of a module, modules that share a package, and jars that\n" +
		"share a package which one seals or which they sign differently.",
	Runtime: "From JDK 9 on, the class path is not searched for a module's package: `NoClassDefFoundError`. Two modules\n" +
		"with one package stop the launch with `ResolutionException`. A broken seal or other signers throw\n" +
		"`SecurityException` when the second class loads.",
	Example: "`jsr305` and `annotations-api` both have `javax.annotation`, and cannot be on one module path.",
	Fix: "Keep each package in one jar. Remove a jar that the JDK has replaced, relocate the classes, or take\n" +
		"all jars of a signed library from one release.",
	Limits: "JDK 8 also enforces a seal between a loader and its parent; that is not checked.",
}, findSplitPackage, causes)

func findSplitPackage(p *Pass) []model.Finding {
	owned := p.conflictFindings(diagnose.ModuleOwned, func(c *diagnose.Case, f *model.Finding) wording {
		module := c.Subject
		f.RestsOnGuess = p.releaseGuessed() && c.Conflict.Parties[0].Source == nil
		if pkg, ofPlatform := p.Graph.Platform.Package(c.Classes[0].Package()); ofPlatform {
			module = pkg.Module
		}
		return wording{
			headline: fmt.Sprintf("%s of %s cannot be loaded, as the module %s owns %s",
				classCount(c), c.Conflict.Parties[1], module, c.Classes[0].Package().Binary()),
			why:    "the class path is not searched for a module's packages",
			advice: "leave these classes out, or relocate them to another package",
		}
	})
	protected := p.mismatchFindings(diagnose.SplitPackage, func(c *diagnose.Case, f *model.Finding) {
		f.Message = fmt.Sprintf("%s and %s cannot share a package, because %s", referrer(c), c.Worst.Target.Title(), c.Worst.Fault.Reason)
		f.Fix = advice("take the whole package from one jar, or from jars of one release and one signer")
	})
	return slices.Concat(p.defectFindings("split-package"), owned, protected)
}

func wordSplitModules(d model.Defect) defectText {
	titles, text := moduleTitles(d), defectText{subject: "modules", fix: "leave only one of them on the module path, or put them all on the class path"}
	if d.Found != "" {
		titles, text = append(titles, d.Found+" (the JDK)"), defectText{subject: d.Found, fix: "use the JDK's classes and take these off the module path"}
	}
	last := len(titles) - 1
	text.message = fmt.Sprintf("the JVM does not start, because the modules %s and %s share %s", strings.Join(titles[:last], ", "), titles[last], somePackages(d.Packages))
	return text
}

func moduleTitles(d model.Defect) (titles []string) {
	for i, module := range d.Modules {
		titles = append(titles, module+" ("+d.Sources[i].ShortName()+")")
	}
	return titles
}

func somePackages(packages []model.Name) string {
	text := "the package " + packages[0].Binary()
	if len(packages) > 1 {
		text += " and " + prose.Count(len(packages)-1, "other")
	}
	return text
}
