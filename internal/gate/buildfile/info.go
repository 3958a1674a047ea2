package buildfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

const infoSchema = 1

// Info is a build-info file: one module of a build, as its build tool resolved
// it. ReadInfo makes every path in it usable from the working directory.
type Info struct {
	Schema int `json:"schema"`
	// Name tells the module from the others of its build.
	Name string `json:"name"`
	// Tests says that the class path is that of its tests.
	Tests bool `json:"tests"`
	// BuildFile is the module's pom.xml or Gradle script.
	BuildFile string `json:"build_file"`
	// Release is the Java release that the module is compiled for, or zero.
	Release int `json:"release"`
	// JVMOptions are those that the build starts the program with. Their paths are relative to BuildFile.
	JVMOptions []string `json:"jvm_options"`
	// ClassPath is in the order that the runtime searches it.
	ClassPath []Entry `json:"class_path"`
	// Dependencies is the graph that holds every dependency path.
	Dependencies []Dependency `json:"dependencies"`
	// Exclusions are those that the module puts on all of them.
	Exclusions []string `json:"exclusions"`
}

// Entry is a jar or a class directory.
type Entry struct {
	Path        string      `json:"path"`
	Coordinates Coordinates `json:"coordinates"`
	// Own says that the build compiles it.
	Own bool `json:"own"`
	// Provided says that the code is compiled against it but not shipped with it.
	Provided bool `json:"provided"`
}

// Dependency is a node of the dependency graph.
type Dependency struct {
	Coordinates Coordinates `json:"coordinates"`
	// Direct says that the module itself asks for it.
	Direct bool `json:"direct"`
	// Unshipped says that it does so only for tests or for compiling.
	Unshipped bool `json:"unshipped"`
	// Asked is the version that the module asks for, if another one won.
	Asked string `json:"asked"`
	// Forced says that a Gradle rule or a strict version chose it, which no constraint overrides.
	Forced bool `json:"forced"`
	// VersionProperty is the Maven property through which the module or a parent manages its version.
	VersionProperty string `json:"version_property"`
	// Project is the path of the Gradle project that it stands for.
	Project string `json:"project"`
	// Declared is given where the build tool knows the line.
	Declared *model.Location `json:"declared"`
	// Requires names other nodes as group:artifact.
	Requires []string `json:"requires"`
	// Declares is what the library asks for, whether or not the build took it.
	Declares []Request `json:"declares"`
	// Exclusions are those that the module puts on this dependency.
	Exclusions []string `json:"exclusions"`
}

// Request is a dependency as a library declares it.
type Request struct {
	// Coordinates have the version that is asked for, which may be a range or empty.
	Coordinates Coordinates `json:"coordinates"`
	Classifier  string      `json:"classifier"`
	// Type is empty for a jar, and Scope for compile.
	Type     string `json:"type"`
	Scope    string `json:"scope"`
	Optional bool   `json:"optional"`
	// Exclusions are written group:artifact, where each may be *.
	Exclusions []string `json:"exclusions"`
}

// Coordinates are written group:artifact:version.
type Coordinates model.Coordinates

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Coordinates) UnmarshalText(text []byte) error {
	parts := strings.SplitN(string(text), ":", 3)
	if len(parts) != 3 || parts[1] == "" {
		return fmt.Errorf("coordinates %q are not group:artifact:version", text)
	}
	*c = Coordinates{Group: parts[0], Artifact: parts[1], Version: parts[2]}
	return nil
}

func (c Coordinates) String() string { return model.Coordinates(c).String() }

// module names the library whatever its version.
func (c Coordinates) module() string { return c.Group + ":" + c.Artifact }

// ReadInfo reads a build-info file.
func ReadInfo(path string) (*Info, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("build info: %w", err)
	}
	info, err := parseInfo(text)
	if err != nil {
		return nil, fmt.Errorf("build info %s: %w", path, err)
	}
	info.resolvePaths(filepath.Dir(path))
	return info, nil
}

func parseInfo(text string) (*Info, error) {
	info := new(Info)
	err := json.Unmarshal([]byte(text), info)
	// Another schema may give a key another type, so its number is the better message.
	if info.Schema != infoSchema && (err == nil || info.Schema != 0) {
		return nil, fmt.Errorf(`"schema" is %d and this cldoctor reads %d: use a plugin and a binary of the same release`, info.Schema, infoSchema)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if err != nil {
		return nil, err
	}
	return info, info.validate()
}

func (info *Info) validate() error {
	if len(info.ClassPath) == 0 {
		return errors.New(`"class_path" is missing or empty`)
	}
	if info.Release < 0 {
		return fmt.Errorf(`"release" is %d`, info.Release)
	}
	for i, entry := range info.ClassPath {
		if entry.Path == "" {
			return fmt.Errorf(`entry %d of "class_path" has no "path"`, i+1)
		}
	}
	for i, dependency := range info.Dependencies {
		if dependency.Coordinates.Artifact == "" {
			return fmt.Errorf(`entry %d of "dependencies" has no "coordinates"`, i+1)
		}
		if at := dependency.Declared; at != nil && (at.File == "" || at.Line < 1) {
			return fmt.Errorf(`"declared" of %q needs a "file" and a "line" from 1`, dependency.Coordinates)
		}
	}
	return nil
}

func (info *Info) resolvePaths(dir string) {
	resolve := func(path *string) {
		if *path != "" {
			*path = resolveFrom(dir, *path)
		}
	}
	resolve(&info.BuildFile)
	for i := range info.ClassPath {
		resolve(&info.ClassPath[i].Path)
	}
	for _, dependency := range info.Dependencies {
		if dependency.Declared != nil {
			resolve(&dependency.Declared.File)
		}
	}
}

func resolveFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
