package jvm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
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
func (b *Planner) draftBoot(e plan.Entry) {
	p := b.partFor(e.Archive)
	p.reflective = true
	b.Mark(plan.Understood, e)
	boot := &bootLayout{Archive: e.Archive, folder: bootFolder(e.Archive)}
	launcher := plan.Entry{Archive: e.Without(boot.folder), Provided: true}
	root := p.add(config.AppLoader, b.Kind("app"), nil, []plan.Entry{launcher})
	var libraries []string
	for _, element := range boot.elements() {
		if !plan.IsFolder(element.Name) {
			libraries = append(libraries, element.Name)
		}
	}
	boot.OpenAhead(libraries)
	if e.Format == archive.Zip {
		boot.loader = p.add(bootKind, b.Kind(bootKind), root, nil)
		boot.loader.entries = b.packagedPath(p, boot)
	} else {
		boot.loader = p.add(bootKind, b.Kind(bootKind+"-exploded"), root, nil)
		boot.loader.entries = b.explodedPath(p, boot)
	}
	boot.loader.entries = append(b.loaderPath(p, boot), boot.loader.entries...)
	p.boot = boot
}

func bootFolder(a *archive.Archive) string {
	if a.HasUnder("BOOT-INF/") {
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
		if e.Name == boot.classes() || isLibrary && !plan.IsFolder(e.Name) {
			elements = append(elements, e)
		}
	}
	return elements
}

// openElement returns nothing for a file that is no archive and does not claim to be one.
func (b *Planner) openElement(boot *bootLayout, name string) []plan.Entry {
	if plan.IsFolder(name) {
		return []plan.Entry{{Archive: boot.Sub(name), Outer: boot.Archive, Inner: name}}
	}
	if _, err := boot.Nested(name); err != nil && !archive.HasExtension(name, ".jar", ".zip") {
		return nil
	}
	return b.OpenNested(boot.Archive, name)
}

// packagedPath follows the zip's order. The launcher does not read the index here.
func (b *Planner) packagedPath(p *part, boot *bootLayout) []plan.Entry {
	var entries []plan.Entry
	for _, element := range boot.elements() {
		for _, e := range b.openElement(boot, element.Name) {
			if element.Stored || plan.IsFolder(element.Name) {
				e.Lenient = b.Config.Kinds[bootKind].Reader == config.OwnReader
				entries = append(entries, e)
			} else {
				p.skipped = append(p.skipped, skipped{boot.loader, e.Archive, boot.deflated()})
			}
		}
	}
	if classes := boot.Sub(boot.classes()); !boot.Has(boot.classes()) {
		p.skipped = append(p.skipped, skipped{boot.loader, classes, model.Defect{Kind: model.NoDirectoryEntry}})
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
func (b *Planner) explodedPath(p *part, boot *bootLayout) []plan.Entry {
	indexed := b.readIndex(p, boot)
	var entries []plan.Entry
	for _, element := range boot.elements() {
		if !slices.Contains(indexed, element.Name) {
			entries = append(entries, b.openElement(boot, element.Name)...)
		}
	}
	if !boot.Has(boot.classes()) && boot.HasUnder(boot.classes()) {
		entries = append(b.openElement(boot, boot.classes()), entries...)
	}
	for _, name := range indexed {
		if boot.Has(name) {
			entries = append(entries, b.openElement(boot, name)...)
		}
	}
	return entries
}

func (b *Planner) readIndex(p *part, boot *bootLayout) []string {
	index := b.fileIn(boot.Archive, cmp.Or(boot.Attribute("Spring-Boot-Classpath-Index"), boot.folder+"classpath.idx"))
	if index == nil {
		return nil
	}
	var names []string
	for line := range strings.FieldsFuncSeq(index.text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		quoted, opens := strings.CutPrefix(line, `- "`)
		name, closes := strings.CutSuffix(quoted, `"`)
		if opens && closes {
			names = append(names, name)
		} else if strings.TrimSpace(line) != "" {
			p.AddDefect(model.Defect{
				Kind: model.BrokenIndex, Throws: "IllegalStateException", In: index.Artifact, Found: line, Expected: boot.folder + "lib/",
				Loader: boot.loader.Loader, Sources: []*model.Source{asWhole(boot.Archive)},
			})
			return names
		}
	}
	return names
}

// loaderPath opens what PropertiesLauncher puts in front. The working directory
// is taken to be the one that holds the archive.
func (b *Planner) loaderPath(p *part, boot *bootLayout) []plan.Entry {
	if !strings.HasSuffix(boot.MainClass(), ".PropertiesLauncher") {
		return nil
	}
	home := filepath.Dir(boot.File)
	if boot.Format == archive.Directory {
		home = boot.File
	}
	file := cmp.Or(b.fileAt(home, "loader.properties"), b.fileIn(boot.Archive, "loader.properties", boot.classes()+"loader.properties"))
	var entries []plan.Entry
	for _, item := range splitTrimmed(cmp.Or(b.parseProperties(file)["loader.path"], boot.Attribute("Loader-Path")), ",") {
		name := strings.TrimPrefix(item, "file:")
		if !filepath.IsAbs(name) {
			name = filepath.Join(home, name)
		}
		if !plan.Exists(name) {
			p.Notef("%s in loader.path is left out, since there is no %s", item, name)
			continue
		}
		entries = append(entries, b.OpenPaths([]string{name})...)
		jars, _ := plan.ListDirectory(name, func(name string) bool { return archive.HasExtension(name, ".jar", ".zip") }) // a jar has no children
		entries = append(entries, b.OpenPaths(jars)...)
	}
	return entries
}

// bootLayers returns what extract --layers wrote as an image has it, all in one place; nil for anything else.
func (d *distribution) bootLayers() *archive.Archive {
	const mostLayers = 32
	var layers []*archive.Archive
	applications := 0
	for _, name := range d.Files(func(string) bool { return true }) {
		folder, inner, isInFolder := strings.Cut(strings.TrimPrefix(name, d.home), "/")
		if !isInFolder {
			continue
		}
		layer := d.Sub(d.home + folder)
		if !slices.Contains(layers, layer) {
			if layers = append(layers, layer); len(layers) > mostLayers {
				return nil
			}
		}
		if inner == "META-INF/MANIFEST.MF" && layer.Attribute("Spring-Boot-Layers-Index") != "" {
			applications++
		} else if !strings.Contains(inner, "/") && isJavaArchive(inner) {
			if jar, err := layer.Nested(inner); err == nil && isExtractedBoot(jar) {
				applications++
			}
		}
	}
	isForeign := func(layer *archive.Archive) bool {
		return layer.HasUnder("bin/") || len(layer.FilesIn("", isJavaArchive)) > 1
	}
	if applications != 1 || len(layers) < 2 || d.isBuild || len(d.jars("*")) > 0 || slices.ContainsFunc(layers, isForeign) {
		return nil
	}
	return d.Merge(layers...)
}

// isExtractedBoot reports whether a jar is what extract leaves of an application, with its libraries beside it.
func isExtractedBoot(jar *archive.Archive) bool {
	return jar.Attribute("Spring-Boot-Version") != "" && jar.MainClass() != "" && jar.Attribute("Start-Class") == ""
}
