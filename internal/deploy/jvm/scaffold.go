package jvm

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// Scaffold returns a commented config, to be kept in dir, that makes Build lay
// out the same deployables with no input and no flag.
func Scaffold(ctx context.Context, request Request, dir string) (string, error) {
	b := newBuilder(request)
	deployables, err := b.build()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return "", err
	}
	s := &scaffold{builder: b, Writer: config.NewWriter(dir)}
	s.writeSettings(deployables)
	for _, p := range b.plans {
		s.writePlan(p)
	}
	s.writeAndroid(deployables[len(b.plans):])
	s.Comment("",
		"To cap a rule at error, warning or note, or to switch it off:", "",
		"[rules.duplicate-resource]", `severity = "off"`, "",
		"To accept a finding until it grows:", "",
		"[[ignore]]", `rule = "duplicate-class"`, `sources = ["acme-compat*.jar", "acme-core*.jar"]`,
		`reason = "Overridden on purpose."`)
	return s.String(), nil
}

type scaffold struct {
	*builder
	*config.Writer
}

func (s *scaffold) writeSettings(deployables []*model.Deployable) {
	s.Comment("What cldoctor checks when it is run here without inputs. Paths are relative to this file.")
	s.Set("version", config.Version)
	s.Comment("", "Where execution starts, besides what manifests and descriptors name.")
	if len(s.launch.entries) == 0 {
		s.Comment(`entry = ["com.acme.Main"]`)
	}
	s.Set("entry", s.launch.entries)
	s.Blank()
	s.Set("container", s.Container)
	s.SetPath("container-home", s.ContainerHome)
	s.Set("add-modules", s.launch.modules)
	s.Set("add-opens", s.launch.grants())
	s.Set("to-dex", s.ToDex)
	s.Table("[platform]")
	s.Set("release", s.Release)
	s.SetPath("jdk", s.JDK)
	s.Set("android", s.AndroidAPI)
	s.SetPaths("boot", s.launch.bootPath)
	if len(s.plans) > 0 && s.Release == 0 && s.JDK == "" {
		s.Comment("The release is a guess: "+deployables[0].PlatformReason+".", "Name the one that you run on.",
			fmt.Sprintf("release = %d", deployables[0].Newest().Platform.Level()))
	}
}

func (s *scaffold) writePlan(p *plan) {
	paths := givenPaths(p.inputs)
	if p.isClassPath {
		s.Comment("", `The class path, in search order. "dir/*" is a set of jars in no defined order.`,
			"Inputs on the command line replace this path.")
		s.Table("[[loader]]")
		s.Set("name", config.AppLoader)
		s.SetPaths("path", paths)
		s.SetPaths("module-path", s.launch.modulePath)
		return
	}
	s.Table("[[deployable]]")
	if len(paths) > 0 && paths[0] != p.name {
		s.Set("name", p.name)
	}
	s.SetPaths("path", paths)
	s.SetPaths("container-classpath", givenPaths(p.containerPath))
	if len(p.loaders) == 1 {
		return
	}
	s.Comment("", "These loaders are found again on each run, so a new build needs no change here.",
		"To arrange them otherwise, put them in place of the table above, and name the entry classes.")
	s.Commented(func() {
		for _, l := range p.loaders {
			s.writeLoader(l)
		}
	})
}

func (s *scaffold) writeLoader(l *loader) {
	s.Table("[[loader]]")
	s.Set("name", l.Name)
	if l.Parent != nil {
		s.Set("parent", l.Parent.Name)
	}
	s.Set("kind", l.Kind.Name)
	s.SetPaths("path", groupedPaths(l.entries))
	s.Set("provided", !slices.ContainsFunc(l.Path, func(e model.Element) bool { return !e.Provided }))
	s.Set("parent-first", []string(l.ParentFirst))
	for _, e := range l.Path {
		s.Set("assumed", []string(e.Source.Assumed))
	}
}

func (s *scaffold) writeAndroid(apps []*model.Deployable) {
	for _, group := range s.android.groups {
		var paths []string
		for _, a := range slices.Concat(group.Packages, group.BuildInputs) {
			paths = append(paths, a.Name)
		}
		if len(paths) == 0 {
			continue
		}
		s.Table("[[deployable]]")
		if group.Name == "" && len(group.BuildInputs) > 0 {
			s.Set("name", config.AppLoader)
		}
		s.SetPaths("path", paths)
	}
	for _, app := range apps {
		s.Comment("", "The loaders of "+app.Name+" are found again on each run:")
		for _, l := range app.Newest().Loaders {
			s.Comment(fmt.Sprintf("  %s, of the kind %s", l.Name, l.Kind.Name))
		}
	}
}

// givenPaths returns the paths that the user gave for the entries, so that a set stays open to new jars.
func givenPaths(entries []entry) []string {
	var paths []string
	for _, e := range entries {
		paths = append(paths, cmp.Or(e.given, e.Name))
	}
	return slices.Compact(paths)
}

// groupedPaths spells the jars of one directory that have no order as dir/*.
func groupedPaths(entries []entry) []string {
	var paths []string
	for _, e := range entries {
		name := e.Name
		// The root of an ear has other modules too.
		if dir, _ := filepath.Split(name); e.group != 0 && isWildcardJar(name) && (e.outer == nil || strings.Contains(e.inner, "/")) {
			name = dir + "*"
		}
		paths = append(paths, name)
	}
	return slices.Compact(paths)
}
