package jvm

import (
	"cmp"
	"slices"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// DraftTables plans the config's loaders.
func (b *Planner) DraftTables(tables []plan.Table) {
	p := b.newPart(config.AppLoader, config.AppLoader)
	for _, table := range tables {
		b.addDeclared(p, table)
	}
	if first := p.loaders[0]; len(tables) == 1 && len(first.entries) == 1 && first.entries[0].Format == archive.Zip && len(first.modules) == 0 {
		p.main = &first.entries[0]
	}
}

func (b *Planner) addDeclared(p *part, table plan.Table) {
	kind := b.Config.Kinds[cmp.Or(table.Kind, "parent-first")]
	if table.Kind+table.Parent == "" {
		kind = b.Config.Kinds["app"]
	}
	l := &loader{Loader: p.Declare(table.Loader, kind.Kind), entries: table.Entries, assumed: table.Assumed}
	p.loaders = append(p.loaders, l)
	for i, e := range l.entries {
		l.entries[i].Own, l.entries[i].Lenient = table.Owns(e.Name), kind.Reader == config.OwnReader && e.Outer != nil
		// What a Spring Boot archive nests is for the loader that names it.
		if plan.ShapeOf(e.Archive) == plan.BootArchive {
			l.entries[i].Archive = e.Without(bootFolder(e.Archive))
		}
	}
	// The first jar of a child loader is taken for the plugin, unless the table says what its own code is.
	if table.Own == nil && table.Parent != "" {
		markFirstJar(l.entries)
	}
	modulePath := config.Names(table.ModulePath)
	if table.Name == config.AppLoader {
		modulePath = append(modulePath, p.Launch.ModulePath...)
	}
	if l.modules = b.findModules(modulePath); table.Provided {
		plan.Provided(l.entries)
		plan.Provided(l.modules)
	}
}

func markFirstJar(entries []plan.Entry) {
	hasClassDirectory := slices.ContainsFunc(entries, func(e plan.Entry) bool {
		return e.Format == archive.Directory && e.HasClasses()
	})
	if i := slices.IndexFunc(entries, func(e plan.Entry) bool { return e.Group == 0 && e.Format == archive.Zip }); i >= 0 && !hasClassDirectory {
		entries[i].Own = true
	}
}
