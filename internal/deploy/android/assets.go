package android

import (
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/model"
)

// noteAssets points out code that the app carries and that no loader of the plan has.
func (p *plan) noteAssets() {
	for _, k := range p.apks {
		entries := entriesOf(k.files, func(entry string) bool {
			return strings.HasPrefix(entry, "assets/") && !p.loads(k.entryName(entry)) && isCode(k.files, entry)
		})
		if len(entries) == 0 || len(k.sources) == 0 {
			continue
		}
		p.defects = append(p.defects, defect{loader: p.loaderOf(k.sources[0]), Defect: model.Defect{
			Kind: model.CodeInAssets, In: k.files.Artifact, Sources: k.sources[:1], Entries: entries, Expected: k.entryName(entries[0]), Found: k.input.Name,
		}})
	}
}

// entryName returns the path by which a user names one of the APK's files.
func (k *apk) entryName(entry string) string { return k.files.Sub(entry).Name }

func (p *plan) loads(name string) bool {
	return slices.ContainsFunc(p.apks, func(k *apk) bool { return k.name == name })
}

// isCode goes by the name where that is enough, since such files are often encrypted.
func isCode(a *archive.Archive, entry string) bool {
	switch strings.ToLower(path.Ext(entry)) {
	case ".dex", ".apk":
		return true
	case ".jar":
		nested, err := a.Nested(entry)
		return err == nil && IsPackage(nested)
	}
	return false
}
