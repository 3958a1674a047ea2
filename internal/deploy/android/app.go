package android

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

const firstWithIsolatedSplits = 26

// app is what a device installs under one package name: a base and its splits, in that order.
type app []*apk

func (a app) manifest() *manifest { return a[0].manifest }

func (a app) has(split string) bool {
	return slices.ContainsFunc(a, func(k *apk) bool { return k.split() == split })
}

// draftPackages plans each app, with its tests, and one loader for all loose dex code.
func (b *builder) draftPackages(name string, inputs []*archive.Archive) {
	var loose, installable []*apk
	for _, a := range inputs {
		if formatOf(a) != otherFormat && len(b.apks) > 0 {
			a.ReleaseOthers()
		}
		for _, k := range b.apksOf(a) {
			switch {
			case k.manifest != nil:
				installable = append(installable, k)
			case formatOf(k.files) == apkFormat:
				b.draftLoose(k.Name, []*apk{k})
			default:
				loose = append(loose, k)
			}
		}
	}
	apps := join(installable)
	for _, a := range apps {
		tests := slices.DeleteFunc(slices.Clone(apps), func(test app) bool { return !test.tests(a) })
		for _, test := range tests {
			b.draftApp(a, test, len(tests) > 1)
		}
		if len(tests) == 0 && !slices.ContainsFunc(apps, a.tests) {
			b.draftApp(a, nil, false)
		}
	}
	if len(loose) > 0 {
		b.draftLoose(cmp.Or(name, config.AppLoader), loose)
	}
}

func (a app) tests(other app) bool {
	target := a.manifest().instruments
	return target != "" && target == other.manifest().pkg && other.manifest().instruments == ""
}

// join gives each split to the base of its package: the one from the same
// file, else of the same version, else from the same directory.
func join(apks []*apk) []app {
	var apps []app
	for _, k := range apks {
		if k.split() == "" {
			apps = append(apps, app{k})
		}
	}
	for _, k := range apks {
		if k.split() == "" {
			continue
		}
		best, closest := -1, 0
		for i, a := range apps {
			if closeness := a.closeness(k); closeness > closest {
				best, closest = i, closeness
			}
		}
		if best < 0 {
			apps = append(apps, app{k})
		} else {
			apps[best] = append(apps[best], k)
		}
	}
	for _, a := range apps {
		slices.SortStableFunc(a, bySplit)
	}
	return apps
}

// closeness is zero for a split that cannot be this app's.
func (a app) closeness(split *apk) int {
	base := a[0]
	switch {
	case a.has(split.split()):
		return 0
	case base.input == split.input:
		return 5
	case base.manifest.pkg != split.manifest.pkg:
		return 0
	}
	closeness := 1
	if base.manifest.versionCode == split.manifest.versionCode {
		closeness += 2
	}
	if filepath.Dir(base.Name) == filepath.Dir(split.Name) {
		closeness++
	}
	return closeness
}

func (b *builder) draftLoose(name string, apks []*apk) {
	identity := config.AppLoader
	if name != config.AppLoader && len(apks[0].Sources) > 0 {
		identity = apks[0].Sources[0].Library
	}
	p := b.newPart(name, identity)
	l := p.add(config.AppLoader, b.Config.Kinds["path"], nil)
	for _, k := range apks {
		l.Path = append(l.Path, p.place(k, nil)...)
	}
	p.loose = true
}

// draftApp plans an app as the system loads it, under instrumentation if there is a test.
func (b *builder) draftApp(a, test app, namedAfterTest bool) {
	m, title := a.manifest(), a[0]
	if namedAfterTest {
		title = test[0]
	}
	p := b.newPart(title.input.Name, cmp.Or(title.manifest.pkg, config.AppLoader))
	base := p.add(config.AppLoader, b.kindOf(m), nil)
	p.on[base].declared, p.on[base].since = a.libraries(), 0
	own := m.ownPackages()
	if len(m.components) == 0 && !a[0].holdsCode(own) {
		own = nil
	}
	inOrder := []*apk(a)
	if test != nil {
		inOrder = slices.Concat(test[:1], a[:1], test[1:], a[1:])
		p.on[base].inFront = test.libraries()
		p.Notef("%s tests %s, so its classes come first in the app's loader", test[0].Name, a[0].Name)
	}
	loaders := map[string]*model.Loader{}
	for _, k := range inOrder {
		elements := p.place(k, own)
		if k.split() == "" || !m.isolatedSplits || !a.has("") {
			base.Path = append(base.Path, elements...)
			continue
		}
		p.on[base].splitsPath = append(p.on[base].splitsPath, elements...)
		if slices.Contains(a, k) && len(elements) > 0 {
			b.splitLoader(p, a, k, base, loaders).Path = elements
		}
	}
	for _, installed := range []app{a, test} {
		p.addComponents(installed, func(split string) *model.Loader { return cmp.Or(loaders[split], base) })
	}
	if test != nil {
		p.addTests(test[0], append(own, test.manifest().pkg+"."), base)
	}
	p.installed, p.native = a, p.readNativeCode(append(slices.Clone(a), test...))
	p.noteWhatIsAbsent(a, base)
	p.requireMinSDK(a[0])
	if test != nil {
		p.requireMinSDK(test[0])
	}
}

func (b *builder) kindOf(m *manifest) *config.Kind {
	if m.delegateLast {
		return b.Config.Kinds["delegate-last"]
	}
	return b.Config.Kinds["path"]
}

// splitLoader returns the loader of an isolated split, under that of the split it builds on.
func (b *builder) splitLoader(p *part, a app, k *apk, base *model.Loader, loaders map[string]*model.Loader) *model.Loader {
	if l, visited := loaders[k.split()]; visited {
		if l == nil {
			p.notInstallable(k, base, model.Defect{Kind: model.SplitCycle})
		}
		return cmp.Or(l, base)
	}
	loaders[k.split()] = nil
	parent := base
	if dependency := k.manifest.dependency; dependency != "" && dependency != baseModule {
		if i := slices.IndexFunc(a, func(other *apk) bool { return other.split() == dependency }); i >= 0 {
			parent = b.splitLoader(p, a, a[i], base, loaders)
		} else {
			p.notInstallable(k, base, model.Defect{Kind: model.MissingSplit, Expected: dependency})
		}
	}
	l := p.add(p.freeName(k.split()), b.kindOf(k.manifest), parent)
	p.on[l].splitOf, p.on[l].since, loaders[k.split()] = base, 0, l
	return l
}

func (p *part) notInstallable(k *apk, l *model.Loader, d model.Defect) {
	d.In, d.Sources, d.Uninstallable = k.Artifact, k.Sources[:min(1, len(k.Sources))], true
	d.Loader = l
	p.AddDefectOn(firstWithIsolatedSplits, math.MaxInt, d)
}

// noteWhatIsAbsent keeps an app that is given only in part from looking broken.
func (p *part) noteWhatIsAbsent(a app, base *model.Loader) {
	switch m := a.manifest(); {
	case m.split != "":
		p.Notef("%s is a split of %s, whose base APK is not among the inputs, so missing classes are not reported", a[0].Name, m.pkg)
		p.optional = append(p.optional, anyClass)
	case m.instruments != "":
		p.Notef("%s tests %s, which is not among the inputs, so missing classes are not reported", a[0].Name, m.instruments)
		p.optional = append(p.optional, anyClass)
		p.addTests(a[0], model.Patterns{m.pkg + ".", m.instruments + "."}, base)
	case m.withoutCode && a[0].hasClasses():
		p.AddDefect(model.Defect{Loader: base, Kind: model.DeclaresNoCode, In: a[0].Artifact, Sources: a[0].Sources[:1]})
	}
	var absent []string
	for _, c := range a.manifest().components {
		if !a.has(c.split) && c.split != "" {
			absent = append(absent, c.split)
		}
	}
	if len(absent) > 0 {
		p.Notef("the manifest names components in splits that are not among the inputs: %s", strings.Join(plan.Unique(absent), ", "))
	}
}
