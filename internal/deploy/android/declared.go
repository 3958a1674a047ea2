package android

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// draftTables plans loaders that the user described: a host with its plugins, patches and libraries.
func (b *builder) draftTables(tables []Loader) error {
	p := b.newPlan(config.AppLoader, config.AppLoader)
	apps := map[*loader][]app{}
	for _, table := range tables {
		kind := b.Config.Kinds[cmp.Or(table.Kind, "path")]
		if kind.Runtime == config.JVM {
			return fmt.Errorf("%s:%d: loader %q: the kind %s exists only on the JVM, but these loaders run on Android", b.Config.File, table.Line, table.Name, table.Kind)
		}
		l := p.add(table.Name, kind, p.loader(table.Parent))
		l.parentFirst, l.builtIn = slices.Concat(table.ParentFirst, shadowWhitelist(table.Whitelist)), table.builtIn
		for _, name := range table.Libraries {
			l.libraries = append(l.libraries, p.loader(name))
		}
		for _, name := range table.AfterLibraries {
			l.after = append(l.after, p.loader(name))
		}
		apps[l] = b.fillPath(p, l, table)
	}
	for i, table := range tables {
		l := p.loaders[i]
		if l.parent == nil && !p.isLibrary(l) {
			b.install(p, l, apps[l], table)
		}
		b.addPatches(p, l, table, apps)
	}
	for i, table := range tables {
		p.addTableRoots(p.loaders[i], table, apps[p.loaders[i]])
	}
	for i := 0; p.minSDK == 0 && i < len(p.apks); i++ {
		if p.apks[i].manifest != nil {
			p.requireMinSDK(p.apks[i])
		}
	}
	return nil
}

// fillPath returns the apps that have a manifest.
func (b *builder) fillPath(p *plan, l *loader, table Loader) []app {
	names := b.mappingFile(table.Mapping)
	var installable []*apk
	for _, a := range distinct(table.Archives) {
		var elements []model.Element
		if IsAAR(a) || b.ToDex && !IsPackage(a) {
			elements = b.placeBuildInput(p, l, a)
		} else {
			for _, k := range b.apksOf(a) {
				if k.mapping = cmp.Or(names, k.mapping); k.manifest != nil {
					installable = append(installable, k)
				}
				elements = append(elements, p.place(k, k.ownPackages())...)
			}
		}
		for _, e := range elements {
			e.Provided = table.Provided
			e.Own = !table.Provided && (table.Own == nil && (e.Own || l.parent != nil && a.Format == archive.Zip) || table.Owns(a.Name))
			l.path = append(l.path, e)
		}
	}
	if len(table.Assumed) > 0 {
		assumed := &model.Source{Name: table.Name + " (assumed)", Library: table.Name, Assumed: table.Assumed}
		l.path = append(l.path, model.Element{Source: assumed, Provided: true})
	}
	return join(installable)
}

// ownPackages is nil if the manifest does not tell the APK's own code from its libraries.
func (k *apk) ownPackages() model.Patterns {
	if k.manifest == nil {
		return nil
	}
	if own := k.manifest.ownPackages(); k.holdsCode(own) {
		return own
	}
	return nil
}

func (p *plan) isLibrary(l *loader) bool {
	return slices.ContainsFunc(p.loaders, func(user *loader) bool {
		return slices.Contains(user.libraries, l) || slices.Contains(user.after, l)
	})
}

// install applies what the system does for an installed app. It never reads a plugin's manifest.
func (b *builder) install(p *plan, l *loader, apps []app, table Loader) {
	for _, a := range apps {
		p.requireMinSDK(a[0])
	}
	// A context that comes from a device lists the libraries itself.
	if len(apps) > 0 && (b.LoaderContext == "" || len(table.Libraries)+len(table.builtIn) == 0) {
		l.declared = apps[0].libraries()
	}
}

// addTableRoots adds the components. A host enters its plugins by reflection, so their code is loose.
func (p *plan) addTableRoots(l *loader, table Loader, apps []app) {
	if !table.Provided && len(l.path) > 0 && !p.isLibrary(l) && !p.isPatch(l) && (l.parent != nil || len(apps) == 0) {
		p.loose = true
	}
	if p.isPatch(l) {
		return
	}
	for _, a := range apps {
		p.addComponents(a, func(string) *loader { return p.runsComponentsOf(l) })
	}
}

// shadowWhitelist translates Shadow's notation: a.b is that package, a.b.* its
// direct subpackages, and a.b.** all its subpackages.
func shadowWhitelist(packages []string) model.Patterns {
	var patterns model.Patterns
	for _, name := range packages {
		if parent, deep := strings.CutSuffix(name, ".**"); deep {
			patterns = append(patterns, parent+".*.")
		} else {
			patterns = append(patterns, name+".*;")
		}
	}
	return patterns
}
