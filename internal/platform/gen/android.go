package main

import (
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/platform/table"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
	"github.com/cldoctor/cldoctor/model"
)

type classSet map[model.Name]*model.Class

var (
	httpClasses = model.Patterns{
		"org.apache.commons.", "org.apache.http.", "android.net.http.", "android.net.compatibility.", "com.android.internal.http.",
	}
	testClasses = model.Patterns{"android.test.", "junit."}
	mockClasses = model.Patterns{"android.test.mock."}
)

const (
	// lastWithHTTPInFramework is the last android-all that has Apache HTTP, which has been frozen since.
	lastWithHTTPInFramework = 22
	// lastWithTestBaseOnBoot has all of android.test.base in its android-all.
	lastWithTestBaseOnBoot = platform.FirstWithTestBase - 1
)

// unsafe is on every device and in none of the sources, and many libraries use it.
var unsafe = &model.Class{Name: model.ClassName("sun.misc.Unsafe"), Super: model.ClassName("java.lang.Object"), Access: model.Public | model.Final, Opaque: true}

func addAndroid(builder *table.Builder) error {
	frameworks, err := readFrameworks()
	if err != nil {
		return err
	}
	api, err := readSDK()
	if err != nil {
		return err
	}
	http := frameworks[lastWithHTTPInFramework].only(httpClasses).without(frameworks[platform.FirstWithHTTPLegacy])
	testBase := frameworks[lastWithTestBaseOnBoot].only(testClasses)
	for level := platform.OldestAndroid; level <= platform.NewestAndroid; level++ {
		boot := frameworks[level].without(frameworks[level].only(testClasses))
		if level < platform.FirstWithHTTPLegacy {
			boot.fill(http)
		}
		if level < platform.FirstWithTestBase {
			boot.fill(testBase)
		}
		for _, name := range api.names(level) {
			if boot[name] == nil && !testClasses.Match(name) {
				boot[name] = describe(name, level, api, frameworks)
			}
		}
		boot.fill(classSet{unsafe.Name: unsafe})
		boot.addSupertypes(level, api, frameworks)
		boot.addTo(builder, platform.LayerName(level, model.BootTier))
	}
	runner, err := readTestRunner(api)
	if err != nil {
		return err
	}
	http.addTo(builder, platform.HTTPLegacy)
	testBase.addTo(builder, platform.TestBase)
	runner.without(testBase).without(runner.only(mockClasses)).addTo(builder, platform.TestRunner)
	runner.only(mockClasses).addTo(builder, platform.TestMock)
	return nil
}

func readFrameworks() (map[int]classSet, error) {
	frameworks := map[int]classSet{}
	for i, version := range frameworkVersions {
		paths, err := fetch.Maven("org.robolectric:android-all:" + version)
		if err == nil {
			frameworks[platform.OldestAndroid+i], err = readJar(paths[0], onBoot)
		}
		if err != nil {
			return nil, err
		}
	}
	return frameworks, nil
}

// readTestRunner has only a release older than every level to go by, so it keeps no members.
func readTestRunner(api *sdk) (classSet, error) {
	paths, err := fetch.Maven("com.google.android:android-test:4.1.1.4")
	if err != nil {
		return nil, err
	}
	classes, err := readJar(paths[0], testClasses)
	if err != nil {
		return nil, err
	}
	for name, c := range classes {
		classes[name] = withoutMembers(c)
	}
	for _, signature := range api.signatures {
		for name := range signature.only(testClasses).without(classes) {
			classes[name] = nameOnly(name)
		}
	}
	return classes, nil
}

// describe says what is known of a class that a level has and its android-all lacks.
func describe(name model.Name, level int, api *sdk, frameworks map[int]classSet) *model.Class {
	if c := api.class(name, level); c != nil {
		return c
	}
	for distance := 1; distance < len(frameworks); distance++ {
		for _, near := range []int{level - distance, level + distance} {
			if c := frameworks[near][name]; c != nil {
				return withoutMembers(c)
			}
		}
	}
	return nameOnly(name)
}

func nameOnly(name model.Name) *model.Class {
	return &model.Class{Name: name, Access: model.Public, Opaque: true}
}

// addSupertypes adds the hidden classes that others extend, so that every class can be loaded.
func (s classSet) addSupertypes(level int, api *sdk, frameworks map[int]classSet) {
	for pending := slices.Collect(maps.Values(s)); len(pending) > 0; pending = pending[1:] {
		for _, name := range append([]model.Name{pending[0].Super}, pending[0].Interfaces...) {
			if name != 0 && s[name] == nil {
				s[name] = describe(name, level, api, frameworks)
				pending = append(pending, s[name])
			}
		}
	}
}

func (s classSet) only(patterns model.Patterns) classSet {
	result := maps.Clone(s)
	maps.DeleteFunc(result, func(name model.Name, _ *model.Class) bool { return !patterns.Match(name) })
	return result
}

func (s classSet) without(others classSet) classSet {
	result := maps.Clone(s)
	maps.DeleteFunc(result, func(name model.Name, _ *model.Class) bool { return others[name] != nil })
	return result
}

// fill adds the classes that are not there yet.
func (s classSet) fill(others classSet) { maps.Copy(s, others.without(s)) }

func (s classSet) addTo(builder *table.Builder, layer string) {
	packages := map[model.Name]table.Package{}
	for name := range s {
		packages[name.Package()] = table.Package{Exported: true}
	}
	builder.Add(layer, slices.Collect(maps.Values(s)), packages)
}
