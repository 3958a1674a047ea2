// Package config reads rules.toml and a project's cldoctor.toml, which has the
// same format and overrides it.
//
// Every fault in a file is reported with its line. A loaded Config is read-only,
// and its paths are usable from the working directory.
package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/cldoctor/cldoctor/internal/format/tomlline"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// Version is the newest format that Load reads.
const Version = 1

// DefaultFile is the config that applies when the user names none.
const DefaultFile = "cldoctor.toml"

// Config is the shipped defaults with a project's file laid over them.
type Config struct {
	// File is the project's file as the user named it; empty if there is none.
	File string `toml:"-"`

	Version int `toml:"version"`
	Settings
	// ToDex has the meaning of the flag.
	ToDex bool `toml:"to-dex"`
	// Loaders is sorted so that each comes after its parent and its libraries.
	Loaders     []Loader     `toml:"loader"`
	Deployables []Deployable `toml:"deployable"`
	// Ignores includes those of the Deployables.
	Ignores    []*Ignore                   `toml:"ignore"`
	Rules      map[string]Rule             `toml:"rules"`
	Kinds      map[string]*Kind            `toml:"kinds"`
	Containers map[string]*Container       `toml:"containers"`
	Lists      map[string]List             `toml:"lists"`
	Frameworks map[string]model.Framework  `toml:"frameworks"`
	Reflection map[string]model.Convention `toml:"reflection"`
}

// List is a set of names that a rule or a layout needs.
type List struct {
	Values []string `toml:"values"`
	// Add appends to the shipped values, which Values would replace.
	Add    []string `toml:"add"`
	Reason string   `toml:"reason"`
}

// Load reads the defaults and then the file at path, unless path is empty.
// The file may name only the given rules.
func Load(defaults []byte, path string, ruleIDs []string) (*Config, error) {
	if path == "" {
		return parse(defaults, "", "", ruleIDs)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	return parse(defaults, path, text, ruleIDs)
}

func parse(defaults []byte, path, text string, ruleIDs []string) (*Config, error) {
	var shipped Config
	if err := toml.Unmarshal(defaults, &shipped); err != nil {
		return nil, fmt.Errorf("rules.toml: %w", err)
	}
	f := &file{name: path}
	c := &Config{File: path}
	if err := f.decode(text, c); err != nil {
		return nil, err
	}
	f.checkRules(c, ruleIDs)
	f.checkIgnores(c, ruleIDs)
	f.mergeLists(c, &shipped)
	f.mergeFrameworks(c, &shipped)
	f.mergeReflection(c, &shipped)
	f.mergeKinds(c, &shipped)
	f.mergeContainers(c, &shipped)
	f.checkSettings(c, &c.Settings, nil)
	f.checkDeployables(c)
	f.checkLoaders(c)
	c.Rules = mergeRules(shipped.Rules, c.Rules)
	if err := f.err(); err != nil {
		return nil, err
	}
	return c, nil
}

// List returns the values of [lists.name].
func (c *Config) List(name string) []string { return c.Lists[name].Values }

// Resources returns the globs of the resources of which only the first is read.
func (c *Config) Resources() []string { return c.List("first-wins-resources") }

// Conventions returns how frameworks run code.
func (c *Config) Conventions() model.Conventions {
	return model.Conventions{
		Settings: c.List("settings-resources"), Frameworks: c.Frameworks, Reflection: c.Reflection, CustomaryCopies: c.List("android-customary-copies"),
	}
}

// mergeFrameworks lets a project's table replace the shipped one of its name.
func (f *file) mergeFrameworks(c, shipped *Config) {
	for name, framework := range c.Frameworks {
		if len(framework.StartedBy) == 0 {
			f.failf(at("frameworks", name), "a framework needs started-by")
		}
		shipped.Frameworks[name] = framework
	}
	c.Frameworks = shipped.Frameworks
	for name, framework := range c.Frameworks {
		var globs []string
		for _, glob := range framework.RegisteringFiles {
			if list, isList := strings.CutPrefix(glob, "@"); isList {
				globs = append(globs, c.List(list)...)
			} else {
				globs = append(globs, glob)
			}
		}
		framework.RegisteringFiles = globs
		c.Frameworks[name] = framework
	}
}

func (f *file) mergeLists(c, shipped *Config) {
	for name, list := range c.Lists {
		merged, known := shipped.Lists[name]
		if !known {
			f.fail(at("lists", name), unknown("list", name, keys(shipped.Lists)))
			continue
		}
		if list.Values != nil {
			merged.Values = list.Values
		}
		merged.Values = append(merged.Values, list.Add...)
		shipped.Lists[name] = merged
	}
	c.Lists = shipped.Lists
}

func keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// decode fills c from the text, or lists every key and value that does not fit.
func (f *file) decode(text string, c *Config) error {
	var tree map[string]any
	if _, err := toml.Decode(text, &tree); err != nil {
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			return fmt.Errorf("%s:%d: %s", f.name, syntax.Position.Line, syntax.Message)
		}
		return fmt.Errorf("%s: %w", f.name, err)
	}
	f.lines = tomlline.Scan(text)
	if version, ok := tree["version"].(int64); ok && (version < 1 || version > Version) {
		f.failf(at("version"), "this cldoctor reads format version %d, not %d", Version, version)
		return f.err()
	}
	f.checkShape(tree, configType, nil)
	if err := f.err(); err != nil {
		return err
	}
	if _, err := toml.Decode(text, c); err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	return nil
}
