package android

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// reportLate reports the classes of a patch that come too late.
func (p *part) reportLate(fix *patch) {
	if len(fix.late) == 0 {
		return
	}
	holder := fix.apks[slices.IndexFunc(fix.apks, func(k *apk) bool { return app{k}.defines(fix.late[0]) })]
	p.AddDefect(model.Defect{
		Loader: fix.loader, Kind: model.LatePatch, In: holder.files.Artifact, Count: len(fix.late), Classes: fix.late, Sources: holder.sources[:1],
	})
}

const (
	loadedBeforePatch = "the app has loaded its own before it installs the patch"
	fullRelease       = "leave these classes out of the patch, and ship the change in a full release"
)

func neverTakesEffect(k *apk, classes int, reason string) string {
	return fmt.Sprintf("the patch %s never takes effect for %s, because %s", k.title(), prose.Count(classes, "class"), reason)
}

func (p *part) inPatch(k *apk) bool {
	return slices.ContainsFunc(p.patches, func(fix *patch) bool { return slices.Contains(fix.apks, k) })
}

// describePatch words a contest that a patch takes part in, and reports whether it is one.
func (p *part) describePatch(f *model.Finding, winner, loser *apk) bool {
	switch {
	case p.inPatch(winner) == p.inPatch(loser):
		return false
	case p.inPatch(winner):
		// Replacing classes is what a patch is for.
		f.Notes, f.Fix = nil, nil
		restate(f, fmt.Sprintf("the patch %s takes effect for %s of %s", winner.title(), prose.Count(len(f.Classes), "class"), p.nameOf(f.Hidden[0])), model.Note)
		if fails(f) {
			advise(f, "build the patch from the released app, with its mapping applied, and keep what the unpatched classes use")
		}
	case winner == nil:
		restate(f, neverTakesEffect(loser, len(f.Classes), "the device has its own"), model.Warning)
		advise(f, "leave these classes out of the patch; no app can replace them")
	default:
		least := model.Warning
		if f.Difference == model.Identical {
			least = model.Note
		}
		f.Notes = nil
		restate(f, neverTakesEffect(loser, len(f.Classes), loadedBeforePatch), least)
		advise(f, fullRelease)
	}
	return true
}

func (p *part) nameOf(source string) string {
	if k := p.holders[source]; k != nil {
		return k.title()
	}
	return source
}
