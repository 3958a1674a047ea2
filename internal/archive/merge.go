package archive

import "github.com/cldoctor/cldoctor/internal/format/zipdir"

// origin is where an entry of a merged archive really is.
type origin struct {
	*Archive
	entry *zipdir.Entry
}

// Merge returns, under a's name, the parts as if they were unpacked in one place. Of
// two entries with one name the first counts.
func (a *Archive) Merge(parts ...*Archive) *Archive {
	merged := a.part(a.Artifact, a.Format)
	merged.zip, merged.origins = a.zip, map[string]origin{}
	for _, part := range parts {
		for i, e := range part.entries {
			if first, taken := merged.origins[e.Name]; !taken || first.Archive == part {
				merged.origins[e.Name], merged.entries = origin{part, &part.entries[i]}, append(merged.entries, e)
			}
		}
	}
	return merged
}

// IsMerged reports whether the entries lie elsewhere than their names say.
func (a *Archive) IsMerged() bool { return a.origins != nil }

// Only returns the archive, under the same name, with the wanted entries alone.
func (a *Archive) Only(wanted func(name string) bool) *Archive {
	rest := a.part(a.Artifact, a.Format)
	rest.root, rest.zip, rest.origins = a.root, a.zip, a.origins
	for _, e := range a.entries {
		if wanted(e.Name) {
			rest.entries = append(rest.entries, e)
		}
	}
	return rest
}

// mergedSub is Sub for a merged archive.
func (a *Archive) mergedSub(prefix string) *Archive {
	var parts []*Archive
	seen := map[*Archive]bool{}
	for _, e := range a.entries {
		if part := a.origins[e.Name].Archive; !seen[part] {
			if seen[part] = true; part.HasUnder(prefix) {
				parts = append(parts, part.Sub(prefix))
			}
		}
	}
	if len(parts) == 0 {
		return a.part(a.artifactOf(prefix[:len(prefix)-1]), Directory)
	}
	return parts[0].Merge(parts...)
}
