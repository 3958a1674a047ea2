package fetch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// DebianSource returns the directory with the upstream files of a Debian source package,
// named name=version. It comes from the mirrors that this system takes its binary packages from.
func DebianSource(name string) (string, error) {
	dir, err := cachedDir("debian-source", name, func(dir string) (string, error) {
		binaries, err := os.ReadFile("/etc/apt/sources.list.d/debian.sources")
		if err != nil {
			return "", err
		}
		// apt gets a state of its own, so that the system's stays as it is.
		state := filepath.Join(dir, "apt")
		for _, folder := range []string{"apt/lists/partial", "apt/parts", "source"} {
			if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
				return "", err
			}
		}
		defer os.RemoveAll(state)
		sources := strings.ReplaceAll(string(binaries), "Types: deb\n", "Types: deb-src\n")
		if err := os.WriteFile(filepath.Join(state, "parts", "source.sources"), []byte(sources), 0o644); err != nil {
			return "", err
		}
		options := []string{"-qq", "-o", "Dir::Etc::sourceparts=" + state + "/parts", "-o", "Dir::State::lists=" + state + "/lists", "-o", "Dir::Cache=" + state}
		for _, command := range [][]string{{"update"}, {"source", "--download-only", name}} {
			if err := run(dir, "apt-get", append(command, options...)...); err != nil {
				return "", err
			}
		}
		archives, err := filepath.Glob(filepath.Join(dir, "*.orig.tar.*"))
		if err != nil {
			return "", err
		}
		if len(archives) != 1 {
			return "", fmt.Errorf("apt-get left %d upstream archives in %s", len(archives), dir)
		}
		if err := run(dir, "tar", "-xf", archives[0], "-C", "source"); err != nil {
			return "", err
		}
		return checksum(archives[0])
	})
	return filepath.Join(dir, "source"), err
}

// Built returns a directory of the cache that build has filled, once for each name.
func Built(name string, build func(dir string)) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "built", name)
	return dir, locked(dir+".lock", func() error {
		if exists(dir + ".done") {
			return nil
		}
		if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
			return err
		}
		build(dir)
		return os.WriteFile(dir+".done", nil, 0o644)
	})
}
