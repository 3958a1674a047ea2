package android

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

// firstWithLibraryLoaders gives each shared library a loader. Before, they join the app's path.
const firstWithLibraryLoaders = 29

// libraries is what an app asks of the device with <uses-library>.
type libraries struct {
	names     []string
	targetSDK int
}

func (a app) libraries() *libraries {
	used := &libraries{targetSDK: a.manifest().targetSDK}
	for _, k := range a {
		used.names = append(used.names, k.manifest.libraries...)
	}
	return used
}

// dependencies are the libraries that the device adds along with another.
var dependencies = map[string][]string{
	platform.TestRunner: {platform.TestBase, platform.TestMock},
	platform.TestMock:   {platform.TestBase},
}

// at returns the known libraries that a level gives the app, each after those that it needs.
// An app that was built before a library left the boot class path gets it unasked.
func (u *libraries) at(level int) []string {
	if u == nil {
		return nil
	}
	var names []string
	if u.targetSDK != 0 && u.targetSDK < platform.FirstWithHTTPLegacy {
		names = append(names, platform.HTTPLegacy)
	}
	if u.targetSDK != 0 && u.targetSDK < platform.FirstWithTestBase {
		names = append(names, platform.TestBase)
	}
	for _, name := range u.names {
		names = append(append(names, dependencies[name]...), name)
	}
	return slices.DeleteFunc(plan.Unique(names), func(name string) bool { return platform.AndroidLibrary(name, level) == nil })
}

func libraryElements(names []string, level int) []model.Element {
	var elements []model.Element
	for _, name := range names {
		if source := platform.AndroidLibrary(name, level); source != nil {
			elements = append(elements, model.Element{Source: source, Provided: true})
		}
	}
	return elements
}

func isKnownLibrary(name string) bool { return slices.Contains(platform.AndroidLibraries, name) }

// unknownLibraryClasses returns the names that a library may bring whose content is not built in.
func (b *builder) unknownLibraryClasses(library string) model.Patterns {
	patterns := model.Patterns{library + "."}
	for _, line := range b.Config.List("android-device-libraries") {
		if name, prefix, _ := strings.Cut(line, "="); name == library {
			patterns = append(patterns, prefix)
		}
	}
	return patterns
}

func (b *builder) allowUnknownLibraries(p *part) {
	for _, k := range p.apks {
		if k.manifest == nil {
			continue
		}
		for _, name := range k.manifest.libraries {
			if !isKnownLibrary(name) {
				p.optional = append(p.optional, b.unknownLibraryClasses(name)...)
			}
		}
	}
}
