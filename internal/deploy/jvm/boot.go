package jvm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

const bootKind = "spring-boot"

// bootLayout is a Spring Boot jar or war, packaged or exploded.
type bootLayout struct {
	*archive.Archive
	// folder is BOOT-INF/ or WEB-INF/.
	folder string
	loader *loader
}

// draftBoot plans what Spring Boot's launcher makes: the archive's root on the
// class path, and under that one loader for all that is nested.
func (b *builder) draftBoot(e entry) {
	p := b.planFor(e.Archive)
	p.reflective = true
	boot := &bootLayout{Archive: e.Archive, folder: bootFolder(e.Archive)}
	launcher := entry{Archive: e.Without(boot.folder), provided: true}
	root := p.add(config.AppLoader, b.kind("app"), nil, []entry{launcher})
	if e.Format == archive.Zip {
		boot.loader = p.add(bootKind, b.kind(bootKind), root, nil)
		boot.loader.ignoresClassPath = true
		boot.loader.entries = b.packagedPath(p, boot)
	} else {
		boot.loader = p.add(bootKind, b.kind(bootKind+"-exploded"), root, nil)
		boot.loader.entries = b.explodedPath(p, boot)
	}
	boot.loader.entries = append(b.loaderPath(p, boot), boot.loader.entries...)
	p.later(func() {
		p.open(manifestGrants(e.Archive))
		b.addBootRoots(p, boot)
	})
}

func bootFolder(a *archive.Archive) string {
	if hasFileUnder(a, "BOOT-INF/") {
		return "BOOT-INF/"
	}
	return "WEB-INF/"
}

func (boot *bootLayout) classes() string { return boot.folder + "classes/" }

// elements returns the entries that the launcher takes, in the archive's order.
func (boot *bootLayout) elements() []archive.Entry {
	var elements []archive.Entry
	for e := range boot.Entries() {
		isLibrary := strings.HasPrefix(e.Name, boot.folder+"lib/") || boot.folder == "WEB-INF/" && strings.HasPrefix(e.Name, "WEB-INF/lib-provided/")
		if e.Name == boot.classes() || isLibrary && !isFolder(e.Name) {
			elements = append(elements, e)
		}
	}
	return elements
}

// openElement returns nothing for a file that is no archive and does not claim to be one.
func (b *builder) openElement(boot *bootLayout, name string) []entry {
	if isFolder(name) {
		return []entry{{Archive: boot.Sub(name), outer: boot.Archive, inner: name}}
	}
	if _, err := boot.Nested(name); err != nil && !hasSuffixFold(name, ".jar", ".zip") {
		return nil
	}
	return b.openNested(boot.Archive, name)
}

// packagedPath follows the zip's order. The launcher does not read the index here.
func (b *builder) packagedPath(p *plan, boot *bootLayout) []entry {
	var entries []entry
	for _, element := range boot.elements() {
		for _, e := range b.openElement(boot, element.Name) {
			if element.Stored || isFolder(element.Name) {
				e.lenient = true
				entries = append(entries, e)
			} else {
				p.later(func() { p.skipped(boot.loader, e.Archive, boot.deflated()) })
			}
		}
	}
	if classes := boot.Sub(boot.classes()); !boot.Has(boot.classes()) {
		p.later(func() { p.skipped(boot.loader, classes, model.Defect{Kind: model.NoDirectoryEntry}) })
	}
	return entries
}

func (boot *bootLayout) deflated() model.Defect {
	d := model.Defect{Kind: model.CompressedNestedJar}
	// The loader of Spring Boot 3.1 and older, which later releases offer as "classic".
	if boot.Has("org/springframework/boot/loader/jar/JarFileEntries.class") {
		d.Throws = "IllegalStateException"
	}
	return d
}

// explodedPath has what the index leaves out, and then the index.
func (b *builder) explodedPath(p *plan, boot *bootLayout) []entry {
	indexed := b.readIndex(p, boot)
	var entries []entry
	for _, element := range boot.elements() {
		if !slices.Contains(indexed, element.Name) {
			entries = append(entries, b.openElement(boot, element.Name)...)
		}
	}
	if !boot.Has(boot.classes()) && hasFileUnder(boot.Archive, boot.classes()) {
		entries = append(b.openElement(boot, boot.classes()), entries...)
	}
	for _, name := range indexed {
		if boot.Has(name) {
			entries = append(entries, b.openElement(boot, name)...)
		}
	}
	return entries
}

func (b *builder) readIndex(p *plan, boot *bootLayout) []string {
	index := b.fileIn(boot.Archive, cmp.Or(boot.Attribute("Spring-Boot-Classpath-Index"), boot.folder+"classpath.idx"))
	if index == nil {
		return nil
	}
	var names []string
	for line := range strings.FieldsFuncSeq(index.text, isLineEnd) {
		quoted, opens := strings.CutPrefix(line, `- "`)
		name, closes := strings.CutSuffix(quoted, `"`)
		if opens && closes {
			names = append(names, name)
		} else if strings.TrimSpace(line) != "" {
			p.defect(model.Defect{
				Kind: model.BrokenIndex, Throws: "IllegalStateException", In: index.Artifact, Found: line, Expected: boot.folder + "lib/",
				Loader: boot.loader.Loader, Sources: []*model.Source{outline(boot.Archive)},
			})
			return names
		}
	}
	return names
}

// loaderPath opens what PropertiesLauncher puts in front. The working directory
// is taken to be the one that holds the archive.
func (b *builder) loaderPath(p *plan, boot *bootLayout) []entry {
	if !strings.HasSuffix(strings.TrimSpace(boot.Attribute("Main-Class")), ".PropertiesLauncher") {
		return nil
	}
	home := filepath.Dir(boot.File)
	if boot.Format == archive.Directory {
		home = boot.File
	}
	file := cmp.Or(b.fileAt(home, "loader.properties"), b.fileIn(boot.Archive, "loader.properties", boot.classes()+"loader.properties"))
	var entries []entry
	for _, item := range splitTrimmed(cmp.Or(b.parseProperties(file)["loader.path"], boot.Attribute("Loader-Path")), ",") {
		name := strings.TrimPrefix(item, "file:")
		if !filepath.IsAbs(name) {
			name = filepath.Join(home, name)
		}
		if !exists(name) {
			p.notef("%s in loader.path is left out, since there is no %s", item, name)
			continue
		}
		entries = append(entries, b.openPaths([]string{name})...)
		jars, _ := listDirectory(name, func(name string) bool { return hasSuffixFold(name, ".jar", ".zip") }) // a jar has no children
		entries = append(entries, b.openPaths(jars)...)
	}
	return entries
}
