package android

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// The names that R8 and ProGuard make up: for a class, and for its package.
var (
	shortName    = regexp.MustCompile(`(^|\.)([a-z][a-z0-9]{0,2}|[A-QS-Z][a-z0-9]?)(\$\w{1,2})*$`)
	shortPackage = regexp.MustCompile(`^([a-zA-Z]\w?\.)*[^.]+$`)
)

// takeNamesakes moves the unrelated classes that two shrinker runs gave one name into a finding of their own.
func (r refiner) takeNamesakes(f *model.Finding) (clash model.Finding, found bool) {
	winner, loser := r.rivals(f)
	if winner == nil || loser == nil || winner.input == loser.input || r.buildsOn(winner, loser) || r.buildsOn(loser, winner) {
		return clash, false
	}
	names := namesakes(f.Classes, winner, loser)
	if len(names) == 0 {
		return clash, false
	}
	isNamesake := func(class string) bool {
		_, has := slices.BinarySearch(names, class)
		return has
	}
	clash = *f
	f.Classes = slices.DeleteFunc(slices.Clone(f.Classes), isNamesake)
	f.Changes = slices.DeleteFunc(slices.Clone(f.Changes), func(c model.ClassDiff) bool { return isNamesake(c.Class) })
	ofShared := func(failure model.Failure) bool { return slices.Contains(f.Classes, failure.Class) }
	f.Failures = slices.DeleteFunc(slices.Clone(f.Failures), func(failure model.Failure) bool { return !ofShared(failure) })
	clash.Failures = slices.DeleteFunc(slices.Clone(clash.Failures), ofShared)
	describeShared(f, winner, loser)
	r.describeNamesakes(&clash, names, winner, loser)
	return clash, true
}

// namesakes goes by the mappings if both are known, and else by the look of the names.
func namesakes(classes []string, a, b *apk) []string {
	if a.mapping != nil && b.mapping != nil {
		return slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return a.mapping.Original(class) == b.mapping.Original(class) })
	}
	names := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !shortName.MatchString(class) || identical(class, a, b) })
	// A library that is published obfuscated has short names too, but within its own package.
	if !slices.ContainsFunc(names, shortPackage.MatchString) {
		return nil
	}
	return names
}

func identical(class string, a, b *apk) bool {
	first, inFirst := a.find(model.ClassName(class))
	second, inSecond := b.find(model.ClassName(class))
	if !inFirst || !inSecond {
		return false
	}
	digest := first.Source.Content.Digest(first.Index)
	return digest != "" && digest == second.Source.Content.Digest(second.Index)
}

// describeShared grades and words what is left of a finding without its namesakes.
func describeShared(f *model.Finding, winner, loser *apk) {
	least := model.Warning
	switch {
	case len(f.Changes) > 0:
		f.Difference = model.DifferentAPI
	case slices.ContainsFunc(f.Classes, func(class string) bool { return !identical(class, winner, loser) }):
		f.Difference = model.SameAPI
	default:
		f.Difference, least = model.Identical, model.Note
	}
	verb := "hides"
	if f.Rule == delegateLastOverride {
		verb = "overrides"
	}
	f.Notes = nil
	restate(f, fmt.Sprintf("%s %s %s of %s", winner.title(), verb, prose.Count(len(f.Classes), "class"), loser.title()), least)
}

func (r refiner) describeNamesakes(f *model.Finding, names []string, winner, loser *apk) {
	f.Changes, f.Notes = nil, nil
	r.nameAPKs(f)
	r.rename(f)
	// The shared name is the finding, so it stays as it is.
	f.Classes, f.Subject, f.Difference = names, "shrunk separately", model.DifferentAPI
	least, plugin := model.Warning, loser
	if f.Rule == delegateLastOverride {
		least, plugin = model.Note, winner // each side gets the class that it means
	}
	restate(f, fmt.Sprintf("%s and %s were shrunk separately, and unrelated classes share %s, such as %s",
		winner.title(), loser.title(), prose.Count(len(names), "name"), names[0]), least)
	if winner.mapping != nil && loser.mapping != nil {
		f.Notes = []string{fmt.Sprintf("%s is %s in %s and %s in %s",
			names[0], winner.mapping.Original(names[0]), winner.title(), loser.mapping.Original(names[0]), loser.title())}
	} else {
		f.Notes = []string{"this goes by the look of the names; give each input its --mapping to be sure"}
	}
	own := "a.package.of.its.own"
	if plugin.manifest != nil {
		own = plugin.manifest.pkg + ".internal"
	}
	advise(f, fmt.Sprintf("add -repackageclasses %s to the R8 rules of %s", own, plugin.title()))
}
