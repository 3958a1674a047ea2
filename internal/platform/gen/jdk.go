package main

import (
	"errors"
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
		if problems := jdk.Problems(); len(problems) > 0 {
			return errors.New(problems[0].Message)
		}
	}
	return nil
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
