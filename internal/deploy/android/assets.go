package android

import (
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/model"
)

// noteAssets points out code that the app carries and that no loader of the plan has.
func (p *part) noteAssets() {
	for _, k := range p.apks {
		entries := p.codeAssets(k)
		if len(entries) == 0 || len(k.Sources) == 0 {
			continue
		}
		p.AddDefect(model.Defect{
			Loader: p.loaderOf(k.Sources[0]), Kind: model.CodeInAssets, In: k.Artifact, Sources: k.Sources[:1], Entries: entries, Expected: k.files.NameOf(entries[0]), Found: k.input.Name,
		})
	}
}

func (p *part) codeAssets(k *apk) []string {
	return k.files.Files(func(entry string) bool {
		return strings.HasPrefix(entry, "assets/") && !p.loads(k.files.NameOf(entry)) && isCode(k.files, entry)
	})
}

func (p *part) loads(name string) bool {
	return slices.ContainsFunc(p.apks, func(k *apk) bool { return k.Name == name })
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
