package analyzers

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/format/dex"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var classVersion = NewRule(model.RuleDoc{
	ID:       "class-version",
	Summary:  "A class or dex version that the platform rejects, or a loader kind that a device lacks",
	Severity: model.Error,
	Finds: "Class files for a newer Java or with preview features, dex files too new for a device level, and a\n" +
		"loader such as `DelegateLastClassLoader` on a level that lacks it.",
	Runtime: "The JVM throws `UnsupportedClassVersionError`. Android cannot open the dex file, so none of its\n" +
		"classes exists.",
	Example: "A library is compiled for Java 21, and the service runs on 17.",
	Fix:     "Use a build of the library for your platform, or raise the release or minSdk.",
	Limits:  "If you name no release, the oldest that runs your own classes is assumed, so name yours with `--release`.",
}, findClassVersion, causes)

func findClassVersion(p *Pass) []model.Finding {
	classFiles := p.guessed(p.conflictFindings(diagnose.TooNew, func(c *diagnose.Conflict) wording {
		return wording{
			headline: fmt.Sprintf("%s rejects %s of %s (%s)", p.platformNoun(), prose.Count(len(c.Classes), "class"), c.Parties[0], c.Reason),
			advice:   "use a build of " + c.Parties[0].String() + " for " + p.platformNoun() + ", or run on a newer Java",
		}
	}))
	return slices.Concat(classFiles, tooNewDexFiles(p), p.defectFindings("class-version"))
}

func tooNewDexFiles(p *Pass) (findings []model.Finding) {
	for _, l := range p.Graph.Loaders {
		reported := map[string]int{}
		for _, e := range l.Path {
			version, unit := e.Source.DexVersion, diagnose.Unit(e.Source)
			if version == 0 || e.Provided || dex.FirstLevel(version) <= p.Graph.Platform.Level() {
				continue
			}
			if at, known := reported[unit]; known {
				findings[at].Sources = append(findings[at].Sources, e.Source.Name)
				continue
			}
			reported[unit] = len(findings)
			first := dex.FirstLevel(version)
			findings = append(findings, model.Finding{
				Severity: model.Error, Loader: l.Name, Subject: "dex version", Sources: []string{e.Source.Name},
				Message: fmt.Sprintf("%s has dex version %03d, which Android cannot open below API %d", e.Source.ShortName(), version, first),
				Fix:     &model.Fix{Action: model.Other, Text: fmt.Sprintf("dex it again with the app's own --min-api, or raise minSdk to %d", first)},
			})
		}
	}
	return findings
}

func wordLoaderTooNew(d model.Defect) defectText {
	return defectText{
		subject: "loader kind " + d.Loader.Kind.Name,
		message: fmt.Sprintf("the loader %s is of the kind %s, which Android lacks below API %d", d.Loader.Name, d.Loader.Kind.Name, d.Level),
		fix:     fmt.Sprintf("raise minSdk to %d, or check Build.VERSION.SDK_INT and use another loader below it", d.Level),
	}
}
