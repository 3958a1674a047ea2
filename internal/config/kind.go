package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// The values of Kind.Runtime. A kind that has neither serves both.
const (
	JVM     = "jvm"
	Android = "android"
)

// The values of Kind.ClassPath and Kind.Reader.
const (
	Followed, BesideTarget, Ignored = "followed", "beside-target", "ignored"
	JDKReader, OwnReader            = "jdk", "own"
)

// Kind is a [kinds.NAME] table.
type Kind struct {
	// Kind is the table with what it extends filled in.
	*model.Kind `toml:"-"`

	Extends string `toml:"extends"`
	Runtime string `toml:"runtime"`
	// SinceAPI is the first Android level that has such a loader.
	SinceAPI int          `toml:"since-api"`
	Order    []model.Step `toml:"steps"`
	Special  []exception  `toml:"exception"`
	Ignores  []string     `toml:"ignores"`
	// ClassPath says what becomes of a manifest's Class-Path, and Reader who opens nested jars.
	ClassPath string `toml:"class-path"`
	Reader    string `toml:"reader"`
	// Framework says how an Android loader shares classes with its parent.
	Framework string `toml:"framework"`
	// StandsFor names a container. The servlet API in use picks one of its versions, whose kind replaces this one.
	StandsFor string `toml:"stands-for"`
}

type exception struct {
	Names  model.Patterns `toml:"names"`
	Steps  []model.Step   `toml:"steps"`
	Reason string         `toml:"reason"`
}

// Kind returns the loader kind of that name.
func (c *Config) Kind(name string) (*Kind, error) {
	if kind := c.Kinds[name]; kind != nil {
		return kind, nil
	}
	return nil, unknown("kind", name, keys(c.Kinds))
}

// mergeKinds lays the project's kinds over the shipped ones. A table with the
// name of a shipped kind extends it, and so changes every kind built on it.
func (f *file) mergeKinds(c, shipped *Config) {
	kinds := map[string]*Kind{}
	maps.Copy(kinds, shipped.Kinds)
	for name, kind := range c.Kinds {
		f.checkKind(kind, at("kinds", name))
		if old := kinds[name]; old != nil && (kind.Extends == "" || kind.Extends == name) {
			kind.inherit(old)
			kind.Extends, kind.StandsFor = old.Extends, cmp.Or(kind.StandsFor, old.StandsFor)
		}
		kinds[name] = kind
	}
	for _, name := range keys(kinds) {
		f.buildKind(kinds, name, nil)
	}
	c.Kinds = kinds
}

func (k *Kind) inherit(base *Kind) {
	k.Runtime = cmp.Or(k.Runtime, base.Runtime)
	k.ClassPath, k.Reader, k.Framework = cmp.Or(k.ClassPath, base.ClassPath), cmp.Or(k.Reader, base.Reader), cmp.Or(k.Framework, base.Framework)
	k.SinceAPI = cmp.Or(k.SinceAPI, base.SinceAPI)
	k.Special = slices.Concat(k.Special, base.Special)
	if k.Order == nil {
		k.Order = base.Order
	}
	if k.Ignores == nil {
		k.Ignores = base.Ignores
	}
}

func (f *file) buildKind(kinds map[string]*Kind, name string, chain []string) {
	kind, k := kinds[name], at("kinds", name)
	if kind.Kind != nil {
		return
	}
	base := kinds[kind.Extends]
	switch {
	case slices.Contains(chain, name):
		f.failf(k.and("extends"), "the kind %q extends itself", name)
		return
	case base != nil:
		f.buildKind(kinds, kind.Extends, append(chain, name))
		kind.inherit(base)
	case kind.Extends != "":
		f.fail(k.and("extends"), unknown("kind", kind.Extends, keys(kinds)))
	case len(kind.Order) == 0:
		f.failf(k, "the kind %q needs steps, or a kind that it extends", name)
	}
	kind.Kind = &model.Kind{
		Name: name, Steps: kind.Order, Framework: kind.Framework,
		IgnoresSealing: slices.Contains(kind.Ignores, "sealing"),
		IgnoresSigners: slices.Contains(kind.Ignores, "signers"),
	}
	for _, e := range kind.Special {
		kind.Exceptions = append(kind.Exceptions, model.Exception(e))
	}
}

func (f *file) checkKind(kind *Kind, k key) {
	f.oneOf(k.and("runtime"), "runtime", kind.Runtime, JVM, Android)
	f.oneOf(k.and("class-path"), "value", kind.ClassPath, Followed, BesideTarget, Ignored)
	f.oneOf(k.and("reader"), "reader", kind.Reader, JDKReader, OwnReader)
	f.oneOf(k.and("framework"), "framework", kind.Framework, model.HotFix, model.Whitelist, model.HostFallback)
	f.checkSteps(kind.Order, k.and("steps"))
	for i, check := range kind.Ignores {
		f.oneOf(k.and("ignores", i), "check", check, "sealing", "signers")
	}
	for i, e := range kind.Special {
		if len(e.Names) == 0 || len(e.Steps) == 0 {
			f.failf(k.and("exception", i), "an exception needs names and steps")
		}
		f.checkPrefixes(k.and("exception", i, "names"), e.Names)
		f.checkSteps(e.Steps, k.and("exception", i, "steps"))
	}
}

func (f *file) checkSteps(steps []model.Step, k key) {
	valid := []string{
		string(model.StepBoot), string(model.StepPlatform), string(model.StepPlatformResource), string(model.StepModules),
		string(model.StepLibraries), string(model.StepOwn), string(model.StepAfterLibraries), string(model.StepParent),
	}
	for i, step := range steps {
		if !slices.Contains(valid, string(step)) {
			f.fail(k.and(i), unknown("step", string(step), valid))
		}
	}
}
