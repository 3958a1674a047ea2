package plan

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/text/glob"
)

// Identify returns a text that is equal for two spellings of one file.
func (b *Builder) Identify(a *archive.Archive) string {
	if a.Name != a.File {
		return a.Name
	}
	return b.RealPath(a.Name)
}

// RealPath returns the absolute path without links.
func (b *Builder) RealPath(name string) string {
	resolved, known := b.realPaths[name]
	if !known {
		resolved = absolute(name)
		if target, err := filepath.EvalSymlinks(resolved); err == nil {
			resolved = target
		}
		b.realPaths[name] = resolved
	}
	return resolved
}

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}

// Spelling returns the user's spelling of a path, if there is one.
func (b *Builder) Spelling(name string) string {
	if named := b.named[absolute(name)]; named != nil {
		return named.Name
	}
	return name
}

// remember keeps the first spelling of a path, for when a manifest names it too.
func (b *Builder) remember(a *archive.Archive) {
	if abs := absolute(a.Name); b.named[abs] == nil {
		b.named[abs] = a
	}
}

// Distinct drops the entries that are another spelling of an earlier one.
func (b *Builder) Distinct(entries []Entry) []Entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		file := b.Identify(e.Archive)
		repeated := seen[file]
		seen[file] = true
		return repeated
	})
}

// ArchivesOf returns the archive of each entry.
func ArchivesOf(entries []Entry) []*archive.Archive {
	archives := make([]*archive.Archive, len(entries))
	for i, e := range entries {
		archives[i] = e.Archive
	}
	return archives
}

// FilesMatching returns the files under a directory in the order of the globs, and
// sorted within each. A file that several match takes the place of the last.
func FilesMatching(dir string, globs []string) []string {
	var files []string
	for _, pattern := range globs {
		matches, _ := glob.Under(dir, pattern) // the config has checked the glob
		for _, name := range matches {
			if IsFile(name) {
				files = append(slices.DeleteFunc(files, func(earlier string) bool { return earlier == name }), name)
			}
		}
	}
	return files
}

// IsFile is false for a dangling link, which a container passes over too.
func IsFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// Exists is false for a dangling link.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ListDirectory returns the wanted children, sorted, with dir as it is spelled.
func ListDirectory(dir string, wanted func(name string) bool) ([]string, error) {
	children, err := os.ReadDir(filepath.Clean(dir) + string(filepath.Separator))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator)
	}
	var paths []string
	for _, child := range children {
		if wanted(child.Name()) && child.Type()&^(os.ModeDir|os.ModeSymlink) == 0 {
			paths = append(paths, dir+child.Name())
		}
	}
	return paths, nil
}

// MatchesAny reports whether any of the globs matches an entry's name.
func MatchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
