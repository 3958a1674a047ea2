package platform

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/format/jimage"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const firstEncapsulatedRelease = 16

// The JDK's build fixes which loader defines a module. The application loader has the rest.
var (
	bootModules = []string{
		"java.base", "java.datatransfer", "java.desktop", "java.instrument", "java.logging", "java.management",
		"java.management.rmi", "java.naming", "java.prefs", "java.rmi", "java.security.sasl", "java.xml",
		"jdk.incubator.concurrent", "jdk.incubator.foreign", "jdk.incubator.vector", "jdk.jfr", "jdk.management", "jdk.management.agent", "jdk.management.jfr", "jdk.naming.ldap", "jdk.naming.rmi",
		"jdk.net", "jdk.nio.mapmode", "jdk.sctp", "jdk.unsupported",
		// Only in the builds of some vendors.
		"jdk.crac", "jdk.internal.vm.ci", "openj9.cuda", "openj9.dataaccess", "openj9.gpu", "openj9.jvm", "openj9.sharedclasses",
	}
	platformModules = []string{
		"java.compiler", "java.net.http", "java.scripting", "java.se", "java.security.jgss", "java.smartcardio",
		"java.sql", "java.sql.rowset", "java.transaction.xa", "java.xml.crypto",
		"jdk.accessibility", "jdk.charsets", "jdk.crypto.cryptoki", "jdk.crypto.ec", "jdk.crypto.mscapi", "jdk.dynalink",
		"jdk.httpserver", "jdk.jsobject", "jdk.localedata", "jdk.naming.dns", "jdk.scripting.nashorn",
		"jdk.security.auth", "jdk.security.jgss", "jdk.xml.dom", "jdk.zipfs",
		"jdk.graal.compiler", "jdk.graal.compiler.management", "jdk.internal.vm.compiler", "jdk.internal.vm.compiler.management",
	}
)

func tierOf(module string) model.Tier {
	switch {
	case slices.Contains(bootModules, module):
		return model.BootTier
	case slices.Contains(platformModules, module):
		return model.PlatformTier
	}
	return model.AppTier
}

// imageStore holds the classes of JDK 9 or later.
type imageStore struct {
	image       *jimage.Image
	descriptors map[string]*classfile.Module
	packages    map[model.Name]model.Package
}

func (j *Installed) openImage(path string) error {
	file, size, err := j.openFile(path)
	if err != nil {
		return err
	}
	image, err := jimage.Open(file, size)
	if err != nil {
		return fmt.Errorf("lib/modules: %w", err)
	}
	descriptors, err := readModules(image)
	if err != nil {
		return fmt.Errorf("lib/modules: %w", err)
	}
	j.modules = Modules{}
	for name, m := range descriptors {
		j.modules[name] = summarise(m)
	}
	j.store = imageStore{image: image, descriptors: descriptors}
	return j.resolve(j.modules.Resolve(j.modules.Roots(), map[string]bool{}))
}

// resolve gives the JDK the packages of the modules.
func (j *Installed) resolve(modules map[string]bool) error {
	store := j.store.(imageStore)
	store.packages = j.packages
	j.store = store
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		for _, pkg := range store.descriptors[name].Packages {
			j.packages[pkg] = model.Package{Module: name, Tier: tierOf(name)}
		}
		for _, export := range store.descriptors[name].Exports {
			j.packages[export.Package] = model.Package{Module: name, Tier: tierOf(name), Exported: unqualified(export)}
		}
	}
	if err := j.readRelease(); err != nil || j.release >= firstEncapsulatedRelease {
		return err
	}
	return j.permitIllegalAccess(store.image)
}

// With returns a JDK of Java 9 or later as it is when just these of its modules are resolved. Both use the same files.
func (j *Installed) With(modules map[string]bool) *Installed {
	other := &Installed{home: j.home, release: j.release, store: j.store, modules: j.modules, packages: map[model.Name]model.Package{}}
	_ = other.resolve(modules) // it reads only what opening j has read
	return other
}

func readModules(image *jimage.Image) (map[string]*classfile.Module, error) {
	modules := map[string]*classfile.Module{}
	for _, name := range image.Modules() {
		resource, found := image.Find(name, "module-info.class")
		if !found {
			continue
		}
		data, err := image.Read(resource)
		if err != nil {
			return nil, err
		}
		if modules[name], err = classfile.ParseModule(data); err != nil {
			return nil, fmt.Errorf("the descriptor of %s: %w", name, err)
		}
	}
	if modules["java.base"] == nil {
		return nil, errors.New("it has no module java.base")
	}
	return modules, nil
}

func unqualified(export classfile.Export) bool { return len(export.To) == 0 }

func summarise(m *classfile.Module) *Module {
	summary := &Module{IsRoot: !m.NotResolvedByDefault && slices.ContainsFunc(m.Exports, unqualified), Incubating: m.NotResolvedByDefault}
	for _, requirement := range m.Requires {
		if !requirement.Static {
			summary.Requires = append(summary.Requires, requirement.Module)
		}
	}
	for _, service := range m.Uses {
		summary.Uses = append(summary.Uses, service.Binary())
	}
	for _, provision := range m.Provides {
		summary.Provides = append(summary.Provides, provision.Service.Binary())
	}
	return summary
}

// permitIllegalAccess opens the packages that JDK 8 had to the class path, as
// releases 9 to 15 do by default.
func (j *Installed) permitIllegalAccess(image *jimage.Image) error {
	resource, found := image.Find("java.base", "jdk/internal/module/jdk8_packages.dat")
	if !found {
		return nil
	}
	list, err := image.Read(resource)
	for line := range strings.Lines(string(list)) {
		pkg := symbol.Class(strings.TrimSpace(line))
		if facts, known := j.packages[pkg]; known {
			facts.Exported = true
			j.packages[pkg] = facts
		}
	}
	return err
}

func (s imageStore) find(class model.Name) (jimage.Resource, model.Tier) {
	if pkg, owned := s.packages[class.Package()]; owned {
		if resource, found := s.image.Find(pkg.Module, class.String()+".class"); found {
			return resource, pkg.Tier
		}
	}
	return jimage.Resource{}, model.NoTier
}

func (s imageStore) locate(class model.Name) model.Tier {
	_, tier := s.find(class)
	return tier
}

func (s imageStore) read(class model.Name) ([]byte, error) {
	resource, tier := s.find(class)
	if tier == model.NoTier {
		return nil, fs.ErrNotExist
	}
	return s.image.Read(resource)
}

func (s imageStore) names() iter.Seq[model.Name] {
	return func(yield func(model.Name) bool) {
		for resource := range s.image.Resources() {
			class, isClass := classOf(resource.Path)
			if isClass && s.packages[class.Package()].Module == resource.Module && !yield(class) {
				return
			}
		}
	}
}
