package inspect

import (
	"reflect"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// Trace is how one class is looked up, in each deployable and on each platform.
type Trace struct {
	Class   string   `json:"class"`
	Results []result `json:"results"`
	// Similar has classes of the same simple name, if nothing has this one.
	Similar []string `json:"similar,omitempty"`
}

// result holds for one deployable, on the JVM or on a run of Android levels.
type result struct {
	Deployable      string `json:"deployable"`
	Platform        string `json:"platform"`
	PlatformGuessed bool   `json:"platform_guessed,omitempty"`
	APILevels       []int  `json:"api_levels,omitempty"`
	// ShippedAs is the name that a shrinker gave the class, and that loaders look up.
	ShippedAs string `json:"shipped_as,omitempty"`
	answer
}

type answer struct {
	Lookups []lookup    `json:"lookups"`
	Copies  []classCopy `json:"copies"`
}

type lookup struct {
	Loader string `json:"loader"`
	Kind   string `json:"kind"`
	outcome
	Steps []step `json:"steps"`
}

type step struct {
	// Depth counts the loaders that delegated to get here.
	Depth  int        `json:"depth"`
	Loader string     `json:"loader"`
	Step   model.Step `json:"step"`
	// Found is the source where the step ends the search.
	Found *string `json:"found"`
	Note  string  `json:"note,omitempty"`

	// place words where the step looks, and candidates counts the copies that may win there.
	place      string
	candidates int
}

type classCopy struct {
	Loader string `json:"loader"`
	Source string `json:"source"`
	Module string `json:"module,omitempty"`
	// State is "loaded", "candidate", "rejected" or "hidden".
	State string `json:"state"`
	// Identical compares it with the first copy, if both can be compared.
	Identical *bool `json:"identical,omitempty"`

	copy model.Copy
}

// Which traces a class, given as a person might paste it: with dots or slashes,
// as a descriptor or a file name, or by its simple name if that is unique, and by its original
// name if there is a mapping. It reads only the class and its supertypes.
func Which(deployables []*model.Deployable, typed, loader string) *Trace {
	class, similar := identify(deployables, typed)
	t := &Trace{Class: class.Binary(), Results: []result{}, Similar: similar}
	for _, d := range deployables {
		for _, shipped := range d.ShippedNames(class) {
			for _, r := range results(d, shipped, loader) {
				if shipped != class {
					r.ShippedAs = shipped.Binary()
				}
				t.Results = append(t.Results, r)
			}
		}
	}
	return t
}

func results(d *model.Deployable, class model.Name, loader string) (list []result) {
	for _, g := range d.Graphs {
		a, level := ask(g, class, loader), g.Platform.Level()
		if last := len(list) - 1; last >= 0 && reflect.DeepEqual(list[last].answer, a) {
			list[last].APILevels[1] = level
			continue
		}
		r := result{Deployable: d.Name, Platform: model.PlatformName(g.Platform), PlatformGuessed: g.PlatformGuessed, answer: a}
		if g.Platform.Runtime() == model.ART {
			r.Platform, r.PlatformGuessed, r.APILevels = "android", false, []int{level, level}
		}
		list = append(list, r)
	}
	return list
}

func identify(deployables []*model.Deployable, typed string) (class model.Name, similar []string) {
	name := strings.TrimSuffix(strings.TrimSpace(typed), ".class")
	if element := strings.TrimLeft(name, "["); strings.HasPrefix(element, "L") && strings.HasSuffix(element, ";") {
		name = element[1 : len(element)-1]
	}
	name = strings.ReplaceAll(name, ".", "/")
	// Source code spells p.Outer$Inner with a dot.
	for nested := name; ; {
		if class := model.ClassName(nested); exists(deployables, class) {
			return class, nil
		}
		last := strings.LastIndexByte(nested, '/')
		if last < 0 {
			break
		}
		nested = nested[:last] + "$" + nested[last+1:]
	}
	similar = namesakes(deployables, name[strings.LastIndexByte(name, '/')+1:])
	if len(similar) == 1 && !strings.Contains(name, "/") {
		return model.ClassName(similar[0]), nil
	}
	return model.ClassName(name), similar
}

func exists(deployables []*model.Deployable, class model.Name) bool {
	for _, d := range deployables {
		if d.ShippedNames(class)[0] != class {
			return true
		}
		for _, g := range d.Graphs {
			if g.Platform.Locate(class) != model.NoTier ||
				slices.ContainsFunc(g.AllLoaders(), func(l *model.Loader) bool { return g.Copies(l, class) != nil }) {
				return true
			}
		}
	}
	return false
}

func namesakes(deployables []*model.Deployable, simple string) []string {
	var names []string
	suffix := "." + simple
	for _, d := range deployables {
		for _, l := range d.Newest().AllLoaders() {
			for _, e := range l.Path {
				for _, class := range e.Source.Classes {
					name := class.Binary()
					if a := e.Source.APK; a != nil {
						name = a.Mapping.Original(name)
					}
					if strings.HasSuffix(name, suffix) {
						names = append(names, name)
					}
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func ask(g *model.Graph, class model.Name, only string) answer {
	a := answer{Lookups: []lookup{}, Copies: copiesOf(g, class)}
	linker := link.New(g)
	for _, l := range askers(g, only) {
		loaded := linker.Load(l, class)
		_, steps := g.Trace(l, class)
		a.Lookups = append(a.Lookups, lookup{Loader: l.Name, Kind: l.Kind.Name, outcome: outcomeOf(loaded), Steps: describeSteps(steps)})
		for i := range a.Copies {
			a.Copies[i].mark(loaded)
		}
	}
	slices.SortStableFunc(a.Copies, func(a, b classCopy) int { return slices.Index(states, a.State) - slices.Index(states, b.State) })
	for i := 1; i < len(a.Copies); i++ {
		if first, other := a.Copies[0].digest(), a.Copies[i].digest(); first != "" && other != "" {
			a.Copies[i].Identical = new(first == other)
		}
	}
	for i := range a.Copies {
		a.Copies[i].copy = model.Copy{} // so that answers compare by what they say
	}
	return a
}

// The states of a copy, in the order of the list.
const (
	stateLoaded    = "loaded"
	stateCandidate = "candidate"
	stateRejected  = "rejected"
	stateHidden    = "hidden"
)

var states = []string{stateLoaded, stateCandidate, stateRejected, stateHidden}

func copiesOf(g *model.Graph, class model.Name) []classCopy {
	copies := []classCopy{}
	if g.Platform.Locate(class) != model.NoTier {
		pkg, _ := g.Platform.Package(class.Package())
		copies = append(copies, classCopy{Loader: model.PlatformSource, Source: model.PlatformSource, Module: pkg.Module, State: stateHidden})
	}
	for _, l := range g.AllLoaders() {
		for _, c := range g.Copies(l, class) {
			copies = append(copies, classCopy{Loader: l.Name, Source: c.Source.Name, State: stateHidden, copy: c})
		}
	}
	return copies
}

// mark notes what one loader's lookup makes of the copy.
func (c *classCopy) mark(loaded link.Loading) {
	definer := model.PlatformSource
	if loaded.Loader != nil {
		definer = loaded.Loader.Name
	}
	switch {
	case !loaded.Found() || c.Loader != definer:
	case slices.Contains(loaded.Candidates, c.copy):
		c.State = stateCandidate
	case c.copy != loaded.Copy:
	case loaded.Throws == "":
		c.State = stateLoaded
	default:
		c.State = stateRejected
	}
}

func (c *classCopy) digest() string {
	if c.copy.Source == nil || c.copy.Index < 0 {
		return ""
	}
	return c.copy.Source.Content.Digest(c.copy.Index)
}

func describeSteps(trace []model.TraceStep) []step {
	steps := make([]step, len(trace))
	for i, t := range trace {
		steps[i] = step{Depth: t.Depth, Loader: t.Loader.Name, Step: t.Step, Note: t.Note, place: placeOf(t), candidates: len(t.Result.Candidates)}
		if found := foundIn(t.Result); found != "" {
			steps[i].Found = &found
		}
	}
	return steps
}

func placeOf(t model.TraceStep) string {
	switch t.Step {
	case model.StepBoot:
		return "the boot class path"
	case model.StepModules:
		return "the modules"
	case model.StepLibraries, model.StepAfterLibraries:
		return "its shared libraries"
	case model.StepOwn:
		return "its own path"
	case model.StepParent:
		if t.Loader.Parent != nil {
			return "its parent, " + t.Loader.Parent.Name
		} else if t.Loader.BootParent {
			return "the boot class path"
		}
	}
	return "the platform"
}
