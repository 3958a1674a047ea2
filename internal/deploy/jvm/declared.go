package jvm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// declared is a [[loader]] table with its path opened.
type declared struct {
	config.Loader
	entries []entry
}

// draftDeclared plans the config's loaders. The class path of the command line
// replaces the path of the loader named app, or becomes that loader.
func (b *builder) draftDeclared(commandLine []entry) error {
	hasCommandLine := len(commandLine)+len(b.launch.modulePath) > 0
	var tables []declared
	for _, l := range b.Config.Loaders {
		if l.Name == config.AppLoader && hasCommandLine {
			l.ModulePath = nil
			tables = append(tables, declared{l, commandLine})
		} else {
			tables = append(tables, declared{l, b.expandFlat(names(l.Path), asInput)})
		}
	}
	if !slices.ContainsFunc(tables, func(d declared) bool { return d.Name == config.AppLoader }) {
		child := slices.IndexFunc(tables, func(d declared) bool { return d.Parent == config.AppLoader })
		if hasCommandLine {
			tables = slices.Insert(tables, 0, declared{config.Loader{Name: config.AppLoader}, commandLine})
		} else if child >= 0 {
			return b.loaderError(tables[child], "its parent is %q, but no [[loader]] has that name and the command line has no jar", config.AppLoader)
		}
	}
	if b.takeDeclared(tables) {
		return nil
	}
	p := b.newPlan(config.AppLoader, config.AppLoader)
	built := map[string]*loader{}
	for _, table := range tables {
		built[table.Name] = b.addDeclared(p, table, built)
	}
	if first := p.loaders[0]; len(tables) == 1 && len(first.entries) == 1 && first.entries[0].Format == archive.Zip && len(first.modules) == 0 {
		p.main = &first.entries[0]
	}
	return nil
}

func (b *builder) loaderError(table declared, format string, args ...any) error {
	return fmt.Errorf("%s:%d: loader %q: %s", b.Config.File, table.Line, table.Name, fmt.Sprintf(format, args...))
}

func (b *builder) addDeclared(p *plan, table declared, built map[string]*loader) *loader {
	kind := "parent-first"
	if table.Parent == "" {
		kind = "app"
	}
	kind = cmp.Or(table.Kind, kind)
	markOwn(table)
	for i, e := range table.entries {
		// What a Spring Boot archive nests is for the loader that names it.
		if table.entries[i].lenient = kind == bootKind && e.outer != nil; shapeOf(e.Archive) == bootArchive {
			table.entries[i].Archive = e.Without(bootFolder(e.Archive))
		}
	}
	l := p.add(table.Name, b.kind(kind), built[table.Parent], table.entries)
	l.ignoresClassPath = kind == bootKind || strings.HasPrefix(kind, config.Tomcat)
	l.BootParent = table.Parent == config.BootParent
	l.ParentFirst = table.ParentFirst
	for _, name := range table.Libraries {
		l.Libraries = append(l.Libraries, built[name].Loader)
	}
	for _, name := range table.AfterLibraries {
		l.AfterLibraries = append(l.AfterLibraries, built[name].Loader)
	}
	modulePath := names(table.ModulePath)
	if table.Name == config.AppLoader {
		modulePath = append(modulePath, b.launch.modulePath...)
	}
	l.modules = b.findModules(modulePath)
	if table.Provided {
		provided(l.entries)
		provided(l.modules)
	}
	if container := b.Config.Containers[kind]; container != nil && container.Javax != "" {
		p.later(func() { l.Kind = b.declaredVersion(p, l, container) })
	}
	if len(table.Assumed) > 0 {
		p.later(func() { assume(l.Loader, table.Name, table.Assumed) })
	}
	return l
}

// declaredVersion returns the kind that "tomcat" or "jetty" stands for, given the servlet API in use.
func (b *builder) declaredVersion(p *plan, l *loader, c *config.Container) *model.Kind {
	above := p.loaders[:slices.Index(p.loaders, l)]
	namespace := cmp.Or(bundledNamespace(above), b.usedNamespace([]*loader{l}, &webDescriptor{}))
	if namespace != javax {
		return l.Kind
	}
	return b.kind(b.versionFor(c, namespace).Kind)
}

// markOwn takes the first jar of a child loader for the plugin, unless the
// table says what its own code is or has a class directory.
func markOwn(table declared) {
	for i, e := range table.entries {
		table.entries[i].own = table.Owns(e.Name)
	}
	if table.Own == nil && table.Parent != "" {
		markFirstJar(table.entries)
	}
}

func markFirstJar(entries []entry) {
	hasClassDirectory := slices.ContainsFunc(entries, func(e entry) bool {
		return e.Format == archive.Directory && firstFile(e.Archive, isClassFile) != ""
	})
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.group == 0 && e.Format == archive.Zip }); i >= 0 && !hasClassDirectory {
		entries[i].own = true
	}
}

// assume puts classes that cannot be read at the end of a loader's path.
func assume(l *model.Loader, provider string, classes model.Patterns) {
	source := &model.Source{Name: provider + " (assumed)", Library: l.Name, Assumed: classes}
	l.Path = append(l.Path, model.Element{Source: source, Provided: true})
}
