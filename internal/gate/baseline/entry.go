// Package baseline decides which findings are already known: from a file of
// accepted findings, or from the report of an earlier release.
//
// An entry holds no path, version or line number, so it outlives a version
// bump, a moved checkout and a change of operating system.
package baseline

import (
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// Entry is a known finding.
type Entry struct {
	Rule       string `json:"rule"`
	Deployable string `json:"deployable"`
	Loader     string `json:"loader"`
	// Libraries has one name for each copy in a contest, and otherwise each name once.
	Libraries   []string       `json:"libraries"`
	Contest     bool           `json:"contest,omitempty"`
	Fingerprint string         `json:"fingerprint"`
	Severity    model.Severity `json:"severity"`
	// Reason is for people to fill in. Rewriting the file keeps it.
	Reason   string                    `json:"reason,omitempty"`
	Failures map[string]model.Severity `json:"failures,omitempty"`

	line int
}

func newEntry(r *model.Report, f *model.Finding) *Entry {
	e := &Entry{
		Rule: f.Rule, Deployable: f.Deployable, Loader: f.Loader, Contest: f.Contest != nil,
		Fingerprint: f.Fingerprint, Severity: f.Severity, Libraries: []string{}, Failures: map[string]model.Severity{},
	}
	for _, d := range r.Deployables {
		if d.Name == f.Deployable && d.Identity != "" {
			e.Deployable = d.Identity
		}
	}
	for _, source := range contenders(f) {
		e.Libraries = append(e.Libraries, library(r, source))
	}
	slices.Sort(e.Libraries)
	if !e.Contest {
		e.Libraries = slices.Compact(e.Libraries)
	}
	for _, failure := range f.Failures {
		// What is caught or optional comes and goes with every release of a library.
		if failure.Severity == model.Note {
			continue
		}
		key := failureKey(failure, len(f.APILevels) > 0)
		e.Failures[key] = higher(e.Failures[key], higher(failure.Severity, model.Note))
	}
	return e
}

func contenders(f *model.Finding) []string {
	switch {
	case f.Contest == nil:
		return f.Sources
	case f.Winner == nil:
		return f.Hidden
	}
	return append([]string{*f.Winner}, f.Hidden...)
}

func library(r *model.Report, source string) string {
	if name := r.Sources[source].Library; name != "" {
		return name
	}
	return source[strings.LastIndexAny(source, `/\`)+1:]
}

// failureKey leaves out what a compiler or a shrinker renames from one build to
// the next: the referring method, nested classes and obfuscated referrers.
func failureKey(f model.Failure, android bool) string {
	const longestObfuscated = 3
	key := f.Throws + " " + f.Class
	if f.Member != "" {
		key += "." + f.Member
	}
	from, _, _ := strings.Cut(f.From, "$")
	simple := from[strings.LastIndexByte(from, '.')+1:]
	if simple == "" || android && len(simple) <= longestObfuscated {
		return key
	}
	return key + " from " + from
}

func higher(a, b model.Severity) model.Severity {
	if b.Rank() > a.Rank() {
		return b
	}
	return a
}

// growth says how a finding is worse than the known one; nothing if it is not.
func (e *Entry) growth(known *Entry) string {
	if e.Severity.Rank() > known.Severity.Rank() {
		return "it was only a " + string(known.Severity)
	}
	if e.Contest && len(e.Libraries) > len(known.Libraries) {
		return "it had only " + prose.Count(len(known.Libraries), "copy")
	}
	var added []string
	for _, key := range slices.Sorted(maps.Keys(e.Failures)) {
		if e.Failures[key].Rank() > known.Failures[key].Rank() {
			added = append(added, key)
		}
	}
	if added != nil {
		return "this failure is new or more severe: " + prose.Some(added, 1)
	}
	return ""
}

// within reports whether a contest is the known one with some copies gone. Its
// fingerprint has changed, but getting rid of a copy must not fail the gate.
func (e *Entry) within(known *Entry) bool {
	if !e.Contest || !known.Contest || len(e.Libraries) >= len(known.Libraries) ||
		e.Rule != known.Rule || e.Deployable != known.Deployable || e.Loader != known.Loader {
		return false
	}
	return !slices.ContainsFunc(e.Libraries, func(name string) bool { return !slices.Contains(known.Libraries, name) })
}

// absorb makes an entry cover another of the same fingerprint too.
func (e *Entry) absorb(other *Entry) {
	e.Severity = higher(e.Severity, other.Severity)
	if len(other.Libraries) > len(e.Libraries) {
		e.Libraries = other.Libraries
	}
	if e.Failures == nil {
		e.Failures = map[string]model.Severity{}
	}
	for key, severity := range other.Failures {
		e.Failures[key] = higher(e.Failures[key], severity)
	}
}

// pair finds the known entry of each current one: by fingerprint, or else the
// first of those left over that alike accepts. Where there is none it is nil.
func pair(current, known []*Entry, alike func(current, known *Entry) bool) []*Entry {
	byFingerprint := map[string]*Entry{}
	for _, k := range known {
		if first := byFingerprint[k.Fingerprint]; first != nil {
			first.absorb(k)
		} else {
			byFingerprint[k.Fingerprint] = k
		}
	}
	partners := make([]*Entry, len(current))
	for i, e := range current {
		partners[i] = byFingerprint[e.Fingerprint]
	}
	left := unpaired(known, partners)
	for i, e := range current {
		if partners[i] != nil {
			continue
		}
		if at := slices.IndexFunc(left, func(k *Entry) bool { return alike(e, k) }); at >= 0 {
			partners[i] = left[at]
			left = slices.Delete(left, at, at+1)
		}
	}
	return partners
}

func unpaired(known, partners []*Entry) []*Entry {
	taken := map[string]bool{}
	for _, partner := range partners {
		if partner != nil {
			taken[partner.Fingerprint] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(known), func(k *Entry) bool { return taken[k.Fingerprint] })
}

func entries(r *model.Report, findings []model.Finding) []*Entry {
	list := make([]*Entry, len(findings))
	for i := range findings {
		list[i] = newEntry(r, &findings[i])
	}
	return list
}
