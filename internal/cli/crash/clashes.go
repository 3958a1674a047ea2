package crash

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// Others returns the first few throwables of a text that are no class-loading errors, each with its frames.
// Explain keeps those that a conflict in which no link breaks accounts for.
func Others(text string) (crashes []Crash) {
	const most = 50
	lines := splitLines(text)
	for i := 0; i < len(lines) && len(crashes) < most; i++ {
		line := prose.Clip(lines[i], maxMessage)
		if !namesThrowable(line) || patterns().known.MatchString(line) {
			continue
		}
		at := patterns().anyThrowable.FindStringIndex(line)
		c := Crash{Throws: strings.TrimSuffix(line[at[0]+len("a."):at[1]], ":"), Message: strings.TrimSpace(line[at[1]:]), symptom: unlinked}
		if c.frames, _ = framesOf(lines[i+1:]); len(c.frames) == 0 {
			continue
		}
		if c.At = c.frames[0]; !slices.ContainsFunc(crashes, func(known Crash) bool { return known.Throws == c.Throws && known.At == c.At }) {
			crashes = append(crashes, c)
		}
	}
	return crashes
}

// arisesFrom reports whether the code that threw belongs to the libraries of a finding in which no link breaks.
func (c *Crash) arisesFrom(f *model.Finding, deployables []*model.Deployable) bool {
	thrower := classOf(c.At)
	switch f.Rule {
	case diagnose.LostResource:
		// A fat jar holds every class, so only names tell its libraries apart.
		return slices.ContainsFunc(f.Classes, func(lost string) bool { return sameProject(classOf(lost), classOf(thrower)) })
	case diagnose.ProviderConflict, diagnose.MixedVersions:
		for _, d := range deployables {
			for _, l := range d.Newest().Loaders {
				source := d.Newest().Lookup(l, model.ClassName(thrower)).Source
				if source != nil && (slices.Contains(f.Sources, source.Name) || slices.ContainsFunc(f.Sources, func(name string) bool {
					return f.Rule == diagnose.MixedVersions && isSiblingOf(source, name, l)
				})) {
					return true
				}
			}
		}
	}
	return false
}

// isSiblingOf reports whether a source has the version of the named one, and a name that starts alike.
func isSiblingOf(source *model.Source, name string, l *model.Loader) bool {
	start := func(s *model.Source) string { word, _, _ := strings.Cut(s.Coordinates.Artifact, "-"); return word }
	return slices.ContainsFunc(l.Path, func(e model.Element) bool {
		return e.Source.Name == name && e.Source.Coordinates.Version == source.Coordinates.Version && start(e.Source) == start(source)
	})
}

func sameProject(a, b string) bool {
	const depth = 3
	x, y := strings.Split(a, "."), strings.Split(b, ".")
	shared := min(depth, len(x), len(y))
	return shared > 1 && slices.Equal(x[:shared], y[:shared])
}
