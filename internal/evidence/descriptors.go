package evidence

import (
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

func (e *Evidence) byOptionalImport(referrer *library, class model.Name) (Verdict, bool) {
	return declaredOptional(referrer, class)
}

// declaredOptional asks the manifest and the module descriptor, which name packages and not artifacts.
func declaredOptional(l *library, class model.Name) (Verdict, bool) {
	if l.merged {
		return Verdict{}, false // they describe the jar's own code
	}
	for pkg := class.PackageText(); pkg != ""; pkg = parentOf(pkg) {
		if l.jar.optional()[pkg] {
			return asShipped(unknown, "%s imports %s as optional", l.title, strings.ReplaceAll(pkg, "/", ".")), true
		}
	}
	if module, static := requirementFor(l, class); static {
		return asShipped(unknown, "%s requires %s only to compile", l.title, module), true
	}
	return Verdict{}, false
}

// requirementFor returns the module that a library requires and that a class's package is named after, if there is one.
func requirementFor(l *library, class model.Name) (module string, static bool) {
	pkg := class.PackageText()
	for _, required := range l.jar.requires() {
		if within(pkg, topPackage(required.Module)) && len(required.Module) > len(module) {
			module, static = required.Module, required.Static
		}
	}
	return module, static
}

// topPackage goes by the custom that a module is named after its top package, or after its main one.
func topPackage(module string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ReplaceAll(module, ".", "/"), "/api"), "/core")
}

// hasModule reports whether the module that a class is named after is present, so that the class may be a sister project's.
func (e *Evidence) hasModule(module string, class model.Name) bool {
	home := strings.ReplaceAll(module, ".", "/")
	if !within(class.PackageText(), home) {
		home = topPackage(module)
	}
	return len(e.present().byPackage[home]) > 0
}
