package jvm

import (
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	resolutionException = "ResolutionException"
	layerException      = "LayerInstantiationException"
)

// split is the packages that one set of modules shares.
type split struct {
	modules []*module
	// jdkModule is the JDK's module that has them too, if one does.
	jdkModule string
	packages  []model.Name
}

// checkPackages reports the packages that keep the JVM from making a layer of the modules.
func (r *resolver) checkPackages(modules []*module) {
	holders := map[model.Name][]*module{}
	for _, m := range modules {
		for _, class := range m.element.Source.Classes {
			if pkg := class.Package(); pkg != 0 && !slices.Contains(holders[pkg], m) {
				holders[pkg] = append(holders[pkg], m)
			}
		}
	}
	var splits []*split
	prohibited := map[*module][]model.Name{}
	for _, pkg := range slices.SortedFunc(maps.Keys(holders), symbol.Compare) {
		inJDK, _ := r.part.graph.Platform.Package(pkg)
		if inJDK.Module == "" && len(holders[pkg]) == 1 {
			if m := holders[pkg][0]; strings.HasPrefix(pkg.Binary()+".", "java.") {
				prohibited[m] = append(prohibited[m], pkg)
			}
			continue
		}
		i := slices.IndexFunc(splits, func(s *split) bool { return s.jdkModule == inJDK.Module && slices.Equal(s.modules, holders[pkg]) })
		if i < 0 {
			i, splits = len(splits), append(splits, &split{modules: holders[pkg], jdkModule: inJDK.Module})
		}
		splits[i].packages = append(splits[i].packages, pkg)
	}
	for _, s := range splits {
		r.reportSplit(s)
	}
	for _, m := range modules {
		if packages := prohibited[m]; len(packages) > 0 {
			r.report(model.Defect{Kind: model.ProhibitedModule, Packages: packages, Throws: layerException, Classes: classesIn(packages, m)}, m)
		}
	}
}

func (r *resolver) reportSplit(s *split) {
	d := model.Defect{Kind: model.SplitModules, Packages: s.packages, Found: s.jdkModule, Throws: layerException, Classes: classesIn(s.packages, s.modules...)}
	if slices.ContainsFunc(s.packages, func(pkg model.Name) bool { return r.isExportedToHolder(s, pkg) }) {
		d.Throws = resolutionException
	}
	r.report(d, s.modules...)
}

// isExportedToHolder reports whether a module that has the package also reads it
// from another. Resolution fails then, before the layer can.
func (r *resolver) isExportedToHolder(s *split, pkg model.Name) bool {
	inJDK, _ := r.part.graph.Platform.Package(pkg)
	return slices.ContainsFunc(s.modules, func(m *module) bool {
		return inJDK.Exported && m.reads(s.jdkModule) ||
			slices.ContainsFunc(s.modules, func(other *module) bool { return other != m && m.reads(other.Name) && other.exports(pkg) })
	})
}

func (m *module) reads(name string) bool {
	return m.automatic || slices.ContainsFunc(m.Requires, func(r classfile.Requirement) bool { return r.Module == name })
}

func (m *module) exports(pkg model.Name) bool {
	return m.automatic || slices.ContainsFunc(m.Exports, func(e classfile.Export) bool { return e.Package == pkg })
}

func classesIn(packages []model.Name, modules ...*module) []model.Name {
	var classes []model.Name
	seen := map[model.Name]bool{}
	for _, m := range modules {
		for _, class := range m.element.Source.Classes {
			if !seen[class] && slices.Contains(packages, class.Package()) {
				seen[class], classes = true, append(classes, class)
			}
		}
	}
	return classes
}
