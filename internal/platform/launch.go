package platform

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/model"
)

// moduleData has a line for each module of each release, as Module.Line writes it.
//
//go:embed tables/modules.txt
var moduleData string

// Module is what resolution needs to know of one of the JDK's modules.
type Module struct {
	// IsRoot says that a class-path application has it without asking.
	IsRoot, Incubating bool
	// Requires names modules, and Uses and Provides services.
	Requires, Uses, Provides []string
}

// Modules are those of a release, by name.
type Modules map[string]*Module

// Line spells a module for the table.
func (m *Module) Line(release int, name string) string {
	return strings.Join([]string{
		strconv.Itoa(release), name, strconv.FormatBool(m.IsRoot), strconv.FormatBool(m.Incubating),
		strings.Join(m.Requires, " "), strings.Join(m.Uses, " "), strings.Join(m.Provides, " "),
	}, ";") + "\n"
}

var builtInModules = sync.OnceValue(func() map[string]Modules {
	releases := map[string]Modules{}
	for line := range strings.Lines(moduleData) {
		f := strings.Split(line, ";")
		if releases[f[0]] == nil {
			releases[f[0]] = Modules{}
		}
		releases[f[0]][f[1]] = &Module{f[2] == "true", f[3] == "true", strings.Fields(f[4]), strings.Fields(f[5]), strings.Fields(f[6])}
	}
	return releases
})

// ModulesOf returns the modules of a platform that JDK or OpenJDK gave; none before Java 9.
func ModulesOf(p model.Platform) Modules {
	if installed, ok := p.(*Installed); ok {
		return installed.modules
	}
	return builtInModules()[strconv.Itoa(min(p.Level(), slices.Max(Releases())))]
}

// Roots returns the modules that a class-path application starts from.
func (all Modules) Roots() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(name string) bool { return !all[name].IsRoot })
}

// Resolve returns the roots, what they require, and the providers of the services in use, to which it adds theirs.
func (all Modules) Resolve(roots []string, used map[string]bool) map[string]bool {
	resolved := map[string]bool{}
	for pending := append([]string{"java.base"}, roots...); len(pending) > 0; {
		for ; len(pending) > 0; pending = pending[1:] {
			if m := all[pending[0]]; m != nil && !resolved[pending[0]] {
				resolved[pending[0]], pending = true, append(pending, m.Requires...)
				for _, service := range m.Uses {
					used[service] = true
				}
			}
		}
		for name, m := range all {
			if !resolved[name] && slices.ContainsFunc(m.Provides, func(service string) bool { return used[service] }) {
				pending = append(pending, name)
			}
		}
	}
	return resolved
}

// IncubatorLayer names the layer of the table that holds a release's incubator modules.
func IncubatorLayer(release int) string { return strconv.Itoa(release) + "/incubator" }

// WithModules returns a platform that JDK or OpenJDK gave as it is when just these modules are resolved.
// Of those that are not resolved by default, a table has the incubators alone.
func WithModules(p model.Platform, modules map[string]bool) model.Platform {
	if all := ModulesOf(p); maps.Equal(modules, all.Resolve(all.Roots(), map[string]bool{})) {
		return p
	}
	if installed, ok := p.(*Installed); ok {
		return installed.With(modules)
	}
	incubators := builtIn{table: jdkTable(), runtime: model.JVM, level: p.Level()}
	incubators.tiers[model.BootTier] = jdkTable().Layer(IncubatorLayer(min(p.Level(), slices.Max(Releases()))))
	return &limited{p, incubators, modules}
}

type limited struct {
	model.Platform
	incubators model.Platform
	modules    map[string]bool
}

// holder returns the table that has a package, if its module is resolved.
func (l *limited) holder(pkg model.Name) (model.Platform, model.Package) {
	for _, p := range []model.Platform{l.Platform, l.incubators} {
		if facts, _ := p.Package(pkg); l.modules[facts.Module] {
			return p, facts
		}
	}
	return nil, model.Package{}
}

func (l *limited) Locate(class model.Name) model.Tier {
	if p, _ := l.holder(class.Package()); p != nil {
		return p.Locate(class)
	}
	return model.NoTier
}

func (l *limited) Class(class model.Name) *model.Class {
	if p, _ := l.holder(class.Package()); p != nil {
		return p.Class(class)
	}
	return nil
}

func (l *limited) Package(pkg model.Name) (model.Package, bool) {
	p, facts := l.holder(pkg)
	return facts, p != nil
}

// Patched returns a platform in which the classes of the sources replace, or join, those of a module.
func Patched(p model.Platform, module string, sources []*model.Source) model.Platform {
	result := &patched{p, map[model.Name]*model.Class{}, map[model.Name]model.Package{}}
	for _, source := range sources {
		for i, name := range source.Classes {
			facts, known := p.Package(name.Package())
			if !known {
				facts = model.Package{Module: module, Tier: tierOf(module)}
			}
			if class, err := source.Content.Class(i); err == nil && facts.Module == module && result.classes[name] == nil {
				bare := *class
				bare.Code = model.Class{}.Code // as for any class of a platform
				result.classes[name], result.packages[name.Package()] = &bare, facts
			}
		}
	}
	return result
}

type patched struct {
	model.Platform
	classes  map[model.Name]*model.Class
	packages map[model.Name]model.Package
}

func (p *patched) Locate(class model.Name) model.Tier {
	if p.classes[class] != nil {
		return p.packages[class.Package()].Tier
	}
	return p.Platform.Locate(class)
}

func (p *patched) Class(class model.Name) *model.Class {
	if c := p.classes[class]; c != nil {
		return c
	}
	return p.Platform.Class(class)
}

func (p *patched) Package(pkg model.Name) (model.Package, bool) {
	if facts, found := p.packages[pkg]; found {
		return facts, true
	}
	return p.Platform.Package(pkg)
}

// newer is a release after the last table, which stands in for its classes.
type newer struct {
	model.Platform
	release int
}

func (n newer) Level() int { return n.release }
