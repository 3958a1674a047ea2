package config

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// The families of container. Each keeps its settings in files of its own format.
const (
	Tomcat       = "tomcat"
	Jetty        = "jetty"
	Flink        = "flink"
	Spark        = "spark"
	KafkaConnect = "kafka-connect"
)

// Container is a [containers.NAME] table: what a war, a job or a plugin is deployed in.
type Container struct {
	Name string `toml:"-"`

	Extends string `toml:"extends"`
	// Title is what reports call it.
	Title  string `toml:"title"`
	Family string `toml:"family"`
	// Kind is that of the application's loader, and SwitchedKind what it
	// becomes when the container's own setting reverses the order.
	Kind         string `toml:"kind"`
	SwitchedKind string `toml:"switched-kind"`
	// Javax and Jakarta name the versions to choose between.
	Javax   string `toml:"javax"`
	Jakarta string `toml:"jakarta"`

	// RecognisedBy has globs for files that only such an installation has.
	RecognisedBy []string `toml:"recognised-by"`
	// Libraries has globs for the jars of an installation, in class-path order. A
	// jar that several match takes the place of the last. Unordered says that there is no order.
	Libraries []string `toml:"libraries"`
	Unordered bool     `toml:"unordered"`
	// Collated says that a war's jars are sorted as English words, and not by code point.
	Collated bool `toml:"collated"`

	// Without an installation, the classes in API are taken to be there. So are
	// those in Provides, except in the packages that the application brings.
	API      []string `toml:"api"`
	Provides []string `toml:"provides"`
	// Components are the types whose subtypes it instantiates.
	Components []string `toml:"components"`
	// Opens has the JDK packages that its launch script opens.
	Opens []string `toml:"opens"`
}

// Container returns the container of that name. Any JVM loader kind serves as
// one that has all its jars in one directory.
func (c *Config) Container(name string) (*Container, error) {
	if container := c.Containers[name]; container != nil {
		return container, nil
	}
	if kind := c.Kinds[name]; kind != nil && kind.Runtime != Android {
		return &Container{Name: name, Title: name, Kind: name}, nil
	}
	return nil, unknown("container", name, keys(c.Containers))
}

// AtVersion returns one version of a container that stands for several. Such a
// container extends its Jakarta version, and what it changes there holds for all.
func (c *Config) AtVersion(general *Container, name string) *Container {
	version, base := *cmp.Or(c.Containers[name], general), cmp.Or(c.Containers[general.Jakarta], general)
	own, inherited, result := reflect.ValueOf(*general), reflect.ValueOf(*base), reflect.ValueOf(&version).Elem()
	stated := version
	for i := range own.NumField() {
		if !reflect.DeepEqual(own.Field(i).Interface(), inherited.Field(i).Interface()) {
			result.Field(i).Set(own.Field(i))
		}
	}
	version.Name, version.Title, version.Javax, version.Jakarta = stated.Name, stated.Title, stated.Javax, stated.Jakarta
	return &version
}

// mergeContainers works as mergeKinds does.
func (f *file) mergeContainers(c, shipped *Config) {
	all := map[string]*Container{}
	maps.Copy(all, shipped.Containers)
	for name, container := range c.Containers {
		if old := all[name]; old != nil && (container.Extends == "" || container.Extends == name) {
			f.inherit(container, old, name)
			container.Extends = old.Extends
		} else if container.Title == "" {
			container.Title = name
		}
		all[name] = container
	}
	own := c.Containers
	c.Containers = all
	for _, name := range keys(all) {
		f.buildContainer(all, name, nil)
	}
	for name, kind := range c.Kinds {
		f.oneOf(at("kinds", name, "stands-for"), "container", kind.StandsFor, keys(all)...)
	}
	for name, container := range own {
		f.checkContainer(c, container, at("containers", name))
	}
}

func (f *file) buildContainer(all map[string]*Container, name string, chain []string) {
	container := all[name]
	if slices.Contains(chain, name) {
		f.failf(at("containers", name, "extends"), "the container %q extends itself", name)
	} else if base := all[container.Extends]; base != nil && container.Name == "" {
		f.buildContainer(all, container.Extends, append(chain, name))
		f.inherit(container, base, name)
	}
	container.Name = name
}

// inherit fills in every key that the table leaves out.
func (f *file) inherit(c, base *Container, name string) {
	own, inherited := reflect.ValueOf(c).Elem(), reflect.ValueOf(base).Elem()
	for i := range own.NumField() {
		isStated := own.Field(i).Kind() == reflect.Bool && f.has(at("containers", name, own.Type().Field(i).Tag.Get("toml")))
		if own.Field(i).IsZero() && !isStated {
			own.Field(i).Set(inherited.Field(i))
		}
	}
}

func (f *file) checkContainer(c *Config, container *Container, k key) {
	if container.Kind == "" {
		f.failf(k, "a container needs a kind, or a container that it extends")
	}
	f.oneOf(k.and("extends"), "container", container.Extends, keys(c.Containers)...)
	f.oneOf(k.and("javax"), "container", container.Javax, keys(c.Containers)...)
	f.oneOf(k.and("jakarta"), "container", container.Jakarta, keys(c.Containers)...)
	f.oneOf(k.and("family"), "family", container.Family, Tomcat, Jetty, Flink, Spark, KafkaConnect)
	f.oneOf(k.and("kind"), "kind", container.Kind, keys(c.Kinds)...)
	f.oneOf(k.and("switched-kind"), "kind", container.SwitchedKind, keys(c.Kinds)...)
	f.checkGlobs(k.and("recognised-by"), container.RecognisedBy...)
	f.checkGlobs(k.and("libraries"), container.Libraries...)
	f.checkPrefixes(k.and("api"), container.API)
	f.checkPrefixes(k.and("provides"), container.Provides)
}
