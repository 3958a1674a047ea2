package fetch

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// NPM returns the directory with the files of an npm package, named name@version.
// Its dependencies are not fetched, and none of its scripts is run.
func NPM(name string) (string, error) {
	dir, err := cachedDir("npm", name, func(dir string) (string, error) {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return "", err
		}
		if err := run(dir, "npm", "pack", "--silent", "--ignore-scripts", name); err != nil {
			return "", err
		}
		files, err := os.ReadDir(dir)
		if err != nil {
			return "", err
		}
		if len(files) != 1 {
			return "", fmt.Errorf("npm pack left %d files in %s", len(files), dir)
		}
		if err := run(dir, "tar", "-xzf", files[0].Name()); err != nil {
			return "", err
		}
		return checksum(filepath.Join(dir, files[0].Name()))
	})
	return filepath.Join(dir, "package"), err
}

// Conda returns the prefix where a conda-forge package for Linux on amd64, named
// name=version=build, is installed without its dependencies.
func Conda(name string) (string, error) {
	if strings.Count(name, "=") != 2 {
		return "", fmt.Errorf("%q is not name=version=build", name)
	}
	return cachedDir("conda", name, func(dir string) (string, error) {
		err := run(filepath.Dir(dir), "micromamba", "create", "--yes", "--quiet", "--prefix", dir, "--no-deps",
			"--override-channels", "--channel", "conda-forge", "--platform", "linux-64", name)
		if err != nil {
			return "", err
		}
		// micromamba has checked the download against the checksum in this record.
		text, err := os.ReadFile(filepath.Join(dir, "conda-meta", strings.ReplaceAll(name, "=", "-")+".json"))
		if err != nil {
			return "", err
		}
		var record struct{ SHA256 string }
		err = json.Unmarshal(text, &record)
		return record.SHA256, err
	})
}

// SparkJars returns the directory that holds the 286 jars of Apache Spark 4.1.2.
func SparkJars() (string, error) {
	prefix, err := Conda("pyspark=4.1.2=pyhd8ed1ab_0")
	return filepath.Join(prefix, "pyspark", "jars"), err
}
