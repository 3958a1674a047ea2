package analyzers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// merger makes one finding of those that differ only in the API level.
type merger struct {
	byRule [][]*span
	byKey  map[string]*span
}

// span is a finding over a range of levels.
type span struct {
	model.Finding
	// worst has the lowest and the highest level where it is that severe.
	worst []int
}

func newMerger(rules int) *merger {
	return &merger{byRule: make([][]*span, rules), byKey: map[string]*span{}}
}

// add takes the levels from the highest down.
func (m *merger) add(rule int, f model.Finding, platform model.Platform) {
	key := ""
	if level := platform.Level(); platform.Runtime() == model.ART {
		f.APILevels = []int{level, level}
		key = mergeKey(f)
		for m.byKey[key] != nil && m.byKey[key].APILevels[0] == level {
			key += "+" // a rule's second finding on the same sources
		}
		if known := m.byKey[key]; known != nil {
			known.extend(f)
			return
		}
	}
	s := &span{f, slices.Clone(f.APILevels)}
	m.byKey[key], m.byRule[rule] = s, append(m.byRule[rule], s)
}

// mergeKey tells dex files apart only by their package, since another level may blame another file.
func mergeKey(f model.Finding) string {
	parts := []string{f.Rule, f.Loader, f.Subject}
	for _, source := range f.Sources {
		if end := strings.LastIndex(source, "!/"); end >= 0 && strings.HasSuffix(source, ".dex") {
			source = source[:end]
		}
		parts = append(parts, source)
	}
	if f.Contest != nil && f.Winner != nil && *f.Winner == model.PlatformSource {
		parts = append(parts, "loses")
	}
	return strings.Join(slices.Compact(parts), "\x00")
}

// extend adds a lower level. The most severe level gives the wording.
func (s *span) extend(f model.Finding) {
	level, before := f.APILevels[0], s.Finding
	order := cmp.Compare(f.Severity.Rank(), s.Severity.Rank())
	if order > 0 {
		s.worst = []int{level, level}
	} else if order == 0 {
		s.worst[0] = level
	}
	other := f
	if cmp.Or(order, len(f.Classes)-len(s.Classes), len(f.Failures)-len(s.Failures)) > 0 {
		s.Finding, other = f, before
	}
	s.APILevels = []int{level, before.APILevels[1]}
	if !slices.Equal(s.Classes, other.Classes) {
		s.Classes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Classes, other.Classes))))
	}
	if !slices.EqualFunc(s.Failures, other.Failures, func(a, b model.Failure) bool { return compareFailures(a, b) == 0 && a.Severity == b.Severity }) {
		s.Failures = slices.Concat(s.Failures, other.Failures)
		slices.SortStableFunc(s.Failures, func(a, b model.Failure) int {
			return cmp.Or(compareFailures(a, b), b.Severity.Rank()-a.Severity.Rank())
		})
		s.Failures = slices.CompactFunc(s.Failures, func(a, b model.Failure) bool { return compareFailures(a, b) == 0 })
	}
}

func compareFailures(a, b model.Failure) int {
	return cmp.Or(strings.Compare(a.Class, b.Class), strings.Compare(a.Member, b.Member),
		strings.Compare(a.From, b.From), strings.Compare(a.Method, b.Method), strings.Compare(a.Throws, b.Throws))
}

func (m *merger) findings() []model.Finding {
	var findings []model.Finding
	for _, s := range slices.Concat(m.byRule...) {
		if !slices.Equal(s.worst, s.APILevels) && len(s.Failures) > 0 {
			s.Notes = append([]string{"it fails on " + prose.Levels(s.worst)}, s.Notes...)
		}
		findings = append(findings, s.Finding)
	}
	return findings
}
