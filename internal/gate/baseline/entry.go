// Package baseline decides which findings are already known: from a file of
// accepted findings, or from the report of an earlier release.
//
// An entry holds no path, version or line number, so it outlives a version
// bump, a moved checkout and a change of operating system.
package baseline

import (
	"cmp"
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
	// Module tells apart the class paths of one build, which all have the same Deployable.
	Module string `json:"module,omitempty"`
	Loader string `json:"loader"`
	// Libraries has one name for each copy in a contest, and otherwise each name once.
	Libraries   []string       `json:"libraries"`
	Contest     bool           `json:"contest,omitempty"`
	Fingerprint string         `json:"fingerprint"`
	Severity    model.Severity `json:"severity"`
	// Reason is for people to fill in. Rewriting the file keeps it.
	Reason string `json:"reason,omitempty"`

	// An entry that lacks Winner, Difference or Size accepts any.
	Winner string `json:"winner,omitempty"`
	// Outdated says that the winner hides a newer version of itself.
	Outdated   bool             `json:"outdated,omitempty"`
	Difference model.Difference `json:"difference,omitempty"`
	// Size counts the classes and resources.
	Size int `json:"size,omitempty"`

	Failures map[string]model.Severity `json:"failures,omitempty"`

	line int
	// finding is nil for an entry of a file.
	finding *model.Finding
}

// entries describes findings, with the names that libraryOf gives their sources.
func entries(r *model.Report, findings []model.Finding, libraryOf func(*model.Report, string) string) []*Entry {
	identities := map[string]string{}
	for _, d := range r.Deployables {
		identities[d.Name] = d.Identity
	}
	list := make([]*Entry, len(findings))
	for i := range findings {
		list[i] = newEntry(r, &findings[i], libraryOf)
		list[i].Deployable = cmp.Or(identities[findings[i].Deployable], findings[i].Deployable)
	}
	return list
}

func newEntry(r *model.Report, f *model.Finding, libraryOf func(*model.Report, string) string) *Entry {
	e := &Entry{
		Rule: f.Rule, Module: r.Module, Loader: f.Loader, Contest: f.Contest != nil, Fingerprint: f.Fingerprint, Severity: f.Severity,
		Difference: f.Difference, Libraries: []string{}, Failures: map[string]model.Severity{}, finding: f,
	}
	for _, source := range f.Contenders() {
		e.Libraries = append(e.Libraries, libraryOf(r, source))
	}
	slices.Sort(e.Libraries)
	if !e.Contest {
		e.Libraries = slices.Compact(e.Libraries)
	} else if f.Winner != nil {
		e.Winner = libraryOf(r, *f.Winner)
		e.Outdated = slices.ContainsFunc(f.Hidden, func(hidden string) bool {
			return stem(libraryOf(r, hidden)) == stem(e.Winner) && slices.Compare(version(r, hidden), version(r, *f.Winner)) > 0
		})
	}
	// What is caught or optional comes and goes with every release of a library.
	if e.Contest || len(f.Failures) == 0 {
		e.Size = len(f.Classes) + len(f.Resources)
	}
	for _, failure := range f.Failures {
		if failure.Severity != model.Note {
			key := failureKey(failure, len(f.APILevels) > 0)
			e.Failures[key] = higher(e.Failures[key], higher(failure.Severity, model.Note))
		}
	}
	return e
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

var differences = []model.Difference{model.Identical, model.SameAPI, model.DifferentAPI}

func larger(a, b model.Difference) bool {
	return slices.Index(differences, a) > slices.Index(differences, b)
}

// A conflict has grown severalfold at this many times its size, and this many classes more.
const severalfold = 3

// growth says how a finding is worse than the known one; nothing if it is not.
func (e *Entry) growth(known *Entry) string {
	var added []string
	for _, key := range slices.Sorted(maps.Keys(e.Failures)) {
		if e.Failures[key].Rank() > known.Failures[key].Rank() {
			added = append(added, key)
		}
	}
	switch {
	case e.Severity.Rank() > known.Severity.Rank():
		return "it was only a " + string(known.Severity)
	case e.Contest && len(e.Libraries) > len(known.Libraries):
		return "it had only " + prose.Count(len(known.Libraries), "copy")
	case added != nil:
		return "this failure is new or more severe: " + prose.Some(added, 1)
	case known.Difference == model.Identical && larger(e.Difference, known.Difference):
		return "the copies were identical"
	case known.Difference == model.SameAPI && larger(e.Difference, known.Difference):
		return "the copies had the same API"
	case known.Size > 0 && e.Size >= max(severalfold*known.Size, known.Size+severalfold):
		return "it covered only " + prose.Count(known.Size, "class")
	}
	return e.otherWinner(known)
}

// otherWinner is silent where it cannot matter which copy wins, and where the old winner was removed.
func (e *Entry) otherWinner(known *Entry) string {
	winner := stem(known.Winner)
	switch {
	case known.Winner == "" || e.Difference == model.Identical || !slices.Contains(e.stems(), winner):
	case e.Winner == "":
		return "the order was defined, and " + known.Winner + " won"
	case stem(e.Winner) != winner:
		return known.Winner + " won"
	case e.Outdated && !known.Outdated:
		return "the newest version won"
	case known.Outdated && !e.Outdated && len(e.Libraries) == len(known.Libraries):
		return "an older version won"
	}
	return ""
}

// absorb makes an entry cover another of the same fingerprint too.
func (e *Entry) absorb(other *Entry) {
	e.Severity = higher(e.Severity, other.Severity)
	if len(other.Libraries) > len(e.Libraries) {
		e.Libraries = other.Libraries
	}
	if e.Winner != other.Winner || e.Outdated != other.Outdated {
		e.Winner, e.Outdated = "", false
	}
	if other.Difference == "" || e.Difference != "" && larger(other.Difference, e.Difference) {
		e.Difference = other.Difference
	}
	if other.Size == 0 || e.Size != 0 && other.Size > e.Size {
		e.Size = other.Size
	}
	if !strings.Contains(e.Reason, other.Reason) {
		e.Reason = strings.TrimPrefix(e.Reason+"; "+other.Reason, "; ")
	}
	if e.Failures == nil {
		e.Failures = map[string]model.Severity{}
	}
	for key, severity := range other.Failures {
		e.Failures[key] = higher(e.Failures[key], severity)
	}
}

// merged leaves one entry for each fingerprint of a module, as a merge of two branches may not.
func merged(list []*Entry) []*Entry {
	first := map[[2]string]*Entry{}
	return slices.DeleteFunc(slices.Clone(list), func(e *Entry) bool {
		key := [2]string{e.Module, e.Fingerprint}
		if first[key] == nil {
			first[key] = e
			return false
		}
		first[key].absorb(e)
		return true
	})
}

func (e *Entry) ofOtherModule(r *model.Report) bool {
	return e.Module != "" && r.Module != "" && e.Module != r.Module
}

// inModule leaves out the entries of other modules.
func inModule(list []*Entry, r *model.Report) []*Entry {
	return slices.DeleteFunc(slices.Clone(list), func(e *Entry) bool { return e.ofOtherModule(r) })
}
