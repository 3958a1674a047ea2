package analyzers

import (
	"fmt"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var missingAPI = NewRule(model.RuleDoc{
	ID:       diagnose.MissingAPI,
	Summary:  "A class or member of the platform that a supported Android level lacks",
	Severity: model.Warning,
	Finds: "Uses of the platform, in the app or its libraries, that a component leads to on a level which lacks\n" +
		"them. Tests of `SDK_INT`, handlers, and callbacks that only later levels make all count as guards.",
	Runtime: "`NoSuchMethodError`, `NoSuchFieldError` or `NoClassDefFoundError` when the instruction runs.",
	Example: "A library that was compiled with JDK 21 calls `List.removeLast`, which Android has from API 35 on.",
	Fix:     "Test `SDK_INT` first, raise minSdk, turn on core library desugaring, or use another version of the library.",
	Limits: "Behind a flag, a null test or an instance test that may stand for the level, or by a chain that needs a\n" +
		"guess, it is a warning; all those of an APK are one finding. Guarded and unreached uses are not listed.",
}, findMissingAPI, causes)

func findMissingAPI(p *Pass) []model.Finding {
	return p.mismatchFindings(diagnose.MissingAPI, func(c *diagnose.Case, f *model.Finding) {
		worst := c.Worst
		api, lack := worst.APIName(), "no known Android level has"
		if worst.Gap == link.Later {
			lack = fmt.Sprintf("Android lacks below API %d", worst.Since)
		} else if worst.Gap == link.Unpacked {
			lack = "core library desugaring has not packed"
		}
		from := p.Graph.ClassTitle(worst.From, worst.Source)
		if c.Subject == diagnose.UnsureAPIs {
			f.Message = fmt.Sprintf("%s may use %s, which %s", from, api, lack)
			if len(f.Failures) > 1 {
				f.Message += ", as may " + prose.Count(len(f.Failures)-1, "other place") + " with such APIs"
			}
			f.Fix = advice("follow each chain; where nothing tests the level, " + cureOfGap(worst))
			return
		}
		f.Message = fmt.Sprintf("%s uses %s, which %s: %s", from, api, lack, worst.Throws)
		f.Fix = advice(cureOfGap(worst))
	})
}

func cureOfGap(f *diagnose.Failure) string {
	if f.Gap == link.Unpacked {
		return "turn on core library desugaring (isCoreLibraryDesugaringEnabled) in the module that builds the APK"
	}
	if f.Gap != link.Later {
		return "remove that use, or take a version of its library that is built for Android"
	}
	text := fmt.Sprintf("test Build.VERSION.SDK_INT >= %d first, or raise minSdk to %[1]d", f.Since)
	switch {
	case !strings.HasPrefix(f.API.String(), "java/"):
	case f.Kind == link.MissingClass:
		text += ", or turn on core library desugaring (isCoreLibraryDesugaringEnabled) if it covers the class"
	default:
		text += ", or take a version of the caller that was compiled for an older Java"
	}
	return text
}
