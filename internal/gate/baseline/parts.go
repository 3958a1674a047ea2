package baseline

import (
	"cmp"

	"github.com/cldoctor/cldoctor/model"
)

// partsOf returns what each finding was joined from, or else the finding itself. Entries are about
// these, since which of them are joined changes with the libraries and with cldoctor's release.
func partsOf(findings []model.Finding) [][]model.Finding {
	parts := make([][]model.Finding, len(findings))
	for i, f := range findings {
		if parts[i] = f.Parts; f.Parts == nil {
			parts[i] = findings[i : i+1]
		}
	}
	return parts
}

// accepts returns the known entry of a finding with these parts, or nil, and how the finding is worse than what is known.
func (m matching) accepts(parts []*Entry, severity model.Severity) (known *Entry, growth string) {
	for _, e := range parts {
		partner := m.partners[e]
		// Notes come and go with every release of a library, so any one of them stands for the rest.
		switch {
		case e.Severity == model.Note && severity != model.Note:
		case partner != nil:
			if growth = cmp.Or(growth, e.growth(partner)); known == nil || known.Reason == "" {
				known = partner
			}
		case e.Severity != model.Note:
			growth = cmp.Or(growth, e.growth(&Entry{Severity: e.Severity}), "it has a new part")
		}
	}
	return known, growth
}
