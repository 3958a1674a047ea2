package android

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/format/protomsg"
	"github.com/cldoctor/cldoctor/model"
)

// origins finds the library behind a class. A dex file does not record it.
type origins struct {
	// inputs are the jars and AARs that were given too, which settle the matter.
	inputs []*model.Source
	// usual has lines of PREFIX=GROUP:ARTIFACT.
	usual []string

	mu     sync.Mutex
	listed map[*archive.Archive][]model.Coordinates
}

// of takes the original name of a class. The APK may be nil.
func (o *origins) of(k *apk, class string) model.Origin {
	for _, s := range o.inputs {
		if _, found := s.Find(model.ClassName(class)); found {
			return model.Origin{Library: cmp.Or(s.Coordinates.String(), s.Name)}
		}
	}
	listed, usual := o.listedIn(k), model.Origin{}
	for _, line := range o.usual {
		prefix, library, _ := strings.Cut(line, "=")
		if !strings.HasPrefix(class, prefix) {
			continue
		}
		if i := slices.IndexFunc(listed, func(c model.Coordinates) bool { return c.Group+":"+c.Artifact == library }); i >= 0 {
			return model.Origin{Library: listed[i].String()}
		}
		usual = cmp.Or(usual, model.Origin{Library: library, GuessedFrom: strings.TrimSuffix(prefix, ".")})
	}
	if best := bestMatch(listed, packageOf(class)); best != "" {
		return model.Origin{Library: best}
	}
	return usual
}

const bundledDependencies = "BUNDLE-METADATA/com.android.tools.build.libraries/dependencies.pb"

// listedIn returns the libraries that the build has left a trace of. It only
// improves the advice, so what cannot be read is passed over.
func (o *origins) listedIn(k *apk) []model.Coordinates {
	if k == nil {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	listed, known := o.listed[k.files]
	if known {
		return listed
	}
	if data, err := k.input.Read(bundledDependencies); err == nil {
		listed = parseDependencies(data)
	}
	// A module of a bundle keeps under root/ what an APK has at the top.
	for _, files := range []*archive.Archive{k.files, k.files.Sub("root")} {
		for _, c := range append(versionFiles(files), files.Poms()...) {
			if !slices.ContainsFunc(listed, func(other model.Coordinates) bool { return other.Artifact == c.Artifact }) {
				listed = append(listed, c)
			}
		}
	}
	o.listed[k.files] = listed
	return listed
}

// parseDependencies reads bundletool's AppDependencies message.
func parseDependencies(data []byte) []model.Coordinates {
	const library, mavenLibrary, group, artifact, version = 1, 1, 1, 2, 5
	var listed []model.Coordinates
	for l := range protomsg.Parse(data).Messages(library) {
		if m := l.Message(mavenLibrary); m.Has(artifact) {
			listed = append(listed, model.Coordinates{Group: m.Text(group), Artifact: m.Text(artifact), Version: m.Text(version)})
		}
	}
	return listed
}

// versionFiles reads each META-INF/GROUP_ARTIFACT.version.
func versionFiles(a *archive.Archive) (listed []model.Coordinates) {
	for _, entry := range a.FilesIn("META-INF/", func(name string) bool { return path.Ext(name) == ".version" }) {
		group, artifact, _ := strings.Cut(strings.TrimSuffix(path.Base(entry), ".version"), "_")
		data, _ := a.Read(entry)
		words := slices.DeleteFunc(strings.Fields(string(data)), func(word string) bool { return word[0] < '0' || word[0] > '9' })
		if artifact != "" && strings.Contains(group, ".") {
			listed = append(listed, model.Coordinates{Group: group, Artifact: artifact, Version: cmp.Or(words...)})
		}
	}
	return listed
}

// bestMatch returns the one library whose coordinates spell the package; empty if there is none, or a tie.
func bestMatch(listed []model.Coordinates, pkg string) string {
	segments := strings.Split(pkg, ".")
	best, highest := "", 0
	for _, c := range listed {
		group := strings.ReplaceAll(c.Group, "-", ".") + "."
		if !strings.Contains("."+pkg+".", "."+group) && !strings.HasSuffix(group, "."+segments[0]+".") {
			continue
		}
		// A word that the package has outweighs any number that it lacks.
		score := 0
		for word := range strings.FieldsFuncSeq(c.Artifact, func(r rune) bool { return r == '-' || r == '.' }) {
			if score--; slices.ContainsFunc(segments, func(segment string) bool { return strings.TrimRight(segment, "0123456789") == word || segment == word }) {
				score += 100
			}
		}
		if score > highest {
			best, highest = c.String(), score
		} else if score == highest {
			best = ""
		}
	}
	return best
}
