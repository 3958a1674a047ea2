package android

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/model"
)

// The rules whose findings this package adds to or refines.
const (
	classVersion         = "class-version"
	delegateLastOverride = "delegate-last-override"
	duplicateClass       = "duplicate-class"
	linkageError         = "linkage-error"
	missingClass         = "missing-class"
	parentFirstShadow    = "parent-first-shadow"
	shadowedCoreClass    = "shadowed-core-class"
	unloadableCode       = "unloadable-code"
)

// anyClass is the pattern that matches every name.
const anyClass = ""

// plan is a deployable on all levels at once.
type plan struct {
	name, identity string
	settings       config.Settings
	// loaders has each loader after those that it delegates to.
	loaders []*loader
	apks    []*apk
	// holders has the APK of each dex source, by the source's name.
	holders map[string]*apk
	patches []*patch

	roots  []root
	rooted map[rootKey]bool
	// The roots are complete if something names one, and no code is loose: entered in ways that nothing names.
	complete, loose bool

	// minSDK is zero if no manifest gives it; minSDKOf is the one that does.
	minSDK   int
	minSDKOf string
	toDex    bool
	optional model.Patterns
	defects  []defect
	notes    []string
}

// loader is a model.Loader on all levels at once.
type loader struct {
	name string
	kind *model.Kind
	// since is the first level on which the app's code can make such a loader.
	since            int
	parent           *loader
	libraries, after []*loader
	path             []model.Element
	parentFirst      model.Patterns

	// declared are the device's libraries that the app uses, and inFront those of its test.
	declared, inFront *libraries
	// builtIn are the libraries of the device that a loader context puts on the path.
	builtIn []string
	// splitOf is the base's loader for an isolated split. Levels that isolate
	// nothing put the base's splitsPath behind its path.
	splitOf    *loader
	splitsPath []model.Element
}

// defect is a model.Defect on some levels. A bound of zero is open.
type defect struct {
	model.Defect
	loader   *loader
	from, to int
}

func (b *builder) newPlan(name, identity string) *plan {
	// Two builds of one app must not share their entries in a baseline.
	taken := func(other *plan) bool { return other.identity == identity }
	for n, base := 2, identity; slices.ContainsFunc(b.plans, taken); n++ {
		identity = base + "#" + strconv.Itoa(n)
	}
	p := &plan{name: name, identity: identity, settings: b.Config.For(name), holders: map[string]*apk{}, rooted: map[rootKey]bool{}}
	b.plans = append(b.plans, p)
	return p
}

func (p *plan) add(name string, kind *config.Kind, parent *loader) *loader {
	l := &loader{name: name, kind: kind.Kind, since: kind.SinceAPI, parent: parent}
	p.loaders = append(p.loaders, l)
	return l
}

func (p *plan) loader(name string) *loader {
	if i := slices.IndexFunc(p.loaders, func(l *loader) bool { return l.name == name }); i >= 0 {
		return p.loaders[i]
	}
	return nil
}

func (p *plan) freeName(wanted string) string {
	return freeName(wanted, func(name string) bool { return p.loader(name) != nil })
}

// freeName numbers a loader's name if another loader has it.
func freeName(wanted string, taken func(string) bool) string {
	name := wanted
	for n := 2; taken(name) || name == config.PlatformParent || name == config.BootParent; n++ {
		name = wanted + "-" + strconv.Itoa(n)
	}
	return name
}

// place returns an APK's elements on a path. Its own code is what the patterns
// name, or with none all of it. A split without code has no element.
func (p *plan) place(k *apk, own model.Patterns) []model.Element {
	if !slices.Contains(p.apks, k) {
		p.apks = append(p.apks, k)
	}
	if k.note != "" {
		p.notef("%s", k.note)
	}
	var elements []model.Element
	for _, s := range k.sources {
		p.holders[s.Name] = k
		if k.split() == "" || len(s.Classes)+len(s.Defects) > 0 {
			elements = append(elements, model.Element{Source: s, Own: true, OwnClasses: own})
		}
	}
	return elements
}

func (p *plan) mappingOf(source string) *r8map.Mapping {
	if k := p.holders[source]; k != nil {
		return k.mapping
	}
	return nil
}

// requireMinSDK leaves out the levels on which an APK is not installed.
func (p *plan) requireMinSDK(k *apk) {
	if k.manifest.minSDK > p.minSDK {
		p.minSDK, p.minSDKOf = k.manifest.minSDK, k.input.Name
	}
}

func (p *plan) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}
