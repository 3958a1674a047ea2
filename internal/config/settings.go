package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/glob"
)

// Path is a file, a directory or a set of jars that the config names.
type Path struct {
	// Name is usable from the working directory.
	Name string
	Line int
}

// UnmarshalText reads a path as it is written.
func (p *Path) UnmarshalText(text []byte) error {
	p.Name = string(text)
	return nil
}

// Platform names the JDK or the devices.
type Platform struct {
	Release int    `toml:"release"`
	JDK     string `toml:"jdk"`
	Android string `toml:"android"`
	Boot    []Path `toml:"boot"`
}

// Settings can be made for the whole run or for one deployable.
type Settings struct {
	Entry         []string `toml:"entry"`
	Platform      Platform `toml:"platform"`
	Container     string   `toml:"container"`
	ContainerHome string   `toml:"container-home"`
	// ContainerClassPath is added to the container's own class path.
	ContainerClassPath []Path `toml:"container-classpath"`
	// AddModules are the roots of module resolution.
	AddModules []string `toml:"add-modules"`
	// AddOpens has the JDK packages that the launch opens or exports, as module/package.
	AddOpens []string `toml:"add-opens"`
	// JVMOptions are arguments of java. Their paths are as written; see Config.Relocate.
	JVMOptions []string `toml:"jvm-options"`
}

// Deployable holds the settings of the deployables that it matches.
type Deployable struct {
	// Name is a glob for the end of a deployable's name.
	Name string `toml:"name"`
	// Path is checked when the command line has no input.
	Path []Path `toml:"path"`
	Settings
	Ignores []*Ignore `toml:"ignore"`
}

// Title is the name of the deployable that the jars of Path form.
func (d *Deployable) Title() string { return cmp.Or(d.Name, d.Path[0].Name) }

// Matches reports whether the table is about the deployable of that name.
func (d *Deployable) Matches(name string) bool {
	return d.Name != "" && (d.Name == name || matchSource(d.Name, name)) ||
		slices.ContainsFunc(d.Path, func(p Path) bool { return glob.Covers(p.Name, name) })
}

// For returns the settings of one deployable: its own over the general ones.
func (c *Config) For(deployable string) Settings {
	s := c.Settings
	for i := range c.Deployables {
		if d := &c.Deployables[i]; d.Matches(deployable) {
			s = s.under(d.Settings)
		}
	}
	return s
}

func (s Settings) under(top Settings) Settings {
	if top.Entry != nil {
		s.Entry = top.Entry
	}
	if p := top.Platform; p.Release != 0 || p.JDK != "" || p.Android != "" {
		s.Platform.Release, s.Platform.JDK, s.Platform.Android = p.Release, p.JDK, p.Android
	}
	if top.Platform.Boot != nil {
		s.Platform.Boot = top.Platform.Boot
	}
	if top.ContainerClassPath != nil {
		s.ContainerClassPath = top.ContainerClassPath
	}
	if top.AddModules != nil {
		s.AddModules = top.AddModules
	}
	if top.AddOpens != nil {
		s.AddOpens = top.AddOpens
	}
	if top.JVMOptions != nil {
		s.JVMOptions = top.JVMOptions
	}
	s.Container = cmp.Or(top.Container, s.Container)
	s.ContainerHome = cmp.Or(top.ContainerHome, s.ContainerHome)
	return s
}

// LineOf returns the line of File that names a source, or zero.
func (c *Config) LineOf(source string) int {
	var best Path
	consider := func(lists ...[]Path) {
		for _, paths := range lists {
			for _, p := range paths {
				if len(p.Name) > len(best.Name) && glob.Covers(p.Name, source) {
					best = p
				}
			}
		}
	}
	consider(c.Platform.Boot)
	for _, l := range c.Loaders {
		consider(l.Path, l.ModulePath, l.Patch)
	}
	for _, d := range c.Deployables {
		consider(d.Path, d.Platform.Boot)
	}
	return best.Line
}

// Relocate makes a path that is relative to File usable from the working directory.
func (c *Config) Relocate(path string) string { return (&file{name: c.File}).relocate(path) }

// relocate makes a path that is relative to the file usable from the working directory.
func (f *file) relocate(path string) string {
	dir := filepath.Dir(f.name)
	if path == "" || dir == "." || filepath.IsAbs(path) {
		return path
	}
	outer, inner, nested := strings.Cut(path, "!/")
	if nested {
		return filepath.Join(dir, outer) + "!/" + inner
	}
	if glob.Has(path) && strings.HasSuffix(path, "/") {
		return filepath.Join(dir, path) + "/" // it matches directories only
	}
	return filepath.Join(dir, path)
}

func (f *file) placePaths(paths []Path, k key) {
	for i, p := range paths {
		if p.Name == "" {
			f.failf(k.and(i), "a path is empty; write \".\" for the directory of this file")
		}
		paths[i] = Path{f.relocate(p.Name), f.line(k.and(i))}
	}
}

func (f *file) checkSettings(c *Config, s *Settings, k key) {
	platform := k.and("platform")
	named := slices.DeleteFunc([]string{"release", "jdk", "android"}, func(name string) bool { return !f.has(platform.and(name)) })
	if len(named) > 1 {
		f.failf(platform.and(named[1]), "a platform is one of release, jdk and android, not both %s and %s", named[0], named[1])
	}
	if f.has(platform.and("release")) && s.Platform.Release <= 0 {
		f.failf(platform.and("release"), "%d is not a Java release", s.Platform.Release)
	}
	for i, grant := range s.AddOpens {
		if strings.Count(grant, "/") != 1 || strings.Contains(grant, "=") {
			f.failf(k.and("add-opens", i), "%q is not a module and a package, such as \"java.base/sun.nio.ch\"", grant)
		}
	}
	s.Platform.JDK = f.relocate(s.Platform.JDK)
	s.ContainerHome = f.relocate(s.ContainerHome)
	f.placePaths(s.ContainerClassPath, k.and("container-classpath"))
	f.placePaths(s.Platform.Boot, platform.and("boot"))
	if _, err := c.Container(s.Container); s.Container != "" && err != nil {
		f.fail(k.and("container"), err)
	}
}

func (f *file) checkDeployables(c *Config) {
	for i := range c.Deployables {
		d, k := &c.Deployables[i], at("deployable", i)
		if d.Name == "" && len(d.Path) == 0 {
			f.failf(k, "a [[deployable]] needs a name or a path")
		}
		f.checkGlobs(k.and("name"), d.Name)
		f.placePaths(d.Path, k.and("path"))
		f.checkSettings(c, &d.Settings, k)
	}
}

// Names returns the name of each path.
func Names(paths []Path) []string {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = p.Name
	}
	return names
}
