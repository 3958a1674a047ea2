package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// corpus is the programs, and the cache where they are built and run.
type corpus struct {
	*table
	root, jdk string
	// cache has a directory for each build and run, named after all that it depends on.
	cache string
	// repository has every jar and POM, in Maven's layout.
	repository string
	paths      map[artifact]string
	poms       map[artifact]*pomFile
}

func openCorpus() (*corpus, error) {
	c := &corpus{paths: map[artifact]string{}, poms: map[artifact]*pomFile{}}
	cache, err := fetch.CacheDir()
	if err != nil {
		return nil, err
	}
	c.cache, c.repository = filepath.Join(cache, "corpus"), filepath.Join(cache, "maven", "repository")
	if err := os.MkdirAll(c.cache, 0o755); err != nil {
		return nil, err
	}
	if c.root, err = fetch.Root(); err != nil {
		return nil, err
	}
	if c.jdk, err = fetch.JDK(17); err != nil {
		return nil, err
	}
	if c.table, err = readTable(); err != nil {
		return nil, err
	}
	return c, c.readClassPaths()
}

func (c *corpus) dataFile(name string) string {
	return filepath.Join(c.root, "test", "corpus", "testdata", name)
}

// cached returns a directory of the cache, and has fill make it on first use.
// Several processes may do so at once, and none sees half of it.
func (c *corpus) cached(name, key string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(c.cache, name+"-"+key)
	if exists(dir) {
		return dir, nil
	}
	work, err := os.MkdirTemp(c.cache, "new-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := fill(work); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if err := os.Rename(work, dir); err != nil && !exists(dir) {
		return "", err
	}
	return dir, nil
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:5])
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
