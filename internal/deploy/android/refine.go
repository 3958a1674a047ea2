package android

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/model"
)

// refiner rewrites the findings of one deployable in the terms of an Android build.
type refiner struct {
	*part
	deployable *model.Deployable
	origins    *origins
}

func (b *builder) refine(p *part, d *model.Deployable) func([]model.Finding) []model.Finding {
	return func(findings []model.Finding) []model.Finding {
		r := refiner{p, d, &origins{b.buildInputs, b.Config.List("android-usual-origins"), map[*archive.Archive][]model.Coordinates{}}}
		var refined []model.Finding
		for _, f := range findings {
			if clash, found := r.takeNamesakes(&f); found {
				if refined = append(refined, clash); len(f.Classes) == 0 {
					continue
				}
			}
			refined = append(refined, r.refine(f))
		}
		return refined
	}
}

func (r refiner) refine(f model.Finding) model.Finding {
	// Advice looks classes up by the names that they have in the dex files.
	asShipped := f
	r.nameAPKs(&f)
	r.rename(&f)
	switch winner, loser := r.rivals(&f); {
	case r.describePatch(&f, winner, loser):
	case f.Rule == missingClass:
		r.adviseOnMissing(&f, &asShipped)
	case f.Rule == linkageError:
		r.adviseOnLinkage(&f)
	case f.Contest == nil:
	case f.Rule == shadowedCoreClass:
		r.adviseOnDeviceCopy(&f, &asShipped)
	case r.toDex && f.Fix != nil && f.Fix.Action == model.Remove:
		fix := *f.Fix
		fix.Text, f.Fix = strings.Replace(fix.Text, "remove ", "exclude ", 1), &fix
	case winner == nil || loser == nil:
	case f.Rule == duplicateClass:
		r.adviseOnDuplicate(&f, winner, loser)
	case f.Rule == parentFirstShadow:
		r.adviseOnReplaced(&f, winner, loser)
	case f.Rule == delegateLastOverride:
		r.adviseOnOverride(&f, winner)
	}
	return f
}

// rivals returns the APKs of a contest's winner and first loser; nil for any other source.
func (p *part) rivals(f *model.Finding) (winner, loser *apk) {
	if f.Contest == nil || f.Winner == nil || len(f.Hidden) == 0 {
		return nil, nil
	}
	return p.holders[*f.Winner], p.holders[f.Hidden[0]]
}

// title is an APK's name for a sentence.
func (k *apk) title() string { return k.files.Title() }

// nameAPKs words a finding with APKs instead of their dex files, which it
// usually spans and which no build controls.
func (p *part) nameAPKs(f *model.Finding) {
	if winner, loser := p.rivals(f); winner != nil && winner == loser || f.Rule == unloadableCode || f.Rule == classVersion {
		return
	}
	var pairs []string
	for _, k := range p.apks {
		for _, s := range k.sources {
			if s.Name != k.name {
				pairs = append(pairs, s.ShortName(), k.title())
			}
		}
	}
	reword(f, strings.NewReplacer(pairs...).Replace)
}

// reword changes a finding's prose, and leaves alone what it shares with other findings.
func reword(f *model.Finding, change func(string) string) {
	f.Message, f.Notes, f.Failures = change(f.Message), slices.Clone(f.Notes), slices.Clone(f.Failures)
	for i, note := range f.Notes {
		f.Notes[i] = change(note)
	}
	for i := range f.Failures {
		f.Failures[i].Reason = change(f.Failures[i].Reason)
	}
	if f.Fix != nil {
		fix := *f.Fix
		fix.Text, f.Fix = change(fix.Text), &fix
	}
}

// worstFailure is zero for a finding that has none.
func worstFailure(f *model.Finding) (worst model.Failure) {
	for _, failure := range f.Failures {
		if order := failure.Severity.Rank() - worst.Severity.Rank(); order > 0 || order == 0 && failure.Reachable && !worst.Reachable {
			worst = failure
		}
	}
	return worst
}

func fails(f *model.Finding) bool { return worstFailure(f).Severity.Rank() > model.Note.Rank() }

// restate gives a finding a new headline, and the severity of its failures or else the least one.
func restate(f *model.Finding, headline string, least model.Severity) {
	worst := worstFailure(f)
	f.Message, f.Severity = headline, least
	if worst.Severity.Rank() > least.Rank() {
		f.Severity = worst.Severity
	}
	if fails(f) {
		verb := " can throw "
		if worst.Reachable {
			verb = " throws "
		}
		f.Message += ", so " + cmp.Or(worst.From, "the app") + verb + worst.Throws
	}
}

func advise(f *model.Finding, text string) { f.Fix = &model.Fix{Action: model.Other, Text: text} }
