// Package fetch downloads third-party files for tests and generators. Each comes
// through its registry's own client, by pinned version and SHA-256, and stays in
// the user's cache folder. Any number of processes may fetch at once.
//
// The pins are lines of "registry name sha256" in testdata/pins/*.txt. To add
// some, run the test that needs them with CLDOCTOR_PIN set to the name of a pin file:
//
//	CLDOCTOR_PIN=containers go test -tags field ./test/containers
//
// What this package returns is shared: never write to it.
package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// Root returns the root of the checkout that holds the working directory.
func Root() (string, error) {
	return root, rootErr
}

// The root is found before any test can change the working directory.
var root, rootErr = findRoot()

func findRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "testdata", "pins")) {
			return dir, nil
		}
	}
	return "", errors.New("the working directory is not inside a checkout of cldoctor")
}

// CacheDir returns where downloads are kept: CLDOCTOR_TEST_CACHE, or else
// cldoctor-test in the user's cache folder.
func CacheDir() (string, error) { return cacheDir, cacheDirErr }

// The folder is found before any test can point HOME or XDG_CACHE_HOME elsewhere.
var cacheDir, cacheDirErr = findCacheDir()

func findCacheDir() (string, error) {
	if dir := os.Getenv("CLDOCTOR_TEST_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "cldoctor-test"), err
}

// locked runs work while no other process or goroutine holds the lock at path.
func locked(path string, work func() error) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }() // a test may end within work
	return work()
}

// cachedDir returns the directory of a package, and has install fill it on first use.
// install returns the checksum of what it downloaded, which is then kept beside
// the directory as the mark of a finished installation.
func cachedDir(registry, name string, install func(dir string) (string, error)) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	if err := requirePins(registry, name); err != nil {
		return "", err
	}
	dir := filepath.Join(cache, registry, strings.NewReplacer("/", "-", "=", "-").Replace(name))
	return dir, locked(dir+".lock", func() error {
		if sum, err := os.ReadFile(dir + ".sha256"); err == nil && exists(dir) {
			return checkPins(registry, fetched{name, string(sum), dir})
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		sum, err := install(dir)
		if err != nil {
			return fmt.Errorf("fetching %s: %w", name, err)
		}
		if err := checkPins(registry, fetched{name, sum, dir}); err != nil {
			return err
		}
		return os.WriteFile(dir+".sha256", []byte(sum), 0o644)
	})
}

func run(dir, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not installed; see docs/development.md", program)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return nil
}

// checksums spares a process from reading a file of the cache twice.
var checksums sync.Map

func checksum(path string) (string, error) {
	if sum, ok := checksums.Load(path); ok {
		return sum.(string), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	checksums.Store(path, sum)
	return sum, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
