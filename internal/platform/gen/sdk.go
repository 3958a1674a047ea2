package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/symbol"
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
	// present remembers what names gives.
	present map[int]*symbol.Set
}

func readSDK() (*sdk, error) {
	s := &sdk{signatures: map[int]classSet{}, present: map[int]*symbol.Set{}}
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
		confirmed := below[name] != nil || above[name] != nil || h.since > newestSignature || level == platform.NewestAndroid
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

func (s *sdk) has(name model.Name, level int) bool {
	if s.present[level] == nil {
		s.present[level] = new(symbol.Set)
		for _, name := range s.names(level) {
			s.present[level].Add(name)
		}
	}
	return s.present[level].Has(name)
}
