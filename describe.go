package cldoctor

import (
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// Describe returns a report of what would be checked, without findings.
func (s *Scan) Describe() *model.Report {
	r := &model.Report{
		Schema: model.ReportSchema, Version: Version(), Rules: s.rules.docs(),
		Sources: map[string]model.SourceInfo{}, Problems: s.Problems(),
	}
	r.Complete = len(r.Problems) == 0
	if s.buildInfo != nil {
		r.Module = s.buildInfo.Name
	}
	for _, d := range s.Deployables {
		info := describeDeployable(d)
		for _, source := range sourcesOf(d) {
			if source.File != "" {
				info.Classes += len(source.Classes)
			}
			r.Sources[source.Name] = describeSource(source)
		}
		r.Deployables = append(r.Deployables, info)
	}
	return r
}

func describeSource(source *model.Source) model.SourceInfo {
	info := model.SourceInfo{
		Coordinates: source.Coordinates.String(), Library: source.Library, Classes: len(source.Classes), File: source.File,
		Nested: source.Artifact != nil && source.Artifact.Parent != nil,
	}
	for _, embedded := range source.Embeds {
		info.Embeds = append(info.Embeds, embedded.String())
	}
	slices.Sort(info.Embeds)
	return info
}

func describeDeployable(d *model.Deployable) model.DeployableInfo {
	newest := d.Newest()
	info := model.DeployableInfo{
		Name: d.Name, Identity: d.Identity, Notes: d.Notes, Loaders: describeLoaders(d), RootsComplete: newest.RootsComplete,
		Platform: model.PlatformName(d.Graphs[0].Platform), PlatformReason: d.PlatformReason, PlatformGuessed: newest.PlatformGuessed,
	}
	if len(d.Graphs) > 1 {
		info.Platform += fmt.Sprintf("-%d", newest.Platform.Level())
	}
	for _, root := range newest.Roots {
		info.Roots = append(info.Roots, root.Class.Binary())
	}
	slices.Sort(info.Roots)
	info.Roots = slices.Compact(info.Roots)
	return info
}

// describeLoaders describes each loader as the highest level that has it does.
func describeLoaders(d *model.Deployable) []model.LoaderInfo {
	var loaders []model.LoaderInfo
	positions := map[string]int{}
	for _, g := range slices.Backward(d.Graphs) {
		level := g.Platform.Level()
		for _, l := range g.AllLoaders() {
			if at, known := positions[l.Name]; known {
				loaders[at].APILevels[0] = level
				continue
			}
			positions[l.Name] = len(loaders)
			info := describeLoader(l, l == g.Boot)
			info.APILevels = []int{level, level}
			loaders = append(loaders, info)
		}
	}
	everyLevel := []int{d.Graphs[0].Platform.Level(), d.Newest().Platform.Level()}
	for i := range loaders {
		if slices.Equal(loaders[i].APILevels, everyLevel) {
			loaders[i].APILevels = nil
		}
	}
	return loaders
}

func describeLoader(l *model.Loader, boot bool) model.LoaderInfo {
	info := model.LoaderInfo{
		Name: l.Name, Parent: model.PlatformSource, ParentFirst: l.ParentFirst,
		Libraries: loaderNames(l.Libraries), AfterLibraries: loaderNames(l.AfterLibraries),
	}
	switch {
	case l.Parent != nil:
		info.Parent = l.Parent.Name
	case l.BootParent:
		info.Parent = "boot"
	}
	if boot {
		info.Kind, info.Order = "boot", []model.Step{model.StepBoot, model.StepOwn}
	} else {
		info.Kind = l.Kind.Name
		info.Order = slices.DeleteFunc(slices.Clone(l.Kind.Steps), func(step model.Step) bool {
			return step == model.StepLibraries && l.Libraries == nil || step == model.StepAfterLibraries && l.AfterLibraries == nil
		})
	}
	for _, e := range l.Path {
		info.Path = append(info.Path, model.PathEntry{
			Source: e.Source.Name, Group: e.Group, Module: e.Module, Provided: e.Provided, Own: e.Own,
		})
	}
	return info
}

func loaderNames(loaders []*model.Loader) []string {
	var names []string
	for _, l := range loaders {
		names = append(names, l.Name)
	}
	return names
}

// version is set by the linker in a release build.
var version string

// Version returns cldoctor's version: that of the release, or else of the module.
func Version() string {
	const module = "github.com/cldoctor/cldoctor"
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&build.Main}, build.Deps...) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "0.0.0-devel"
}
