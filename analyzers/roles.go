package analyzers

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

const (
	loadedBeforePatch = "the app has loaded its own before it installs the patch"
	fullRelease       = "leave these classes out of the patch, and ship the change in a full release"
)

// wordRole words a conflict of patches or namesakes, which reads the same under every rule.
func wordRole(c *diagnose.Case, f *model.Finding, why string) wording {
	winner, loser, w := c.Conflict.Parties[0], c.Conflict.Parties[1], wording{why: why}
	switch {
	case c.Conflict.Role == diagnose.Namesakes:
		return wordNamesakes(c, f.Classes, why)
	case c.Conflict.Role == diagnose.Patching:
		w.headline = fmt.Sprintf("the patch %s takes effect for %s of %s", winner.APK().Title(), classCount(c), loser)
		if fails(c) {
			w.advice = "build the patch from the released app, with its mapping applied, and keep what the unpatched classes use"
		}
	case winner.APK() == nil:
		w.headline = neverTakesEffect(loser.APK().Artifact, len(c.Classes), "the device has its own")
		w.advice = "leave these classes out of the patch; no app can replace them"
	default:
		w.headline, w.advice = neverTakesEffect(loser.APK().Artifact, len(c.Classes), loadedBeforePatch), fullRelease
	}
	return w
}

func neverTakesEffect(patch *model.Artifact, classes int, reason string) string {
	return fmt.Sprintf("the patch %s never takes effect for %s, because %s", patch.Title(), prose.Count(classes, "class"), reason)
}

func wordNamesakes(c *diagnose.Case, names []string, why string) wording {
	winner, loser := c.Conflict.Parties[0].APK(), c.Conflict.Parties[1].APK()
	note := "this goes by the look of the names; give each input its --mapping to be sure"
	if winner.Mapping != nil && loser.Mapping != nil {
		note = fmt.Sprintf("%s is %s in %s and %s in %s", names[0], winner.Mapping.Original(names[0]), winner.Title(), loser.Mapping.Original(names[0]), loser.Title())
	}
	plugin, own := loser, "a.package.of.its.own"
	if c.Conflict.Sort == diagnose.Overriding {
		plugin = winner
	}
	if plugin.Package != "" {
		own = plugin.Package + ".internal"
	}
	return wording{
		headline: fmt.Sprintf("%s and %s were shrunk separately, and unrelated classes share %s, such as %s",
			winner.Title(), loser.Title(), prose.Count(len(names), "name"), names[0]),
		why: why, notes: []string{note}, advice: fmt.Sprintf("add -repackageclasses %s to the R8 rules of %s", own, plugin.Title()),
	}
}
