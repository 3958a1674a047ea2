// Package glob expands and matches the globs of paths on disk. The syntax is
// doublestar's, as for every other glob in cldoctor.
package glob

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Has reports whether a name has a character that a glob gives meaning to.
func Has(name string) bool { return strings.ContainsAny(name, "*?[{") }

// Split cuts a path before the first part that is a glob. A part that exists
// is none, so a checkout may be named "shop [old]". The pattern has slashes,
// and is empty for a plain path.
func Split(name string) (dir, pattern string) {
	start := 0
	for part := range strings.SplitAfterSeq(filepath.ToSlash(name), "/") {
		end := start + len(part)
		if Has(part) {
			if _, err := os.Lstat(name[:end]); err != nil {
				return name[:start], filepath.ToSlash(name[start:])
			}
		}
		start = end
	}
	return name, ""
}

// Under returns what matches a pattern in a directory, sorted. A pattern that
// ends in a slash matches directories only.
func Under(dir, pattern string) ([]string, error) {
	var options []doublestar.GlobOption
	if strings.Contains(pattern, "**") {
		options = append(options, doublestar.WithNoFollow()) // links may form a loop
	}
	matches, err := doublestar.Glob(os.DirFS(filepath.Clean(dir)), path.Clean(pattern), options...)
	slices.Sort(matches)
	var names []string
	for _, match := range slices.Compact(matches) {
		name := filepath.Join(dir, filepath.FromSlash(match))
		if info, err := os.Stat(name); err == nil && (info.IsDir() || !strings.HasSuffix(pattern, "/")) {
			names = append(names, name)
		}
	}
	return names, err
}

// Covers reports whether a path or a glob stands for the file, or for an archive or a directory around it.
func Covers(name, file string) bool {
	flat := func(name string) string { return strings.ReplaceAll(filepath.ToSlash(filepath.Clean(name)), "!/", "/") }
	dir, pattern := Split(name)
	dir, file = flat(dir), flat(file)
	rest, inside := strings.CutPrefix(file+"/", strings.TrimSuffix(dir, "/")+"/")
	switch pattern = flat(pattern); {
	case pattern == ".":
		return inside
	case !inside && dir != ".":
		return false
	case pattern == "*" && !strings.HasSuffix(name, "/"):
		return strings.Count(rest, "/") == 1 // a set has nothing of the directories below it
	}
	return doublestar.MatchUnvalidated(pattern+"/**", strings.TrimSuffix(rest, "/"))
}
