package android

import (
	"cmp"
	"path"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/format/androidxml"
	"github.com/cldoctor/cldoctor/model"
)

// dexerRelease makes a multi-release jar yield its base classes, as it does to D8.
const dexerRelease = 8

// draftBuild plans the app that a build would make of jars, class directories and AARs.
func (b *builder) draftBuild(name string, inputs []*archive.Archive) {
	identity := config.AppLoader
	if name != "" {
		identity = inputs[0].LenientSource(dexerRelease).Library
	}
	p := b.newPart(cmp.Or(name, config.AppLoader), identity)
	l := p.add(config.AppLoader, b.Config.Kinds["path"], nil)
	for _, a := range inputs {
		l.Path = append(l.Path, b.placeBuildInput(p, l, a)...)
	}
}

func (b *builder) placeBuildInput(p *part, l *model.Loader, a *archive.Archive) []model.Element {
	if !p.toDex {
		p.toDex, p.loose = true, true
		p.optional = append(p.optional, b.Config.List("android-desugared")...)
	}
	sources, m := b.classSources(a)
	b.buildInputs = append(b.buildInputs, sources...)
	var elements []model.Element
	for _, s := range sources {
		elements = append(elements, model.Element{Source: s, Own: a.Format == archive.Directory})
	}
	if IsAAR(a) {
		p.compareNativeCopies(l, a, sources)
	}
	if m == nil {
		return elements
	}
	library := newAPK(a, a, m, sources)
	p.requireMinSDK(library)
	// The app's build makes the R classes, and may take a component from a library that is not among the inputs.
	p.optional = append(p.optional, m.pkg+".R;", m.pkg+".R$")
	for _, c := range m.components {
		if class := model.ClassName(c.class); (app{library}).defines(class) {
			p.addRoot(class, l, c.kind, manifestName, library, c.since)
		}
	}
	if l.Parent == nil && len(m.libraries) > 0 {
		p.on[l].declared = cmp.Or(p.on[l].declared, &libraries{})
		p.on[l].declared.names = append(p.on[l].declared.names, m.libraries...)
	}
	return elements
}

// classSources returns the class files that a dexer takes from an input, and an AAR's manifest.
func (b *builder) classSources(a *archive.Archive) ([]*model.Source, *manifest) {
	whole := a.LenientSource(dexerRelease)
	if !IsAAR(a) {
		return []*model.Source{whole}, nil
	}
	var sources []*model.Source
	for _, entry := range a.Files(isLibraryJar) {
		jar, err := a.Nested(entry)
		if err != nil {
			b.Fail(a.Name, err)
			continue
		}
		s := jar.LenientSource(dexerRelease)
		if entry == aarClasses {
			s.Library, s.Coordinates = whole.Library, whole.Coordinates
		}
		sources = append(sources, s)
	}
	if !a.Has(manifestName) {
		return sources, nil
	}
	return sources, b.readManifest(a, manifestName, parseLibraryManifest)
}

func isLibraryJar(entry string) bool {
	return entry == aarClasses || strings.HasPrefix(entry, "libs/") && path.Ext(entry) == ".jar"
}

func parseLibraryManifest(data []byte) (*androidxml.Element, error) {
	if androidxml.IsBinary(data) {
		return androidxml.ParseBinary(data)
	}
	return androidxml.ParseText(data)
}
