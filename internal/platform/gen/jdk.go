package main

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/platform/table"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
	"github.com/cldoctor/cldoctor/model"
)

// vendorPrefix is what the pinned build of JDK 8 has and other builds lack.
const vendorPrefix = "com/azul/"

func addJDKs(builder *table.Builder) error {
	for _, release := range platform.Releases() {
		jdk, err := openPinnedJDK(release)
		if err != nil {
			return err
		}
		for tier := model.BootTier; tier <= model.AppTier; tier++ {
			builder.Add(platform.LayerName(release, tier), jdkClasses(jdk, tier), jdkPackages(jdk, tier))
		}
		addIncubators(builder, jdk)
		if problems := jdk.Problems(); len(problems) > 0 {
			return errors.New(problems[0].Message)
		}
	}
	return nil
}

func addIncubators(builder *table.Builder, jdk *platform.Installed) {
	modules := map[string]bool{"java.base": true}
	for name, m := range platform.ModulesOf(jdk) {
		if m.Incubating {
			modules[name] = true
		}
	}
	if len(modules) == 1 {
		return
	}
	with := jdk.With(modules)
	classes := slices.DeleteFunc(jdkClasses(with, model.BootTier), func(c *model.Class) bool { return jdk.Locate(c.Name) != model.NoTier })
	packages := jdkPackages(with, model.BootTier)
	maps.DeleteFunc(packages, func(_ model.Name, pkg table.Package) bool { return pkg.Module == "java.base" })
	builder.Add(platform.IncubatorLayer(jdk.Level()), classes, packages)
}

// listModules returns the text of modules.txt.
func listModules() ([]byte, error) {
	var text []byte
	for _, release := range platform.Releases() {
		jdk, err := openPinnedJDK(release)
		if err != nil {
			return nil, err
		}
		modules := platform.ModulesOf(jdk)
		for _, name := range slices.Sorted(maps.Keys(modules)) {
			text = append(text, modules[name].Line(release, name)...)
		}
	}
	return text, nil
}

func openPinnedJDK(release int) (*platform.Installed, error) {
	home, err := fetch.PinnedJDK(release)
	if err != nil {
		return nil, err
	}
	return platform.OpenJDK(home)
}

func jdkClasses(jdk *platform.Installed, tier model.Tier) []*model.Class {
	var classes []*model.Class
	for _, name := range jdk.Classes() {
		if jdk.Locate(name) == tier && !strings.HasPrefix(name.String(), vendorPrefix) {
			classes = append(classes, filtered(jdk.Class(name), nameable))
		}
	}
	return classes
}

func jdkPackages(jdk *platform.Installed, tier model.Tier) map[model.Name]table.Package {
	packages := map[model.Name]table.Package{}
	for name, pkg := range jdk.Packages() {
		if pkg.Tier == tier && !strings.HasPrefix(name.String(), vendorPrefix) {
			packages[name] = table.Package{Module: pkg.Module, Exported: pkg.Exported}
		}
	}
	return packages
}
