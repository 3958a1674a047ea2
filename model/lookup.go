package model

import (
	"fmt"
	"slices"
	"strings"
)

// Resolution is the outcome of asking a loader for a class.
type Resolution struct {
	// Loader defines the class. It is nil for a platform class and for a miss.
	Loader *Loader
	// Element is the entry of Loader.Path that holds Copy.
	Element *Element
	Copy
	// Tier is set for a platform class.
	Tier Tier
	// Candidates lists the copies that may win when their order is undefined.
	// Copy is then the first of them.
	Candidates []Copy
	// Prohibited says that the JVM refuses to define this copy, for its package.
	Prohibited bool
}

// Found reports whether the search ended at a copy, be it loadable or not.
func (r Resolution) Found() bool { return r.Tier != NoTier || r.Source != nil }

// TraceStep is one step of a lookup.
type TraceStep struct {
	Depth  int // how many loaders delegated to get here
	Loader *Loader
	Step   Step
	Result Resolution
	// Note explains an order or an outcome that the step alone does not.
	Note string
}

// Lookup finds a class as the loader would. It reads no class.
func (g *Graph) Lookup(l *Loader, class Name) Resolution {
	s := search{g: g, class: class}
	return g.overrule(l, class, s.ask(l, 0))
}

// Trace is Lookup with the steps taken, each listed before those it leads to.
func (g *Graph) Trace(l *Loader, class Name) (Resolution, []TraceStep) {
	s := search{g: g, class: class, tracing: true}
	result := g.overrule(l, class, s.ask(l, 0))
	return result, s.trace
}

// SearchOrder returns the loaders whose own paths l searches for a name that no exception covers.
func (g *Graph) SearchOrder(l *Loader) (loaders []*Loader) {
	_, trace := g.Trace(l, 0)
	for _, step := range trace {
		if step.Step == StepOwn {
			loaders = append(loaders, step.Loader)
		}
	}
	return loaders
}

// Define returns the class that a lookup found, or a *BadClassError if the
// runtime would reject that copy. It does not load supertypes.
func (g *Graph) Define(class Name, r Resolution) (*Class, error) {
	switch {
	case !r.Found():
		return nil, &BadClassError{Throws: "ClassNotFoundException", Reason: "no loader on the way has it"}
	case r.Tier != NoTier:
		return g.Platform.Class(class), nil
	case r.Prohibited:
		return nil, &BadClassError{Throws: "SecurityException", Reason: "prohibited package name: " + class.Package().Binary()}
	case r.Index < 0:
		return &Class{Name: class, Access: Public, Opaque: true}, nil
	}
	c, err := r.Source.Content.Class(r.Index)
	if err != nil {
		return nil, err
	}
	if reason := g.rejectsVersion(c); reason != "" {
		return nil, &BadClassError{Throws: "UnsupportedClassVersionError", Reason: reason}
	}
	if c.Name != class {
		return nil, &BadClassError{Throws: "NoClassDefFoundError", Reason: "wrong name: the file declares " + c.Name.Binary()}
	}
	return c, nil
}

func (g *Graph) rejectsVersion(c *Class) string {
	const releaseToMajor, firstWithPreview, previewMinor = 44, 56, 0xFFFF
	newest := g.Platform.Level() + releaseToMajor
	switch {
	case g.Platform.Runtime() == ART:
		return ""
	case int(c.Major) > newest:
		return fmt.Sprintf("compiled for Java %d (class file version %d)", c.Major-releaseToMajor, c.Major)
	case g.Preview && c.Minor == previewMinor && (int(c.Major) == newest || g.PlatformGuessed):
		return ""
	case c.Major >= firstWithPreview && c.Minor == previewMinor:
		return fmt.Sprintf("compiled with the preview features of Java %d", c.Major-releaseToMajor)
	case c.Minor != 0 && (c.Major >= firstWithPreview || int(c.Major) == newest):
		return fmt.Sprintf("invalid class file version %d.%d", c.Major, c.Minor)
	}
	return ""
}

type search struct {
	g       *Graph
	class   Name
	tracing bool
	trace   []TraceStep
}

var parentThenOwn = []Step{StepParent, StepOwn}

func (s *search) order(l *Loader) (steps []Step, reason string) {
	if l.ParentFirst.Match(s.class) || slices.ContainsFunc(s.g.changes, func(c Change) bool { return c.Loader == l && c.Packages.Match(s.class) }) {
		return parentThenOwn, "the name is marked parent-first"
	}
	for _, exception := range l.Kind.Exceptions {
		if exception.Names.Match(s.class) {
			return exception.Steps, exception.Reason
		}
	}
	return l.Kind.Steps, ""
}

func (s *search) ask(l *Loader, depth int) Resolution {
	if l == s.g.Boot {
		return s.platform(BootTier)
	}
	steps, note := s.order(l)
	for _, step := range steps {
		if step == StepLibraries && len(l.Libraries) == 0 || step == StepAfterLibraries && len(l.AfterLibraries) == 0 {
			continue
		}
		at := len(s.trace)
		if s.tracing {
			s.trace = append(s.trace, TraceStep{Depth: depth, Loader: l, Step: step, Note: note})
			note = ""
		}
		result, owner := s.take(step, l, depth)
		if s.tracing {
			s.trace[at].Result = result
			if owner != "" {
				s.trace[at].Note = "module " + owner + " owns the package, so the class path is not searched"
			}
		}
		if result.Found() || owner != "" {
			return result
		}
	}
	return Resolution{}
}

// take performs one step. An owner is the module that ends the search.
func (s *search) take(step Step, l *Loader, depth int) (result Resolution, owner string) {
	switch step {
	case StepBoot:
		return s.platform(BootTier), ""
	case StepPlatform:
		return s.platform(AppTier), ""
	case StepPlatformResource:
		return s.platform(PlatformTier), ""
	case StepModules:
		return s.module(l)
	case StepLibraries:
		return s.askEach(l.Libraries, depth+1), ""
	case StepAfterLibraries:
		return s.askEach(l.AfterLibraries, depth+1), ""
	case StepOwn:
		return s.own(l, -1), ""
	}
	switch {
	case l.Parent != nil:
		return s.ask(l.Parent, depth+1), ""
	case l.BootParent:
		return s.platform(BootTier), ""
	}
	return s.platform(AppTier), ""
}

func (s *search) askEach(loaders []*Loader, depth int) Resolution {
	for _, l := range loaders {
		if result := s.ask(l, depth); result.Found() {
			return result
		}
	}
	return Resolution{}
}

func (s *search) platform(upTo Tier) Resolution {
	tier := s.g.Platform.Locate(s.class)
	if tier != BootTier && s.g.Boot != nil && s.platformModule() == "" {
		if added := s.own(s.g.Boot, -1); added.Found() {
			return added
		}
	}
	if tier > upTo {
		return Resolution{}
	}
	return Resolution{Tier: tier}
}

func (s *search) platformModule() string {
	pkg, _ := s.g.Platform.Package(s.class.Package())
	return pkg.Module
}

func (s *search) module(l *Loader) (Resolution, string) {
	if owner := s.platformModule(); owner != "" {
		return Resolution{Tier: s.g.Platform.Locate(s.class)}, owner
	}
	if modules := l.indexed().modules; len(modules) > 0 {
		if element, owned := modules[s.class.Package()]; owned && !s.g.Changed(Removing, l, l.Path[element].Source) {
			return s.own(l, element), l.Path[element].Module
		}
	}
	return Resolution{}, ""
}

const manyCopies = 4

// own searches the loader's path or, if only is not negative, that one element.
func (s *search) own(l *Loader, only int32) Resolution {
	x := l.indexed()
	if first := x.find(s.class); first == nil || !first.repeated || len(x.later[s.class]) < manyCopies || only >= 0 || s.g.reorders(l) {
		return s.choose(l, only)
	}
	// Each of very many copies may be supposed to come first.
	known, ok := x.contested.Load(s.class)
	if !ok {
		known, _ = x.contested.LoadOrStore(s.class, s.choose(l, only))
	}
	return known.(Resolution)
}

func (s *search) choose(l *Loader, only int32) Resolution {
	var buffer [4]place
	var result Resolution
	anyBrought := false
	for _, p := range s.g.places(buffer[:0], l, s.class) {
		element := &l.Path[p.element]
		switch {
		case only >= 0 && p.element != only:
		case !result.Found():
			result = Resolution{Loader: l, Element: element, Copy: l.copyAt(p), Prohibited: s.prohibited(l)}
		case element.Group != 0 && element.Group == result.Element.Group && !s.g.Changed(MovingFirst, l, result.Source):
			if result.Candidates == nil {
				result.Candidates = []Copy{result.Copy}
			}
			result.Candidates, anyBrought = append(result.Candidates, l.copyAt(p)), anyBrought || element.Brought || result.Element.Brought
		}
	}
	if anyBrought {
		result.Candidates = l.canLead(result.Candidates, result.Element.Group)
	}
	return result
}

// canLead drops the copies that always come behind the jar whose manifest names
// them. It returns nil if that leaves no choice.
func (l *Loader) canLead(copies []Copy, group int) []Copy {
	leads := map[*Source]bool{}
	for _, e := range l.Path {
		if e.Group != group || e.Brought {
			continue
		}
		for _, source := range append([]*Source{e.Source}, e.Brings...) {
			if slices.ContainsFunc(copies, func(c Copy) bool { return c.Source == source }) {
				leads[source] = true
				break
			}
		}
	}
	if len(leads) < 2 {
		return nil
	}
	return slices.DeleteFunc(copies, func(c Copy) bool { return !leads[c.Source] })
}

func (s *search) prohibited(l *Loader) bool {
	return l != s.g.Boot && s.g.Platform.Runtime() == JVM && strings.HasPrefix(s.class.String(), "java/")
}
