package link

import (
	"cmp"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

var (
	objectClass    = symbol.Of("java/lang/Object")
	throwableClass = symbol.Of("java/lang/Throwable")
	constructor    = symbol.Of("<init>")
	initialiser    = symbol.Of("<clinit>")
	noArguments    = symbol.Of("()V")
)

// class is the outcome of loading a name. Two classes are the same if their keys are.
type class struct {
	*model.Class // nil if there is no definition
	classKey
	found      model.Resolution
	err        *loadError
	super      *class
	interfaces []*class
	// vague says that members may be inherited which are not listed, and
	// unrooted that there may be further supertypes.
	vague, unrooted bool
	// onART says that ART has loaded it, which lets a class inherit constructors.
	onART bool
	// finals has the methods that a subclass must not override.
	finals []model.Member

	ancestry atomic.Pointer[[]*class]
	index    atomic.Pointer[[]int32] // the positions of the methods, sorted by selector
}

type classKey struct {
	space spaceID
	name  model.Name
}

// selector identifies a member within its class.
type selector struct{ name, desc model.Name }

func (s selector) key() uint64 { return uint64(s.name)<<32 | uint64(s.desc) }

func selectorOf(m model.Member) selector { return selector{m.Name, m.Desc} }

func (c *class) OnPlatform() bool  { return c.space < 0 }
func (c *class) IsInterface() bool { return c.Access.Has(model.Interface) }
func (c *class) IsConcrete() bool  { return !c.Access.Has(model.Interface | model.Abstract) }
func (c *class) IsProvided() bool  { return c.found.Element == nil || c.found.Element.Provided }

func (c *class) IsOwn() bool {
	e := c.found.Element
	return e != nil && e.Own && (len(e.OwnClasses) == 0 || e.OwnClasses.Match(c.name))
}

// isShrunkWith reports whether one run of R8 has seen both classes. It leaves out the methods that an
// object is never asked for, and merges abstract classes whose subclasses each implement their own part.
func (c *class) isShrunkWith(other *class) bool {
	s := c.found.Source
	return s != nil && s.Shrunk && (other.OnPlatform() || other.found.Source.APK == s.APK)
}

// where names the source for a person.
func (c *class) where() string {
	if c.found.Source == nil {
		return "the platform"
	}
	return c.found.Source.Title()
}

// title is the class's name for a person: the one that it had before it was shrunk.
func (c *class) title() string {
	if s := c.found.Source; s != nil && s.APK != nil {
		return s.APK.Mapping.Original(c.name.Binary())
	}
	return c.name.Binary()
}

func (c *class) samePackage(other *class) bool {
	return c.space == other.space && c.name.Package() == other.name.Package()
}

// Supertypes returns the superclasses from the nearest on, then every interface.
func (c *class) Supertypes() []*class {
	if known := c.ancestry.Load(); known != nil {
		return *known
	}
	all := make([]*class, 0, 32)
	for s := c.super; s != nil; s = s.super {
		all = append(all, s)
	}
	if c.super != nil {
		all = append(all, c.super.Supertypes()[len(all)-1:]...)
	}
	for _, direct := range c.interfaces {
		if slices.Contains(all, direct) {
			continue
		}
		all = append(all, direct)
		for _, inherited := range direct.Supertypes() {
			if !slices.Contains(all, inherited) {
				all = append(all, inherited)
			}
		}
	}
	kept := slices.Clone(all)
	c.ancestry.Store(&kept)
	return kept
}

// IsA reports whether c is other or a known subtype of it.
func (c *class) IsA(other *class) bool {
	if other.IsInterface() {
		return c == other || slices.Contains(c.Supertypes(), other)
	}
	for s := c; s != nil; s = s.super {
		if s == other {
			return true
		}
	}
	return false
}

// SupertypeNamed returns c or its supertype of that name, whichever loader defines it.
func (c *class) SupertypeNamed(name model.Name) *class {
	if c.name == name {
		return c
	}
	for _, s := range c.Supertypes() {
		if s.name == name {
			return s
		}
	}
	return nil
}

// method returns the position of a method that c declares, or -1.
func (c *class) method(s selector) int32 {
	// A scan beats a search until classes get very large.
	const longestScan = 128
	if len(c.Methods) <= longestScan {
		return position(c.Methods, s)
	}
	key := func(at int32) uint64 { return selectorOf(c.Methods[at]).key() }
	if c.index.Load() == nil {
		sorted := make([]int32, len(c.Methods))
		for i := range sorted {
			sorted[i] = int32(i)
		}
		slices.SortFunc(sorted, func(a, b int32) int { return cmp.Or(cmp.Compare(key(a), key(b)), int(a-b)) })
		c.index.Store(&sorted)
	}
	sorted := *c.index.Load()
	if i := sort.Search(len(sorted), func(i int) bool { return key(sorted[i]) >= s.key() }); i < len(sorted) && key(sorted[i]) == s.key() {
		return sorted[i]
	}
	return -1
}

func position(members []model.Member, s selector) int32 {
	for i := range members {
		if members[i].Name == s.name && members[i].Desc == s.desc {
			return int32(i)
		}
	}
	return -1
}

// IsVirtual reports whether a method takes part in overriding.
func IsVirtual(m model.Member) bool {
	return !m.Access.Has(model.Static|model.Private) && m.Name != constructor && m.Name != initialiser
}

// canOverride reports whether a method of c overrides one that super declares with the same selector.
func (c *class) canOverride(super *class, inherited model.Member) bool {
	return IsVirtual(inherited) && (inherited.Access.Has(model.Public|model.Protected) || c.samePackage(super))
}
