package link

import (
	"slices"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

// Gap says that a fault is due to an API which Android lacks on the level at hand.
// Apps are full of such faults, and keep clear of them by testing the level.
type Gap uint8

// The gaps.
const (
	NoGap Gap = iota
	// Later is an API of a later level.
	Later
	// Never is an API of Java that no level has.
	Never
	// Unpacked is the stand-in for an API of Java that core library desugaring should have packed.
	Unpacked
	// Unlisted is in no table. A vendor may have added it, or a level that is newer than the tables.
	Unlisted
)

// androids and jdks link nothing but their platform, the oldest first.
var (
	androids = sync.OnceValue(func() (all []*Linker) {
		for level := platform.OldestAndroid; level <= platform.NewestAndroid; level++ {
			all = appendLinker(all, platform.Android, level)
		}
		return all
	})
	jdks = sync.OnceValue(func() (all []*Linker) {
		for _, release := range platform.Releases() {
			all = appendLinker(all, platform.JDK, release)
		}
		return all
	})
)

func appendLinker(all []*Linker, open func(int) (model.Platform, error), level int) []*Linker {
	if p, err := open(level); err == nil {
		all = append(all, New(&model.Graph{Platform: p}))
	}
	return all
}

// laterLevel returns the first level above this one whose class passes a test; zero if there is none.
func (k *Linker) laterLevel(name model.Name, passes func(*class) bool) int {
	for _, later := range androids() {
		if later.release > k.release && later.hasOnPlatform(name, passes) {
			return later.release
		}
	}
	return 0
}

func (k *Linker) hasOnPlatform(name model.Name, passes func(*class) bool) bool {
	return k.graph.Platform.Locate(name) != model.NoTier && passes(k.platformClass(name))
}

func isOfJava(name model.Name, passes func(*class) bool) bool {
	return (strings.HasPrefix(name.String(), "java/") || strings.HasPrefix(name.String(), "javax/")) &&
		slices.ContainsFunc(jdks(), func(jdk *Linker) bool { return jdk.hasOnPlatform(name, passes) })
}

func isPublic(c *class) bool { return c.Access.Has(model.Public) }

// isShipped reports whether the app has a real copy of a class. What fails against the platform's is then a conflict.
func (k *Linker) isShipped(name model.Name) bool {
	return slices.ContainsFunc(k.holders(name), func(id spaceID) bool {
		found := k.graph.Copies(k.spaces[id].loader, name)[0]
		c, err := found.Source.Content.Class(found.Index)
		return err != nil || !c.APIStub
	})
}

// classGap sorts a class that is missing.
func (k *Linker) classGap(name model.Name) (gap Gap, since int) {
	if !k.art || k.isShipped(name) {
		return NoGap, 0
	}
	if since = k.laterLevel(name, func(*class) bool { return true }); since > 0 {
		since = max(since, k.laterLevel(name, isPublic))
		return Later, since
	}
	// A package that the platform lacks is a library's, unless only Java itself may have it.
	_, ofPlatform := k.graph.Platform.Package(name.Package())
	switch {
	case strings.HasPrefix(name.String(), "j$/"):
		return Unpacked, 0
	case !ofPlatform && !strings.HasPrefix(name.String(), "java/"):
		return NoGap, 0
	case isOfJava(name, isPublic):
		return Never, 0
	}
	return Unlisted, 0
}

// dateFault makes a fault one of the level if, on a later one, c or a supertype from the platform passes a test.
func (k *Linker) dateFault(f *Fault, c *class, passes func(*class) bool) {
	if !k.art {
		return
	}
	for _, s := range append([]*class{c}, c.Supertypes()...) {
		// A supertype that passes already does not help on a later level either.
		if !s.OnPlatform() || k.isShipped(s.name) || passes(s) {
			continue
		}
		if since := k.laterLevel(s.name, passes); since > 0 && (f.Gap == NoGap || since < f.Since) {
			f.Gap, f.Since, f.API, f.Doubtful, f.Target, f.OnPlatform = Later, since, s.name, false, nil, true
		}
	}
}

// dateMember sorts the fault of a member that c lacks.
func (k *Linker) dateMember(f *Fault, c *class) {
	has := func(c *class) bool { return c.Find(f.Member.Name, f.Member.Desc).owner != nil }
	declares := func(c *class) bool { return has(c) || c.Opaque }
	if k.dateFault(f, c, declares); !k.art || f.Gap != NoGap || !f.OnPlatform || c.OnPlatform() && k.isShipped(c.name) {
		return
	}
	if f.Gap, f.API, f.Doubtful = Unlisted, c.name, false; isOfJava(c.name, has) {
		f.Gap = Never
	}
}

// stubAbove returns the API stub that initialising c runs into; nil if there is none.
func stubAbove(c *class) *class {
	for c != nil && !c.APIStub {
		c = c.super
	}
	return c
}

// GapOf sorts a class that the loaders do not find.
func (s *Survey) GapOf(name model.Name) Gap {
	gap, _ := s.linker.classGap(name)
	return gap
}

// IsLaterCallback reports whether a method overrides one that only later levels have, and so only they call.
func (s *Survey) IsLaterCallback(c *Class, m model.Member) bool {
	if !s.linker.art || !IsVirtual(m) {
		return false
	}
	declares := func(c *class) bool { return c.findMethod(selectorOf(m)).owner != nil }
	var later bool
	for _, super := range c.Supertypes() {
		if super.OnPlatform() && declares(super) {
			return false
		}
		later = later || super.OnPlatform() && s.linker.laterLevel(super.name, declares) > 0
	}
	return later
}
