package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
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
	return append(p.conflictFindings(diagnose.TooNew, func(c *diagnose.Case, f *model.Finding) wording {
		source := c.Conflict.Title(c.Conflict.Parties[0])
		f.RestsOnGuess = p.releaseGuessed()
		return wording{
			headline: fmt.Sprintf("%s rejects %s of %s (%s)", p.platformNoun(), classCount(c), source, c.Conflict.Reason),
			advice:   "use a build of " + source + " for " + p.platformNoun() + ", or run on a newer Java",
		}
	}), p.defectFindings(diagnose.ClassVersion)...)
}

func wordTooNewForDevice(d model.Defect) defectText {
	if d.Kind == model.DexTooNew {
		return defectText{
			subject: "dex version", fix: fmt.Sprintf("dex it again with the app's own --min-api, or raise minSdk to %d", d.Level),
			message: fmt.Sprintf("%s has dex version %03d, which Android cannot open below API %d", d.Sources[0].ShortName(), d.Sources[0].DexVersion, d.Level),
		}
	}
	return defectText{
		subject: "loader kind " + d.Loader.Kind.Name,
		message: fmt.Sprintf("the loader %s is of the kind %s, which Android lacks below API %d", d.Loader.Name, d.Loader.Kind.Name, d.Level),
		fix:     fmt.Sprintf("raise minSdk to %d, or check Build.VERSION.SDK_INT and use another loader below it", d.Level),
	}
}
