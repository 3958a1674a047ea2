package android

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/format/androidxml"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/model"
)

// apk is one entry of a dex path: an APK, a module of a bundle, a dex file or
// whatever else was put there.
type apk struct {
	model.APK
	// input is the file that the user named, and files has the APK's own entries.
	input, files *archive.Archive
	// manifest is nil if there is none, or if it cannot be read.
	manifest *manifest
	// note is an assumption that was made in reading it.
	note string
	// inflated are the classes that its resources name.
	inflated []*inflated
}

func newAPK(input, files *archive.Archive, m *manifest, sources []*model.Source) *apk {
	return &apk{APK: model.APK{Artifact: files.Artifact, Input: input.Artifact, Sources: sources}, input: input, files: files, manifest: m}
}

func (k *apk) split() string {
	if k.manifest == nil {
		return ""
	}
	return k.manifest.split
}

func (k *apk) hasClasses() bool {
	return slices.ContainsFunc(k.Sources, func(s *model.Source) bool { return len(s.Classes) > 0 })
}

// apksOf reads an input. A base comes before its splits, and those are in a device's order.
func (b *builder) apksOf(a *archive.Archive) []*apk {
	apks, known := b.read[a]
	if known {
		return apks
	}
	switch f := formatOf(a); {
	case f == bundleFormat:
		apks = b.readBundle(a)
	case f == setFormat:
		apks = b.readSet(a)
	case f == apkFormat:
		apks = []*apk{b.readAPK(a, a)}
	default:
		apks = []*apk{newAPK(a, a, nil, a.Dex())}
	}
	slices.SortStableFunc(apks, bySplit)
	for _, k := range apks {
		b.nameLibrary(k)
		b.readResources(k)
	}
	b.read[a], b.apks = apks, append(b.apks, apks...)
	return apks
}

func bySplit(a, b *apk) int { return cmp.Compare(a.split(), b.split()) }

// nameLibrary names the sources after the package, which survives a new file name.
func (b *builder) nameLibrary(k *apk) {
	if k.manifest == nil || k.manifest.pkg == "" {
		return
	}
	library := strings.TrimSuffix(k.manifest.pkg+":"+k.split(), ":")
	if b.libraries[library] {
		return
	}
	b.libraries[library] = true
	for _, s := range k.Sources {
		s.Library = library
	}
}

func (b *builder) readAPK(a, input *archive.Archive) *apk {
	return newAPK(input, a, b.readManifest(a, manifestName, androidxml.ParseBinary), a.Dex())
}

func (b *builder) readManifest(a *archive.Archive, entry string, parse func([]byte) (*androidxml.Element, error)) *manifest {
	data, err := a.Read(entry)
	if err != nil {
		b.Fail(a.Name, err)
		return nil
	}
	root, err := parse(data)
	var m *manifest
	if err == nil {
		m, err = newManifest(root)
	}
	if err != nil {
		b.Fail(a.Name, fmt.Errorf("%s cannot be read: %w", entry, err))
	}
	return m
}

const bundledMapping = "BUNDLE-METADATA/com.android.tools.build.obfuscation/proguard.map"

func (b *builder) readBundle(a *archive.Archive) []*apk {
	names := b.bundledMapping(a)
	var modules []*apk
	for _, entry := range a.Files(isModuleManifest) {
		module, _, _ := strings.Cut(entry, "/")
		k := newAPK(a, a.Sub(module), nil, a.ModuleDex(module))
		k.Mapping, k.manifest = names, cmp.Or(b.readManifest(a, entry, androidxml.ParseProto), &manifest{})
		if module != baseModule {
			k.manifest.moveToSplit(module)
		}
		modules = append(modules, k)
	}
	return modules
}

func isModuleManifest(entry string) bool {
	module, rest, _ := strings.Cut(entry, "/")
	return rest == moduleManifest && module != ""
}

// moveToSplit does what bundletool does for a feature module.
func (m *manifest) moveToSplit(name string) {
	for i, c := range m.components {
		if c.split == m.split {
			m.components[i].split = name
		}
	}
	m.split = name
}

func (b *builder) bundledMapping(a *archive.Archive) *r8map.Mapping {
	if !a.Has(bundledMapping) {
		return nil
	}
	data, err := a.Read(bundledMapping)
	return b.parsedMapping(a.NameOf(bundledMapping), data, err)
}
