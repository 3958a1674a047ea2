package android

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/text/prose"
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
			Rule: unloadableCode, Severity: model.Note, Subject: "assets", Sources: k.sources[:1],
			Message: fmt.Sprintf("%s carries code that only a loader of its own can run, and that was not checked: %s", k.name, prose.Some(entries, 3)),
			Fix:     fmt.Sprintf("check it in the loader that the app makes for it, as in --loader-context 'PCL[%s];PCL[%s]'", k.entryName(entries[0]), k.input.Name),
		}})
	}
}

// entryName returns the path by which a user names one of the APK's files.
func (k *apk) entryName(entry string) string {
	if k.files.Format == archive.Directory {
		return k.name + "/" + entry
	}
	return k.name + "!/" + entry
}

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
