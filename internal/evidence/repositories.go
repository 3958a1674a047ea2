package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/internal/format/zipdir"
	"github.com/cldoctor/cldoctor/model"
)

// None, as the only repository, switches them all off.
const None = "none"

// Repositories are Maven repositories and Gradle caches on disk. They are only
// read, and on demand. A nil Repositories has nothing. It is safe for concurrent use.
type Repositories struct {
	stores []*store
	*files
	// wider makes equal lists of stores one value, which results are kept under.
	wider memo[*store, *Repositories]
}

// files remembers what was read, by path.
type files struct {
	poms    memo[string, *pom.File]
	classes memo[string, listing]
	stores  memo[layout, *store]
}

// Variable holds a list of paths, or None, for runs that name no repository.
const Variable = "CLDOCTOR_REPOSITORY"

// OpenRepositories takes the directories that the user named, else those of Variable, else the local caches.
func OpenRepositories(dirs []string) (*Repositories, error) {
	namedBy := "--repository"
	if len(dirs) == 0 {
		dirs, namedBy = filepath.SplitList(os.Getenv(Variable)), Variable
	}
	if slices.Contains(dirs, None) {
		if slices.ContainsFunc(dirs, func(dir string) bool { return dir != None }) {
			return nil, errors.New(namedBy + ": none cannot go with a directory")
		}
		return nil, nil
	}
	for _, dir := range dirs {
		if !isDir(dir) {
			return nil, fmt.Errorf("%s %s: not a directory", namedBy, dir)
		}
	}
	if len(dirs) == 0 {
		dirs = localCaches()
	}
	r := &Repositories{files: new(files)}
	for _, dir := range dirs {
		if absolute, err := filepath.Abs(dir); err == nil && isDir(dir) {
			r = r.with(layoutOf(absolute))
		}
	}
	return r, nil
}

// localCaches returns where Maven and Gradle keep what they download.
func localCaches() []string {
	var maven, gradle string
	if home, err := os.UserHomeDir(); err == nil {
		maven = cmp.Or(configuredRepository(home), filepath.Join(home, ".m2", "repository"))
		gradle = filepath.Join(home, ".gradle")
	}
	if gradle = cmp.Or(os.Getenv("GRADLE_USER_HOME"), gradle); gradle != "" {
		gradle = filepath.Join(gradle, gradleFiles)
	}
	return []string{maven, gradle}
}

func configuredRepository(home string) string {
	dir, _ := pom.LocalRepository(readSmall(filepath.Join(home, ".m2", "settings.xml")), func(name string) (string, bool) {
		if variable, found := strings.CutPrefix(name, "env."); found {
			return os.LookupEnv(variable)
		}
		return home, name == "user.home"
	}) // settings that Maven cannot read either name no repository
	return dir
}

// with returns the repositories and one more.
func (r *Repositories) with(l layout) *Repositories {
	s := r.files.stores.get(l, func() *store { return &store{layout: l} })
	if slices.Contains(r.stores, s) {
		return r
	}
	return r.wider.get(s, func() *Repositories { return &Repositories{stores: append(slices.Clip(r.stores), s), files: r.files} })
}

func (r *Repositories) all() []*store {
	if r == nil {
		return nil
	}
	return r.stores
}

func (r *Repositories) hasPOM(c model.Coordinates) bool {
	return slices.ContainsFunc(r.all(), func(s *store) bool { return s.file(c, ".pom") != "" })
}

// pom returns the POM of a release; nil if no repository has one that can be read.
func (r *Repositories) pom(c model.Coordinates) *pom.File {
	for _, s := range r.all() {
		if path := s.file(c, ".pom"); path != "" {
			if file := r.pomAt(path); file != nil {
				return file
			}
		}
	}
	return nil
}

func (f *files) pomAt(path string) *pom.File {
	return f.poms.get(path, func() *pom.File {
		file, _ := pom.Parse(readSmall(path)) // a failed download is no evidence, and no fault of the inputs
		return file
	})
}

// classesOf lists the classes of a release; nil if no repository has its jar.
func (r *Repositories) classesOf(c model.Coordinates, classifier string) listing {
	suffix := ".jar"
	if classifier != "" {
		suffix = "-" + classifier + suffix
	}
	for _, s := range r.all() {
		if path := s.file(c, suffix); path != "" {
			return r.classesAt(path)
		}
	}
	return nil
}

// mostVersions bounds the jars of one library that are opened for one class.
const mostVersions = 12

// jarsOf returns the last few releases of a library that the repositories have.
func (r *Repositories) jarsOf(c model.Coordinates) (all []release) {
	for _, s := range r.all() {
		jars := s.jars(moduleOf(c))
		all = append(all, jars[max(0, len(jars)-mostVersions):]...)
	}
	return all
}

// releaseWith returns a version of a library that has a class; empty if no repository has one.
func (r *Repositories) releaseWith(c model.Coordinates, class model.Name) string {
	for _, jar := range slices.Backward(r.jarsOf(c)) {
		if r.classesAt(jar.path).has(class) {
			return jar.Version
		}
	}
	return ""
}

// listing has the size of each class of a jar.
type listing map[string]int64

func (l listing) has(class model.Name) bool {
	_, found := l[class.String()]
	return found
}

func (f *files) classesAt(path string) listing {
	return f.classes.get(path, func() listing { return listClasses(path) })
}

func listClasses(path string) listing {
	jar, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer jar.Close()
	directory, err := zipdir.Locate(jar, sizeOf(path))
	if err != nil {
		return nil
	}
	entries, err := directory.Entries(jar, func(int) error { return nil })
	if err != nil {
		return nil
	}
	classes := make(listing, len(entries))
	for _, entry := range entries {
		if name, isClass := strings.CutSuffix(entry.Name, ".class"); isClass && name != "module-info" && !strings.HasPrefix(name, "META-INF/") {
			classes[name] = entry.Size
		}
	}
	return classes
}

// readSmall returns nothing for a file that is absent, too large, or a pipe or device.
func readSmall(path string) []byte {
	if size := sizeOf(path); size < 0 || size > pom.Largest {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

// sizeOf is negative for anything but a regular file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return info.Size()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
