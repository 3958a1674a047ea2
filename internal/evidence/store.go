package evidence

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// gradleFiles is where a Gradle home keeps GROUP/ARTIFACT/VERSION/CHECKSUM/FILE.
var gradleFiles = filepath.Join("caches", "modules-2", "files-2.1")

// layout is the top of a repository, and how it is arranged.
type layout struct {
	root   string
	gradle bool
}

// layoutOf also takes a folder above the repository: .m2, or a Gradle home.
func layoutOf(dir string) layout {
	for _, below := range []string{gradleFiles, filepath.Join("modules-2", "files-2.1"), "files-2.1"} {
		if isDir(filepath.Join(dir, below)) {
			return layout{filepath.Join(dir, below), true}
		}
	}
	if filepath.Base(dir) == ".m2" {
		return layout{root: filepath.Join(dir, "repository")}
	}
	return layout{dir, filepath.Base(dir) == "files-2.1"}
}

// store is one repository.
type store struct {
	layout
	listings memo[string, []string]
	groups   memo[string, []string]
	paths    memo[fileKey, file]
	releases memo[model.Coordinates, []release]
	alike    memo[string, []model.Coordinates]
	tops     memo[struct{}, []string]
}

// file has no path and no size if it is absent.
type file struct {
	path string
	size int64
}

type fileKey struct {
	model.Coordinates
	suffix string
}

// plainName keeps coordinates, which come from the inputs, from leading out of a repository.
var plainName = regexp.MustCompile(`^\w[\w.+~-]{0,200}$`)

// dir returns the folder of a group, or of an artifact or a version in it; empty if no folder can have that name.
func (s *store) dir(group string, below ...string) string {
	names := strings.Split(group, ".")
	if s.gradle {
		names = []string{group}
	}
	names = append(names, below...)
	if slices.ContainsFunc(names, func(name string) bool { return !plainName.MatchString(name) }) {
		return ""
	}
	return filepath.Join(s.root, filepath.Join(names...))
}

// folders lists those in a folder.
func (s *store) folders(dir string) []string {
	return s.listings.get(dir, func() (names []string) {
		if !isDir(dir) {
			return nil
		}
		entries, _ := os.ReadDir(dir) // what cannot be listed holds no evidence
		for _, e := range entries {
			if e.IsDir() || e.Type() == fs.ModeSymlink {
				names = append(names, e.Name())
			}
		}
		return names
	})
}

// file returns the path of ARTIFACT-VERSION with a suffix; empty if there is no such file.
func (s *store) file(c model.Coordinates, suffix string) string { return s.find(c, suffix).path }

func (s *store) find(c model.Coordinates, suffix string) file {
	return s.paths.get(fileKey{c, suffix}, func() file { return s.findFile(c, suffix) })
}

func (s *store) findFile(c model.Coordinates, suffix string) file {
	dir, name := s.dir(c.Group, c.Artifact, c.Version), c.Artifact+"-"+c.Version+suffix
	if dir == "" || strings.ContainsAny(suffix, `/\`) {
		return file{}
	}
	checksums := []string{""}
	if s.gradle {
		checksums = s.folders(dir)
	}
	for _, checksum := range checksums {
		path := filepath.Join(dir, checksum, name)
		if size := sizeOf(path); size >= 0 {
			return file{path, size}
		}
	}
	return file{}
}

// versions asks the group's listing first, since most groups that are tried have no such artifact.
func (s *store) versions(group, artifact string) []string {
	if !slices.Contains(s.artifacts(group), artifact) {
		return nil
	}
	return s.folders(s.dir(group, artifact))
}

// artifacts also has the groups below one of Maven's.
func (s *store) artifacts(group string) []string {
	return s.groups.get(group, func() []string { return s.folders(s.dir(group)) })
}

// jars returns the versions of a library whose jar is here.
func (s *store) jars(module model.Coordinates) []release {
	return s.releases.get(module, func() (all []release) {
		c := module
		for _, c.Version = range s.versions(c.Group, c.Artifact) {
			if jar := s.find(c, ".jar"); jar.path != "" {
				all = append(all, release{Coordinates: c, file: jar})
			}
		}
		return all
	})
}

// groupsLike returns the groups whose names hold one of the words. It lists the
// top of the repository, and below that only the folders that match.
func (s *store) groupsLike(words []string) []string {
	var groups []string
	for _, group := range s.topGroups() {
		_, name, _ := strings.Cut(group, ".")
		if name == "" && !s.gradle && len(group) <= len("com") {
			continue
		}
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(group, word) }) {
			continue
		}
		groups = append(groups, group)
		if !s.gradle && strings.Count(group, ".") == 2 {
			groups = append(groups, s.subgroups(group)...)
		}
	}
	return groups
}

// topGroups returns all of Gradle's groups, and Maven's of up to three names.
func (s *store) topGroups() []string {
	return s.tops.get(struct{}{}, func() []string {
		groups := slices.Clone(s.folders(s.root))
		for i := 0; !s.gradle && i < len(groups) && strings.Count(groups[i], ".") < 2; i++ {
			groups = append(groups, s.subgroups(groups[i])...)
		}
		return groups
	})
}

func (s *store) subgroups(group string) (groups []string) {
	for _, name := range s.artifacts(group) {
		if !strings.Contains(name, ".") {
			groups = append(groups, group+"."+name)
		}
	}
	return groups
}

// installedLocally reports whether Maven notes that a file was built here, and not downloaded.
func installedLocally(path string) bool {
	for line := range strings.Lines(string(readSmall(filepath.Join(filepath.Dir(path), "_remote.repositories")))) {
		if strings.TrimSpace(line) == filepath.Base(path)+">=" {
			return true
		}
	}
	return sizeOf(filepath.Join(filepath.Dir(filepath.Dir(path)), "maven-metadata-local.xml")) >= 0
}
