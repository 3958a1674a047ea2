package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
	"github.com/cldoctor/cldoctor/model"
)

// signatureLevels are the levels whose public API is known member by member.
var signatureLevels = []int{21, 26, newestSignature}

const newestSignature = 34

// firstWithOpenJDK replaced the core libraries, and brought what Java 8 added to them.
const firstWithOpenJDK = 24

// undatedJava8 came with that level, and is not in the typings.
var undatedJava8 = model.Patterns{"java.util.function."}

// sdk is the public API, which fills in what android-all lacks: most of java.* and some modules.
type sdk struct {
	signatures map[int]classSet
	histories  map[model.Name]*history
	jdks       []model.Platform
}

func readSDK() (*sdk, error) {
	s := &sdk{signatures: map[int]classSet{}}
	for _, level := range signatureLevels {
		paths, err := fetch.Maven(fmt.Sprintf("com.toasttab.android:gummy-bears-api-%d:0.12.0:signature", level))
		if err == nil {
			s.signatures[level], err = readSignature(paths[0])
		}
		if err != nil {
			return nil, err
		}
	}
	for _, release := range platform.Releases() {
		jdk, err := platform.JDK(release)
		if err != nil {
			return nil, err
		}
		s.jdks = append(s.jdks, jdk)
	}
	dir, err := fetch.NPM("@nativescript/types-android@9.1.1")
	if err != nil {
		return nil, err
	}
	s.histories, err = readTypings(filepath.Join(dir, "lib", "android", "android-platform-21-37-merged.d.ts"))
	return s, err
}

// around returns the nearest signatures at or below a level, and at or above it. The second may be nil.
func (s *sdk) around(level int) (below, above classSet) {
	for _, known := range signatureLevels {
		if known <= level {
			below = s.signatures[known]
		}
		if known >= level && above == nil {
			above = s.signatures[known]
		}
	}
	return below, above
}

// names returns the classes of a level's API.
func (s *sdk) names(level int) []model.Name {
	below, above := s.around(level)
	var names []model.Name
	for name := range below {
		if h := s.histories[name]; above[name] != nil || above == nil && (h == nil || h.removed == 0) {
			names = append(names, name)
		}
	}
	for name := range above {
		if below[name] == nil && s.since(name) <= level {
			names = append(names, name)
		}
	}
	for name, h := range s.histories {
		// The typings give no level for what is newer than all that they date.
		confirmed := below[name] != nil || above[name] != nil || h.since > newestSignature
		if confirmed && h.since <= level && (h.removed == 0 || level < h.removed) {
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, func(name model.Name) bool { return !onBoot.Match(name) })
}

// since returns the first level of a class that some signature has.
func (s *sdk) since(name model.Name) int {
	if h := s.histories[name]; h != nil {
		return h.since
	}
	first := signatureLevels[slices.IndexFunc(signatureLevels, func(level int) bool { return s.signatures[level][name] != nil })]
	if undatedJava8.Match(name) {
		return min(first, firstWithOpenJDK)
	}
	return first
}

// class describes a class that comes from OpenJDK; nil for any other. The
// signatures have no access flags, so those are the JDK's.
func (s *sdk) class(name model.Name, level int) *model.Class {
	var counterparts []*model.Class
	for _, jdk := range s.jdks {
		if c := jdk.Class(name); c != nil {
			counterparts = append(counterparts, c)
		}
	}
	if counterparts == nil {
		return nil
	}
	below, above := s.around(level)
	signature := cmp.Or(below[name], above[name])
	if signature == nil {
		return &model.Class{Name: name, Access: counterparts[0].Access, Opaque: true}
	}
	c := &model.Class{Name: name, Super: signature.Super, Interfaces: signature.Interfaces, Access: counterparts[0].Access}
	if below[name] == nil {
		c.Opaque = true
		return c
	}
	c.Fields = withFlags(signature.Fields, counterparts, func(c *model.Class) []model.Member { return c.Fields })
	c.Methods = withFlags(signature.Methods, counterparts, func(c *model.Class) []model.Member { return c.Methods })
	c.Opaque = memberCount(c) < memberCount(signature) || s.mayHaveGrown(name, below, above)
	return c
}

// mayHaveGrown reports whether a class could have gained members since the signature below.
func (s *sdk) mayHaveGrown(name model.Name, below, above classSet) bool {
	if above != nil {
		return above[name] == nil || memberCount(above[name]) != memberCount(below[name])
	}
	h := s.histories[name]
	return h == nil || h.grown > newestSignature
}

func memberCount(c *model.Class) int { return len(c.Fields) + len(c.Methods) }

// withFlags drops the members that no JDK has.
func withFlags(members []model.Member, counterparts []*model.Class, of func(*model.Class) []model.Member) []model.Member {
	var known []model.Member
	for _, m := range members {
		for _, c := range counterparts {
			if i := slices.IndexFunc(of(c), func(other model.Member) bool { return other.Name == m.Name && other.Desc == m.Desc }); i >= 0 {
				// Android makes some members public that the JDK hides, and the signatures list only what an app may use.
				if m.Access = of(c)[i].Access; !m.Access.Has(model.Public | model.Protected) {
					m.Access = m.Access&^model.Private | model.Public
				}
				known = append(known, m)
				break
			}
		}
	}
	return known
}
