package model

import "strings"

// Step is one place where a loader looks.
type Step string

// The steps from which every kind of loader is made.
const (
	// StepBoot asks the bootstrap loader.
	StepBoot Step = "boot"
	// StepPlatform asks the platform loader, which also finds the JDK modules
	// of the application loader.
	StepPlatform Step = "platform"
	// StepPlatformResource takes only what the platform loader has as a resource.
	StepPlatformResource Step = "platform-resource"
	// StepModules ends the search, with or without a class, if a module owns the package.
	StepModules Step = "modules"
	// StepLibraries asks Loader.Libraries.
	StepLibraries Step = "libraries"
	// StepOwn searches Loader.Path.
	StepOwn Step = "own"
	// StepAfterLibraries asks Loader.AfterLibraries.
	StepAfterLibraries Step = "after-libraries"
	// StepParent asks Loader.Parent.
	StepParent Step = "parent"
)

// Kind is a loader's search order.
type Kind struct {
	Name  string
	Steps []Step
	// Exceptions replace Steps for some names; the first that matches counts.
	Exceptions []Exception

	// Framework says how an Android loader shares classes with its parent; it may be empty.
	Framework string

	IgnoresSealing bool
	IgnoresSigners bool
}

// The values of Kind.Framework.
const HotFix, Whitelist, HostFallback = "hot-fix", "whitelist", "host-fallback"

// Exception is another search order for some class names.
type Exception struct {
	Names  Patterns
	Steps  []Step
	Reason string
}

// Patterns are prefixes of binary class names. One that starts with "-" excludes,
// and one that ends with ";" is a whole name. "*" stands for one package segment
// or simple name. The longest pattern that matches decides.
type Patterns []string

// Match reports whether the patterns include the class.
func (p Patterns) Match(class Name) bool {
	name := class.String()
	longest, included := -1, false
	for _, pattern := range p {
		pattern, excludes := strings.CutPrefix(pattern, "-")
		if len(pattern) > longest && matchPrefix(pattern, name) {
			longest, included = len(pattern), !excludes
		}
	}
	return included
}

func matchPrefix(pattern, name string) bool {
	for i := range len(pattern) {
		switch c := pattern[i]; {
		case c == ';':
			return name == ""
		case name == "":
			return false
		case c == '*':
			end := strings.IndexByte(name, '/')
			if end < 0 {
				end = len(name)
			}
			name = name[end:]
		case c == name[0], c == '.' && name[0] == '/':
			name = name[1:]
		default:
			return false
		}
	}
	return true
}
