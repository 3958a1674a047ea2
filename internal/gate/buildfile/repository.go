package buildfile

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

// Limits on the search for build files, far above what real builds need.
const (
	largestFile = 2 << 20
	mostBytes   = 64 << 20
	mostModules = 4000
	mostParents = 32
)

// repository reads the files under one root, each at most once.
type repository struct {
	root      string
	bytesLeft int64
	documents map[string]*document
	listings  map[string][]os.DirEntry
	poms      map[string]*pom
	outlines  map[string]*node
	scripts   map[string]*script
	modules   map[string]*module
	builds    map[string]*gradleBuild
	supplied  map[*module][]*module
}

func newRepository(root string) *repository {
	return &repository{
		root:      root,
		bytesLeft: mostBytes,
		documents: map[string]*document{},
		listings:  map[string][]os.DirEntry{},
		poms:      map[string]*pom{},
		outlines:  map[string]*node{},
		scripts:   map[string]*script{},
		modules:   map[string]*module{},
		builds:    map[string]*gradleBuild{},
		supplied:  map[*module][]*module{},
	}
}

// findRoot returns the repository around the working directory, unless the
// files are all in another. Outside version control it is the top of the build.
func findRoot(workDir string, files []string) string {
	here := nearest(workDir, ".git")
	if here != "" && slices.ContainsFunc(files, func(file string) bool { return isWithin(here, file) }) {
		return here
	}
	for _, file := range files[:min(len(files), 8)] {
		// A repository around this one is a home directory with its package caches.
		if there := nearest(file, ".git"); there != "" && (here == "" || !isWithin(there, here)) {
			return there
		}
	}
	if here != "" {
		return here
	}
	if top := nearest(workDir, "settings.gradle", "settings.gradle.kts"); top != "" {
		return top
	}
	top := workDir
	for dir := range upward(workDir) {
		if exists(filepath.Join(dir, "pom.xml")) {
			top = dir
		}
	}
	return top
}

// nearest returns the first directory from the path up that holds one of the names, or "".
func nearest(path string, names ...string) string {
	for dir := range upward(path) {
		if slices.ContainsFunc(names, func(name string) bool { return exists(filepath.Join(dir, name)) }) {
			return dir
		}
	}
	return ""
}

// upward yields the path and its ancestors.
func upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path; yield(dir) && filepath.Dir(dir) != dir; {
			dir = filepath.Dir(dir)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// realPath makes a path absolute and follows its links, as far as it exists.
func realPath(workDir, path string) string {
	path = resolveFrom(workDir, path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func memo[V any](known map[string]V, key string, compute func() V) V {
	value, ok := known[key]
	if !ok {
		value = compute()
		known[key] = value
	}
	return value
}

// read returns nil for anything but a regular file of fair size under the root.
func (r *repository) read(path string) *document {
	return memo(r.documents, path, func() *document {
		stat, err := os.Stat(path)
		if err != nil || !stat.Mode().IsRegular() || stat.Size() > min(largestFile, r.bytesLeft) {
			return nil
		}
		file := realPath(r.root, path)
		if !isWithin(r.root, file) {
			return nil
		}
		r.bytesLeft -= stat.Size()
		text, err := textfile.Read(file)
		if err != nil {
			return nil
		}
		return newDocument(file, text)
	})
}

func (r *repository) list(dir string) []os.DirEntry {
	return memo(r.listings, dir, func() []os.DirEntry {
		entries, _ := os.ReadDir(dir)
		return entries
	})
}

// readAll reads the files of a directory that end in one of the suffixes, in order of name.
func (r *repository) readAll(dir string, suffixes ...string) []*document {
	var docs []*document
	for _, entry := range r.list(dir) {
		if !slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(entry.Name(), suffix) }) {
			continue
		}
		if doc := r.read(filepath.Join(dir, entry.Name())); doc != nil {
			docs = append(docs, doc)
		}
	}
	return docs
}

// subdirectories leaves out hidden ones.
func (r *repository) subdirectories(dir string) []string {
	var dirs []string
	for _, entry := range r.list(dir) {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			dirs = append(dirs, filepath.Join(dir, entry.Name()))
		}
	}
	return dirs
}
