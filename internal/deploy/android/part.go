package android

import (
	"slices"
	"strconv"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/model"
)

// anyClass is the pattern that matches every name.
const anyClass = ""

// part is Android's plan.Part. The plan's loaders are templates for those of each level.
type part struct {
	*plan.Plan
	builder *builder
	// on has what the levels make of each loader.
	on     map[*model.Loader]*onDevice
	levels levels
	boot   *model.Loader
	apks   []*apk
	// holders has the APK of each dex source, by the source's name.
	holders map[string]*apk
	patches []*patch
	// installed is the app, where the system makes the loaders.
	installed app
	native    *model.NativeCode
	// packed has the native libraries of the AARs, by entry.
	packed map[string]packedLibrary

	// The roots are complete if something names one, and no code is loose: entered in ways that nothing names.
	complete, loose bool

	// minSDK is zero if no manifest gives it; minSDKOf is the one that does.
	minSDK   int
	minSDKOf string
	toDex    bool
	optional model.Patterns
}

// onDevice is what differs in a loader from level to level.
type onDevice struct {
	// since is the first level on which the app's code can make such a loader.
	since int
	// declared are the device's libraries that the app uses, and inFront those of its test.
	declared, inFront *libraries
	// builtIn are the libraries of the device that a loader context puts on the path.
	builtIn []string
	// splitOf is the base's loader for an isolated split. Levels that isolate
	// nothing put the base's splitsPath behind its path.
	splitOf    *model.Loader
	splitsPath []model.Element
}

func (b *builder) newPart(name, identity string) *part {
	// Two builds of one app must not share their entries in a baseline.
	taken := func(other *part) bool { return other.Identity == identity }
	for n, base := 2, identity; slices.ContainsFunc(b.parts, taken); n++ {
		identity = base + "#" + strconv.Itoa(n)
	}
	p := &part{builder: b, on: map[*model.Loader]*onDevice{}, holders: map[string]*apk{}, packed: map[string]packedLibrary{}}
	p.Plan, b.parts = b.NewPlan(name, identity, p), append(b.parts, p)
	return p
}

func (p *part) add(name string, kind *config.Kind, parent *model.Loader) *model.Loader {
	l := p.AddLoader(name, kind.Kind, parent)
	p.on[l] = &onDevice{since: kind.SinceAPI}
	return l
}

func (p *part) freeName(wanted string) string {
	return freeName(wanted, func(name string) bool { return p.Loader(name) != nil })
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
func (p *part) place(k *apk, own model.Patterns) []model.Element {
	if !slices.Contains(p.apks, k) {
		p.apks = append(p.apks, k)
	}
	if k.note != "" {
		p.Notef("%s", k.note)
	}
	var elements []model.Element
	for _, s := range k.Sources {
		p.holders[s.Name], s.APK = k, &k.APK
		if k.split() == "" || len(s.Classes)+len(s.Defects) > 0 {
			elements = append(elements, model.Element{Source: s, Own: true, OwnClasses: own})
		}
	}
	return elements
}

func (p *part) mappingOf(source string) *r8map.Mapping {
	if k := p.holders[source]; k != nil {
		return k.Mapping
	}
	return nil
}

// requireMinSDK leaves out the levels on which an APK is not installed.
func (p *part) requireMinSDK(k *apk) {
	if k.manifest.minSDK > p.minSDK {
		p.minSDK, p.minSDKOf = k.manifest.minSDK, k.input.Name
	}
}
