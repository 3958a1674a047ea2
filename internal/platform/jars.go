package platform

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

const maxClassSize = 64 << 20

// bootJars is HotSpot's boot class path, in order, with the jar that Azul adds.
var bootJars = []string{"resources.jar", "rt.jar", "sunrsasign.jar", "jsse.jar", "jce.jar", "charsets.jar", "jfr.jar", "cat.jar"}

// jarStore holds the classes of JDK 8 or older: the first copy of each.
type jarStore map[model.Name]jarClass

type jarClass struct {
	tier model.Tier
	open func() (io.ReadCloser, error)
}

func (j *Installed) openJars(jre string) error {
	j.store = jarStore{}
	lib := filepath.Join(jre, "lib")
	boot := slices.DeleteFunc(list(filepath.Join(lib, "endorsed")), func(path string) bool { return !isArchiveName(path) })
	for _, name := range bootJars {
		boot = append(boot, filepath.Join(lib, name))
	}
	if err := j.addJars(boot, model.BootTier); err != nil {
		return err
	}
	classes := os.DirFS(filepath.Join(jre, "classes"))
	// This last entry of the boot class path is nearly always absent.
	_ = fs.WalkDir(classes, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			j.addClass(path, jarClass{model.BootTier, func() (io.ReadCloser, error) { return classes.Open(path) }})
		}
		return nil
	})
	if err := j.addJars(list(filepath.Join(lib, "ext")), model.PlatformTier); err != nil {
		return err
	}
	return j.readRelease()
}

// list is empty for a directory that the JVM could not read either.
func list(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

func isArchiveName(path string) bool {
	return slices.Contains([]string{".jar", ".JAR", ".zip", ".ZIP"}, filepath.Ext(path))
}

func (j *Installed) addJars(paths []string, tier model.Tier) error {
	for _, path := range paths {
		if !isFile(path) {
			continue
		}
		file, size, err := j.openFile(path)
		if err != nil {
			return err
		}
		jar, err := zip.NewReader(file, size)
		switch {
		case err == nil:
			for _, entry := range jar.File {
				j.addClass(entry.Name, jarClass{tier, entry.Open})
			}
		case isArchiveName(path): // lib/ext also holds files that are no archives
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}
	return nil
}

func (j *Installed) addClass(path string, found jarClass) {
	classes := j.store.(jarStore)
	class, isClass := classOf(path)
	if _, hidden := classes[class]; hidden || !isClass {
		return
	}
	classes[class] = found
	if _, known := j.packages[class.Package()]; !known {
		j.packages[class.Package()] = model.Package{Tier: found.tier, Exported: true}
	}
}

func (s jarStore) locate(class model.Name) model.Tier { return s[class].tier }

func (s jarStore) names() iter.Seq[model.Name] { return maps.Keys(s) }

func (s jarStore) read(class model.Name) ([]byte, error) {
	found, ok := s[class]
	if !ok {
		return nil, fs.ErrNotExist
	}
	content, err := found.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, maxClassSize))
}
