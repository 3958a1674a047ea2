package platform

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	firstModularRelease = 9
	// A release's own classes have this much more as their major version.
	releaseToMajor = 44
)

// Installed is a JDK or JRE on disk. It reads each class when it is first asked for.
type Installed struct {
	home    string
	release int
	store   store
	// packages is complete once the JDK is open.
	packages map[model.Name]model.Package
	files    []*os.File
	modules  Modules

	classes sync.Map // model.Name to *model.Class
	mu      sync.Mutex
	damaged []string
}

// store is where an installed JDK keeps its classes.
type store interface {
	locate(class model.Name) model.Tier
	read(class model.Name) ([]byte, error)
	names() iter.Seq[model.Name]
}

// OpenJDK opens the JDK or JRE whose home, or macOS bundle, is the given directory.
func OpenJDK(home string) (*Installed, error) {
	jdk := &Installed{home: home, packages: map[model.Name]model.Package{}}
	if err := jdk.open(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot read the JDK at %s: %w", home, err), jdk.Close())
	}
	return jdk, nil
}

func (j *Installed) open() error {
	if _, err := os.Stat(j.home); err != nil {
		return errors.Unwrap(err)
	}
	for _, home := range []string{j.home, filepath.Join(j.home, "Contents", "Home")} {
		if image := filepath.Join(home, "lib", "modules"); isFile(image) {
			return j.openImage(image)
		}
		for _, jre := range []string{filepath.Join(home, "jre"), home} {
			if isFile(filepath.Join(jre, "lib", "rt.jar")) {
				return j.openJars(jre)
			}
		}
	}
	return errors.New("it has neither lib/modules nor rt.jar; name the directory that JAVA_HOME would")
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (j *Installed) openFile(path string) (*os.File, int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	j.files = append(j.files, file)
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// readRelease asks the classes, as not every JDK has a release file.
func (j *Installed) readRelease() error {
	object, err := j.parse(symbol.Of("java/lang/Object"))
	if err != nil {
		return err
	}
	j.release = int(object.Major) - releaseToMajor
	return nil
}

func (j *Installed) parse(class model.Name) (*model.Class, error) {
	data, err := j.store.read(class)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", class.Binary(), err)
	}
	parser := classfile.NewParser()
	parser.SkipCode = true
	c, err := parser.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", class.Binary(), err)
	}
	return c, nil
}

// Runtime implements model.Platform.
func (*Installed) Runtime() model.Runtime { return model.JVM }

// Level implements model.Platform.
func (j *Installed) Level() int { return j.release }

// Locate implements model.Platform.
func (j *Installed) Locate(class model.Name) model.Tier { return j.store.locate(class) }

// Package implements model.Platform.
func (j *Installed) Package(pkg model.Name) (model.Package, bool) {
	facts, found := j.packages[pkg]
	return facts, found
}

// Class implements model.Platform. A damaged class comes back Opaque, and Problems lists it.
func (j *Installed) Class(class model.Name) *model.Class {
	if known, found := j.classes.Load(class); found {
		return known.(*model.Class)
	}
	if j.Locate(class) == model.NoTier {
		return nil
	}
	c, err := j.parse(class)
	if err != nil {
		c = &model.Class{Name: class, Access: model.Public, Opaque: true}
	}
	first, raced := j.classes.LoadOrStore(class, c)
	if err != nil && !raced {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.damaged = append(j.damaged, err.Error())
	}
	return first.(*model.Class)
}

// Classes lists every class, sorted.
func (j *Installed) Classes() []model.Name { return slices.SortedFunc(j.store.names(), symbol.Compare) }

// Packages lists every package, with those that hold only resources.
func (j *Installed) Packages() iter.Seq2[model.Name, model.Package] { return maps.All(j.packages) }

// Problems reports the classes that could not be read so far.
func (j *Installed) Problems() []model.Problem {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.damaged) == 0 {
		return nil
	}
	message := "cannot read " + slices.Min(j.damaged)
	if len(j.damaged) > 1 {
		message += fmt.Sprintf(" (and %d more)", len(j.damaged)-1)
	}
	return []model.Problem{{Source: j.home, Message: message}}
}

// Close releases the JDK's files.
func (j *Installed) Close() error {
	var errs []error
	for _, file := range j.files {
		errs = append(errs, file.Close())
	}
	return errors.Join(errs...)
}

// classOf returns the class that a file of the JDK defines.
func classOf(path string) (model.Name, bool) {
	name, isClass := strings.CutSuffix(path, ".class")
	if !isClass || name == "module-info" || strings.HasPrefix(name, "META-INF/") {
		return 0, false
	}
	return symbol.Of(name), true
}
