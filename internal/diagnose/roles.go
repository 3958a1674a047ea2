package diagnose

import (
	"regexp"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// Role is what the classes of a Conflict are to one another.
type Role uint8

// The roles.
const (
	// Copies are versions of the same classes.
	Copies Role = iota
	// Namesakes are unrelated classes that two runs of a shrinker gave one name.
	Namesakes
	// Patching is a hot-fix that wins, as it is meant to.
	Patching
	// HiddenPatch is a hot-fix that loses.
	HiddenPatch
)

// APK returns the one that has the party's source, or nil.
func (p Party) APK() *model.APK {
	if p.Source == nil {
		return nil
	}
	return p.Source.APK
}

// cast gives each conflict its role. Namesakes become a conflict of their own.
func (cs *Contests) cast() {
	var all []*Conflict
	for _, c := range cs.Conflicts {
		if len(c.Parties) < 2 {
			all = append(all, c)
			continue
		}
		if names := cs.namesakes(c); len(names) > 0 {
			clash := *c
			clash.Role, clash.Classes, clash.Subject, clash.Difference = Namesakes, names, "shrunk separately", model.DifferentAPI
			for _, name := range names {
				cs.byClass[name][slices.Index(cs.byClass[name], c)] = &clash
			}
			c.Classes = slices.DeleteFunc(c.Classes, func(name model.Name) bool { return !slices.Contains(cs.byClass[name], c) })
			all = append(all, &clash)
		}
		switch winner, loser := isPatch(c.Parties[0]), isPatch(c.Parties[1]); {
		case winner && !loser:
			c.Role = Patching
		case loser && !winner:
			c.Role = HiddenPatch
		}
		if len(c.Classes) > 0 {
			all = append(all, c)
		}
	}
	cs.Conflicts = all
}

func isPatch(p Party) bool { return p.APK() != nil && p.APK().IsPatch }

// The names that R8 and ProGuard make up: for a class, and for its package.
var (
	shortName    = regexp.MustCompile(`(^|\.)([a-z][a-z0-9]{0,2}|[A-QS-Z][a-z0-9]?)(\$\w{1,2})*$`)
	shortPackage = regexp.MustCompile(`^([a-zA-Z]\w?\.)*[^.]+$`)
)

// namesakes goes by the mappings if both are known, and else by the look of the names.
func (cs *Contests) namesakes(c *Conflict) []model.Name {
	a, b := c.Parties[0].APK(), c.Parties[1].APK()
	if a == nil || b == nil || slices.Contains(a.BuildsOn, b) || slices.Contains(b.BuildsOn, a) {
		return nil
	}
	mapped := a.Mapping != nil && b.Mapping != nil
	names := slices.DeleteFunc(slices.Clone(c.Classes), func(name model.Name) bool {
		if mapped {
			return a.Mapping.Original(name.Binary()) == b.Mapping.Original(name.Binary())
		}
		return !shortName.MatchString(name.Binary()) || cs.identical(name, c.Parties[0], c.Parties[1])
	})
	// A library that is published obfuscated has short names too, but within its own package.
	if !mapped && !slices.ContainsFunc(names, func(name model.Name) bool { return shortPackage.MatchString(name.Binary()) }) {
		return nil
	}
	return names
}
