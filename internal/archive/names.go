package archive

import (
	"path"
	"slices"
	"strings"
)

// IsClass reports whether a name is that of a class file.
func IsClass(name string) bool { return strings.HasSuffix(name, ".class") }

// HasExtension reports whether a name has one of the extensions, in any case.
func HasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// First returns the first wanted file; empty if there is none.
func (a *Archive) First(wanted func(name string) bool) string {
	for i := range a.entries {
		if name := a.entries[i].Name; !strings.HasSuffix(name, "/") && wanted(name) {
			return name
		}
	}
	return ""
}

// HasClasses reports whether there is a class file at any depth.
func (a *Archive) HasClasses() bool { return a.First(IsClass) != "" }

// HasUnder reports whether there is a file in a folder, at any depth.
func (a *Archive) HasUnder(folder string) bool {
	return a.First(func(name string) bool { return strings.HasPrefix(name, folder) }) != ""
}

// Files returns the wanted files at any depth, sorted, each once.
func (a *Archive) Files(wanted func(name string) bool) []string {
	var names []string
	for i := range a.entries {
		if name := a.entries[i].Name; !strings.HasSuffix(name, "/") && wanted(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FilesIn is Files for those directly in a folder, which are wanted by their base names. The root is "".
func (a *Archive) FilesIn(folder string, wanted func(base string) bool) []string {
	return a.Files(func(name string) bool {
		dir, base := path.Split(name)
		return dir == folder && wanted(base)
	})
}
