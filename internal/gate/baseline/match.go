package baseline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// A matching says which known entry stands for each current one.
type matching struct {
	partners map[*Entry]*Entry
	taken    map[*Entry]bool
	// names has what the known entries call each deployable of the run, and checked has those names.
	names   map[string]string
	checked map[string]bool
}

// A likeness reports whether two entries of one rule, loader and deployable are the same finding,
// given that the current one has the known one's libraries or only some of them.
type likeness func(current, known *Entry) bool

// match gives each deployable the entries of one known deployable, and pairs them with its own.
func match(deployables []model.DeployableInfo, current, known []*Entry, alike likeness) matching {
	type candidate struct {
		identity, name string
		closeness      int
		partners       map[*Entry]*Entry
	}
	var candidates []candidate
	now, before := byDeployable(current), byDeployable(known)
	for _, d := range deployables {
		identity := cmp.Or(d.Identity, d.Name)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if c := closeness(identity, d.Name, name); c > 0 {
				candidates = append(candidates, candidate{identity, name, c, pair(now[identity], before[name], alike)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.closeness-a.closeness, len(b.partners)-len(a.partners), one(b.identity == b.name)-one(a.identity == a.name))
	})
	m := matching{map[*Entry]*Entry{}, map[*Entry]bool{}, map[string]string{}, map[string]bool{}}
	for _, c := range candidates {
		if _, settled := m.names[c.identity]; settled || m.checked[c.name] {
			continue
		}
		m.names[c.identity], m.checked[c.name] = c.name, true
		for e, partner := range c.partners {
			m.partners[e], m.taken[partner] = partner, true
		}
	}
	return m
}

// tried reports whether the run would have found what a known entry describes.
func (m matching) tried(e *Entry, r *model.Report, ran func(rule string) bool) bool {
	return m.checked[e.Deployable] && ran(e.Rule) && !e.ofOtherModule(r)
}

func byDeployable(list []*Entry) map[string][]*Entry {
	groups := map[string][]*Entry{}
	for _, e := range list {
		groups[e.Deployable] = append(groups[e.Deployable], e)
	}
	return groups
}

// closeness grades how surely a known name means the deployable at a path; zero is not at all.
func closeness(identity, path, known string) int {
	const related, sameVersion, sameFolder, sameIdentity = 1, 1, 2, 8
	_, name := splitIdentity(identity)
	knownFolder, knownName := splitIdentity(known)
	switch {
	case knownFolder != "" && identity == known:
		return sameIdentity
	case stem(name) != stem(knownName), knownFolder != "" && !liesIn(path, knownFolder):
		return 0
	}
	return related + sameVersion*one(name == knownName) + sameFolder*one(knownFolder != "")
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// pair finds the known entry of each current one: by fingerprint, or else under other versions in
// the names, or else with more copies, since getting rid of one must not fail the gate.
func pair(current, known []*Entry, alike likeness) map[*Entry]*Entry {
	partners, taken := map[*Entry]*Entry{}, map[*Entry]bool{}
	round := func(key func(*Entry) string, fits likeness) {
		left := map[string][]*Entry{}
		for _, k := range known {
			if !taken[k] {
				left[key(k)] = append(left[key(k)], k)
			}
		}
		for _, e := range current {
			if partners[e] != nil || len(left) == 0 {
				continue
			}
			candidates := left[key(e)]
			if at := slices.IndexFunc(candidates, func(k *Entry) bool { return fits(e, k) }); at >= 0 {
				partners[e], taken[candidates[at]] = candidates[at], true
			}
		}
	}
	scope := func(e *Entry) string { return e.Rule + "\x00" + stem(e.Loader) }
	round(func(e *Entry) string { return e.Fingerprint }, func(_, _ *Entry) bool { return true })
	round(func(e *Entry) string { return scope(e) + "\x00" + strings.Join(e.stems(), "\x00") },
		func(e, k *Entry) bool { return !taken[k] && alike(e, k) })
	round(scope, func(e, k *Entry) bool { return !taken[k] && e.within(k) && alike(e, k) })
	return partners
}

// stems returns the libraries without their versions, sorted.
func (e *Entry) stems() []string {
	stems := make([]string, len(e.Libraries))
	for i, name := range e.Libraries {
		stems[i] = stem(name)
	}
	slices.Sort(stems)
	return stems
}

// within reports whether a contest is the known one with some copies gone.
func (e *Entry) within(known *Entry) bool {
	if !e.Contest || !known.Contest || len(e.Libraries) >= len(known.Libraries) {
		return false
	}
	stems := known.stems()
	return !slices.ContainsFunc(e.stems(), func(name string) bool { return !slices.Contains(stems, name) })
}

// hadFingerprint reports whether the finding, under the names in the known entry, has its fingerprint.
// That compares their subjects, which an entry holds in no other form.
func hadFingerprint(current, known *Entry) bool {
	if len(current.Libraries) < len(known.Libraries) {
		return true // the copies that are gone were in the fingerprint too
	}
	key := current.finding.Key
	key.Deployable, key.Loader = known.Deployable, known.Loader
	if key.Fingerprint() == known.Fingerprint {
		return true
	}
	subject, spellings := key.Subject, slices.Clone(known.Libraries)
	key.Libraries = slices.Clone(key.Libraries)
	for i, name := range key.Libraries {
		at := slices.Index(spellings, name)
		if at < 0 {
			at = slices.IndexFunc(spellings, func(old string) bool { return stem(old) == stem(name) })
		}
		if at < 0 {
			continue
		}
		// A subject may end in the library that is referred to.
		if start, found := strings.CutSuffix(subject, " "+name); found {
			key.Subject = start + " " + spellings[at]
		}
		key.Libraries[i] = spellings[at]
		spellings = slices.Delete(spellings, at, at+1)
	}
	return key.Fingerprint() == known.Fingerprint
}
