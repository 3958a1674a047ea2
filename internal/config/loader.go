package config

import (
	"slices"
	"strings"
)

// Loader names with a fixed meaning.
const (
	// AppLoader holds the jars and directories of the command line.
	AppLoader = "app"
	// PlatformParent is the runtime's platform loader.
	PlatformParent = "platform"
	// BootParent is a null parent.
	BootParent = "boot"
)

// Loader is a [[loader]] table.
type Loader struct {
	Name string `toml:"name"`
	// Parent is empty, PlatformParent, BootParent or another Loader's name.
	Parent string `toml:"parent"`
	// Kind is empty for the runtime's default.
	Kind       string `toml:"kind"`
	Path       []Path `toml:"path"`
	ModulePath []Path `toml:"module-path"`
	// Own has globs for the entries of Path that are the application's code.
	Own         []string `toml:"own"`
	Provided    bool     `toml:"provided"`
	ParentFirst []string `toml:"parent-first"`
	// Assumed has the prefixes of classes that are there but not on Path.
	Assumed []string `toml:"assumed"`
	// Libraries and AfterLibraries name Android's shared-library loaders.
	Libraries      []string `toml:"libraries"`
	AfterLibraries []string `toml:"after-libraries"`
	// Whitelist has the packages that a Shadow plugin takes from its host, in Shadow's notation.
	Whitelist []string `toml:"whitelist"`
	// Patch is a hot-fix that is put in front of an Android loader's Path.
	Patch []Path `toml:"patch"`
	// Mapping is the R8 or ProGuard mapping of Path.
	Mapping string `toml:"mapping"`
	Line    int    `toml:"-"`
}

// Owns reports whether the table marks a source as the application's code.
func (l *Loader) Owns(source string) bool {
	return slices.ContainsFunc(l.Own, func(glob string) bool { return matchSource(glob, source) })
}

func (f *file) checkLoaders(c *Config) {
	index := map[string]int{}
	for i := range c.Loaders {
		l, k := &c.Loaders[i], at("loader", i)
		l.Line = f.line(k)
		first, taken := index[l.Name]
		switch {
		case l.Name == "":
			f.failf(k, "a [[loader]] needs a name")
		case l.Name == PlatformParent || l.Name == BootParent:
			f.failf(k.and("name"), "the name %q belongs to the runtime's own loader", l.Name)
		case taken:
			f.failf(k.and("name"), "line %d already defines the loader %q", c.Loaders[first].Line, l.Name)
		default:
			index[l.Name] = i
		}
		f.oneOf(k.and("kind"), "kind", l.Kind, keys(c.Kinds)...)
		f.placePaths(l.Path, k.and("path"))
		f.placePaths(l.ModulePath, k.and("module-path"))
		f.placePaths(l.Patch, k.and("patch"))
		l.Mapping = f.relocate(l.Mapping)
		f.checkGlobs(k.and("own"), l.Own...)
		f.checkPrefixes(k.and("parent-first"), l.ParentFirst)
		f.checkPrefixes(k.and("assumed"), l.Assumed)
	}
	for i, l := range c.Loaders {
		f.oneOf(at("loader", i, "parent"), "loader", l.Parent, append(keys(index), AppLoader, PlatformParent, BootParent)...)
		for _, library := range l.Libraries {
			f.oneOf(at("loader", i, "libraries"), "loader", library, keys(index)...)
		}
		for _, library := range l.AfterLibraries {
			f.oneOf(at("loader", i, "after-libraries"), "loader", library, keys(index)...)
		}
	}
	c.Loaders = f.parentsFirst(c.Loaders, index)
}

// checkPrefixes also accepts "org.acme.*" and "org.acme.**", as other tools spell a package.
func (f *file) checkPrefixes(k key, prefixes []string) {
	for i, prefix := range prefixes {
		if strings.ContainsAny(prefix, "/ \t") {
			f.failf(k.and(i), "%q is not the start of a class name, such as \"org.slf4j.\"", prefix)
		}
		prefixes[i] = strings.TrimRight(prefix, "*")
	}
}

func (f *file) parentsFirst(loaders []Loader, index map[string]int) []Loader {
	var sorted []Loader
	done := map[string]bool{}
	var visit func(name string, chain []string)
	visit = func(name string, chain []string) {
		i, defined := index[name]
		if !defined || done[name] {
			return
		}
		if start := slices.Index(chain, name); start >= 0 {
			f.failf(at("loader", i, "parent"), "loaders form a cycle: %s -> %s", strings.Join(chain[start:], " -> "), name)
			return
		}
		l := loaders[i]
		for _, needed := range slices.Concat([]string{l.Parent}, l.Libraries, l.AfterLibraries) {
			visit(needed, append(chain, name))
		}
		done[name] = true
		sorted = append(sorted, l)
	}
	for _, l := range loaders {
		visit(l.Name, nil)
	}
	return sorted
}
