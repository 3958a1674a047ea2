package android

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// draftTables plans loaders that the user described: a host with its plugins, patches and libraries.
func (b *builder) draftTables(tables []declared) error {
	p := b.newPart(config.AppLoader, config.AppLoader)
	apps := map[*model.Loader][]app{}
	for _, table := range tables {
		kind := b.Config.Kinds[cmp.Or(table.Kind, "path")]
		if kind.Runtime == config.JVM {
			return b.TableError(table.Loader, "the kind %s exists only on the JVM, but these loaders run on Android", table.Kind)
		}
		l := p.Declare(table.Loader, kind.Kind)
		l.ParentFirst, p.on[l] = slices.Concat(l.ParentFirst, shadowWhitelist(table.Whitelist)), &onDevice{since: kind.SinceAPI, builtIn: table.builtIn}
		apps[l] = b.fillPath(p, l, table)
	}
	for i, table := range tables {
		l := p.Loaders[i]
		if l.Parent == nil && !p.isLibrary(l) {
			b.install(p, l, apps[l], table)
		}
		b.addPatches(p, l, table, apps)
	}
	for i, table := range tables {
		p.addTableRoots(p.Loaders[i], table, apps[p.Loaders[i]])
	}
	for i := 0; p.minSDK == 0 && i < len(p.apks); i++ {
		if p.apks[i].manifest != nil {
			p.requireMinSDK(p.apks[i])
		}
	}
	return nil
}

// fillPath returns the apps that have a manifest.
func (b *builder) fillPath(p *part, l *model.Loader, table declared) []app {
	names := b.mappingFile(table.Mapping)
	var installable []*apk
	for _, a := range plan.Unique(table.Archives) {
		var elements []model.Element
		if IsAAR(a) || b.ToDex && !IsPackage(a) {
			elements = b.placeBuildInput(p, l, a)
		} else {
			for _, k := range b.apksOf(a) {
				if k.Mapping = cmp.Or(names, k.Mapping); k.manifest != nil {
					installable = append(installable, k)
				}
				elements = append(elements, p.place(k, k.ownPackages())...)
			}
		}
		for _, e := range elements {
			e.Provided = table.Provided
			e.Own = !table.Provided && (table.Own == nil && (e.Own || l.Parent != nil && a.Format == archive.Zip) || table.Owns(a.Name))
			l.Path = append(l.Path, e)
		}
	}
	plan.Assume(l, table.Name, table.Assumed)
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

func (p *part) isLibrary(l *model.Loader) bool {
	return slices.ContainsFunc(p.Loaders, func(user *model.Loader) bool {
		return slices.Contains(user.Libraries, l) || slices.Contains(user.AfterLibraries, l)
	})
}

// install applies what the system does for an installed app. It never reads a plugin's manifest.
func (b *builder) install(p *part, l *model.Loader, apps []app, table declared) {
	for _, a := range apps {
		p.requireMinSDK(a[0])
	}
	// A context that comes from a device lists the libraries itself.
	if len(apps) > 0 && (b.LoaderContext == "" || len(table.Libraries)+len(table.builtIn) == 0) {
		p.on[l].declared = apps[0].libraries()
	}
}

// addTableRoots adds the components. A host enters its plugins by reflection, so their code is loose.
func (p *part) addTableRoots(l *model.Loader, table declared, apps []app) {
	if !table.Provided && len(l.Path) > 0 && !p.isLibrary(l) && !p.isPatch(l) && (l.Parent != nil || len(apps) == 0) {
		p.loose = true
	}
	if p.isPatch(l) {
		return
	}
	for _, a := range apps {
		p.addComponents(a, func(string) *model.Loader { return p.runsComponentsOf(l) })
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
