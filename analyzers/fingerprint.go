package analyzers

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

// fingerprint names each finding by what outlasts a version bump or a moved
// checkout. Users store these values: the recipe must never change.
func fingerprint(d *model.Deployable, findings []model.Finding) {
	sources, taken := sourcesByName(d), map[string]bool{}
	for i := range findings {
		f := &findings[i]
		var libraries, units []string
		for _, name := range f.Sources {
			source := sources[name]
			if source == nil || slices.Contains(units, diagnose.Unit(source)) {
				continue
			}
			libraries, units = append(libraries, source.Library), append(units, diagnose.Unit(source))
		}
		slices.Sort(libraries)
		text := strings.Join(append([]string{f.Rule, d.Identity, f.Loader, f.Subject}, libraries...), "\x00")
		// Three versions of one library can make two findings with the same names.
		for taken[text] {
			text += "\x01"
		}
		taken[text] = true
		sum := sha256.Sum256([]byte(text))
		f.Fingerprint = hex.EncodeToString(sum[:8])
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
