package jvm

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"
	"github.com/cldoctor/cldoctor/model"
)

const moduleInfo = "module-info.class"

// findModules opens a module path. Each element is a module or a directory of
// them; the modules of one directory share a group.
func (b *Planner) findModules(paths []string) []plan.Entry {
	var entries []plan.Entry
	var elements []string
	for _, name := range paths {
		elements = append(elements, b.Matches(name)...)
	}
	for _, name := range elements {
		if strings.Contains(name, "!/") && !plan.Exists(name) {
			entries = append(entries, b.nestedModules(name)...)
			continue
		}
		if !plan.Exists(name) || plan.IsFile(name) || plan.IsFile(filepath.Join(name, moduleInfo)) {
			entries = append(entries, b.OpenPaths([]string{name})...)
			continue
		}
		children, err := plan.ListDirectory(name, func(child string) bool {
			return strings.HasSuffix(child, ".jar") || strings.HasSuffix(child, ".jmod") || plan.IsFile(filepath.Join(name, child, moduleInfo))
		})
		if err == nil && len(children) == 0 {
			err = fmt.Errorf("the directory holds no jar and no %s", moduleInfo)
		}
		if err != nil {
			b.Fail(name, err)
		}
		entries = append(entries, b.Unordered(b.OpenPaths(children))...)
	}
	return b.Distinct(entries)
}

// nestedModules opens an element that lies in an archive.
func (b *Planner) nestedModules(name string) []plan.Entry {
	entries := b.Expand(name, plan.AsJava)
	if len(entries) != 1 || entries[0].Format != archive.Directory || entries[0].Has(moduleInfo) {
		return entries
	}
	var children []string
	for _, child := range entries[0].Files(func(name string) bool {
		return plan.MatchesAny([]string{"*.{jar,jmod}", "*/" + moduleInfo}, name)
	}) {
		children = append(children, path.Join(entries[0].Inner, strings.TrimSuffix(child, moduleInfo)))
	}
	return b.Unordered(b.OpenNested(entries[0].Outer, children...))
}

// module is a module-path entry with its descriptor, read or derived.
type module struct {
	*classfile.Module
	element   model.Element
	automatic bool
	// fault says why the JVM can derive no descriptor.
	fault model.Defect
}

// describeModule returns nil for an entry whose descriptor cannot be read.
func (b *Planner) describeModule(p *part, e plan.Entry) *module {
	release := p.graph.Platform.Level()
	m := b.readModule(e, release)
	if m != nil && p.jdkModules[m.Name] == nil {
		m.element = b.patched(p, m.Name, e).ElementAt(release)
	}
	if e.IsJmod {
		p.Notef("JMOD files are checked as jlink links them; java itself takes none on its module path")
	}
	return m
}

func (b *Planner) readModule(e plan.Entry, release int) *module {
	m := &module{element: e.ElementAt(release)}
	name := descriptorEntry(e.Archive, release)
	if name == "" {
		b.deriveModule(m, e)
		return m
	}
	data, err := e.Read(name)
	if err == nil {
		m.Module, err = classfile.ParseModule(data)
	}
	if err != nil {
		b.Fail(e.NameOf(name), err)
		return nil
	}
	return m
}

func descriptorEntry(a *archive.Archive, release int) string {
	if a.Format == archive.Zip && isTrue(a.Attribute("Multi-Release")) {
		for version := release; version > 8; version-- {
			if name := "META-INF/versions/" + strconv.Itoa(version) + "/" + moduleInfo; a.Has(name) {
				return name
			}
		}
	}
	if a.Has(moduleInfo) {
		return moduleInfo
	}
	return ""
}

// deriveModule makes an automatic module of a plain jar.
func (b *Planner) deriveModule(m *module, e plan.Entry) {
	m.automatic, m.Module = true, &classfile.Module{Name: e.Attribute("Automatic-Module-Name")}
	if e.MainClass() != "" {
		m.MainClass = model.ClassName(e.MainClass())
	}
	if m.Name == "" {
		m.Name = automaticName(filepath.Base(e.Name))
	}
	if !isQualifiedName(m.Name) {
		m.fault = model.Defect{Kind: model.InvalidModuleName}
	}
	packages := map[model.Name]bool{}
	for _, class := range m.element.Source.Classes {
		if packages[class.Package()] = true; class.Package() == 0 {
			m.fault = model.Defect{Kind: model.ClassInNoPackage, Found: class.Binary()}
		}
	}
	for _, file := range e.FilesIn(servicefile.Folder, isQualifiedName) {
		provision := classfile.Provision{Service: model.ClassName(path.Base(file))}
		for _, provider := range listedNames(b.fileIn(e.Archive, file)) {
			provision.Providers = append(provision.Providers, model.ClassName(provider))
			if !packages[model.ClassName(provider).Package()] {
				m.fault = model.Defect{Kind: model.ForeignProvider, Entries: []string{file}, Found: provider}
			}
		}
		if len(provision.Providers) > 0 {
			m.Provides = append(m.Provides, provision)
		}
	}
}

var (
	versionSuffix    = regexp.MustCompile(`-\d+(\.|$)`)
	nonAlphanumerics = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// automaticName derives a module's name from that of its file, as ModuleFinder.of specifies.
func automaticName(file string) string {
	name := strings.TrimSuffix(file, ".jar")
	if at := versionSuffix.FindStringIndex(name); at != nil {
		name = name[:at[0]]
	}
	return strings.Trim(nonAlphanumerics.ReplaceAllString(name, "."), ".")
}

var javaKeywords = strings.Fields(`_ abstract assert boolean break byte case catch char class const continue default do
	double else enum extends false final finally float for goto if implements import instanceof int interface long native
	new null package private protected public return short static strictfp super switch synchronized this throw throws
	transient true try void volatile while`)

func isQualifiedName(name string) bool {
	isForeign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' }
	for part := range strings.SplitSeq(name, ".") {
		if part == "" || unicode.IsDigit([]rune(part)[0]) || strings.ContainsFunc(part, isForeign) || slices.Contains(javaKeywords, part) {
			return false
		}
	}
	return true
}
