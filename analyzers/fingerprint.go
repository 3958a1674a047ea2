package analyzers

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

// fingerprint names each finding by what outlasts a version bump or a moved checkout.
func fingerprint(d *model.Deployable, findings []model.Finding) {
	var wholes, parts []*model.Finding
	for i := range findings {
		wholes = append(wholes, &findings[i])
		for j := range findings[i].Parts {
			parts = append(parts, &findings[i].Parts[j])
		}
	}
	fingerprintEach(d, wholes)
	fingerprintEach(d, parts)
}

func fingerprintEach(d *model.Deployable, findings []*model.Finding) {
	sources, taken := sourcesByName(d), map[string]bool{}
	for _, f := range findings {
		var libraries, units []string
		names := f.Sources
		if f.Parts != nil {
			names = names[:min(1, len(names))] // callers come and go
		}
		for _, name := range names {
			source := sources[name]
			if source == nil || slices.Contains(units, diagnose.Unit(source)) {
				continue
			}
			libraries, units = append(libraries, source.Library), append(units, diagnose.Unit(source))
		}
		f.Key = model.Key{Rule: f.Rule, Deployable: d.Identity, Loader: f.Loader, Subject: f.Subject, Libraries: libraries}
		for f.Fingerprint = f.Key.Fingerprint(); taken[f.Fingerprint]; f.Fingerprint = f.Key.Fingerprint() {
			f.Key.Repeat++
		}
		taken[f.Fingerprint] = true
	}
}

func sourcesByName(d *model.Deployable) map[string]*model.Source {
	sources := map[string]*model.Source{}
	for _, g := range d.Graphs {
		for _, l := range g.AllLoaders() {
			for _, e := range l.Path {
				sources[e.Source.Name] = e.Source
			}
		}
		for _, defect := range g.Defects {
			for _, source := range defect.Sources {
				sources[source.Name] = source
			}
		}
	}
	return sources
}
