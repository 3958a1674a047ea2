package jvm

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

const (
	// oldestGuess is the release that is assumed unless the classes need a newer one.
	oldestGuess    = 17
	releaseToMajor = 44
)

// ChoosePlatform implements plan.Part.
func (p *part) ChoosePlatform() (reason string, err error) {
	b, named := p.planner, p.Settings.Platform
	var release int
	switch {
	case named.JDK != "":
		return "the JDK at " + named.JDK, b.useJDK(p, named.JDK)
	case b.Release != 0:
		release, reason = b.Release, "named by --release"
	case named.Release != 0:
		release, reason = named.Release, "named in "+b.Config.File
	case b.BuildInfo != nil && b.BuildInfo.Release != 0:
		release, reason = builtInFrom(b.BuildInfo.Release), fmt.Sprintf("the build compiles for Java %d", b.BuildInfo.Release)
		p.graph.PlatformGuessed = release != b.BuildInfo.Release
	default:
		release, reason = b.guessRelease(p)
		p.graph.PlatformGuessed = true
	}
	if newest := slices.Max(platform.Releases()); release > newest {
		p.graph.StandIn = newest
		p.Notef("Java %d is newer than the built-in tables, so it is linked against the JDK classes of Java %d; --jdk would check against its own", release, newest)
	}
	p.graph.Platform, err = platform.JDK(release)
	return reason, err
}

func (b *Planner) useJDK(p *part, home string) error {
	if b.jdks[home] == nil {
		jdk, err := platform.OpenJDK(home)
		if err != nil {
			return err
		}
		b.jdks[home] = jdk
	}
	p.graph.Platform = b.jdks[home]
	return nil
}

// guessRelease goes by the application's own classes and by what they need. A
// library may carry classes for a newer Java, and load them only there.
func (b *Planner) guessRelease(p *part) (release int, reason string) {
	var path []plan.Entry
	for _, l := range p.loaders {
		path = slices.Concat(path, l.modules, b.searchPath(l, oldestGuess))
	}
	newest, _ := b.Opener.NewestClassVersion(plan.ArchivesOf(path))
	if newest <= oldestGuess+releaseToMajor {
		return oldestGuess, "the default, as no class needs a newer one"
	}
	need := b.ownVersion(p, path)
	if builtInFrom(need.major-releaseToMajor) < builtInFrom(newest-releaseToMajor) {
		b.followReferences(&need, path)
	}
	if need.major <= oldestGuess+releaseToMajor {
		return oldestGuess, "the default, as the application needs no newer one"
	}
	return builtInFrom(need.major - releaseToMajor), fmt.Sprintf("%s is compiled for Java %d", need.where, need.major-releaseToMajor)
}

// version is the highest class file version so far, and where it was seen.
type version struct {
	major int
	where string
}

func (v *version) raise(major int, where string) {
	if major > v.major {
		*v = version{major, where}
	}
}

// ownVersion asks the entry classes and the class directories. A jar with an
// entry class may have libraries shaded in, so the rest of it is not asked.
func (b *Planner) ownVersion(p *part, path []plan.Entry) version {
	classes := slices.Concat(p.Launch.Entries, p.Settings.Entry, p.mainClasses)
	if jar := cmp.Or(p.main, b.loneMain(p)); jar != nil {
		classes = append(classes, jar.MainClass())
	}
	var v version
	var own []*archive.Archive
	for _, e := range path {
		holdsEntry := false
		for _, class := range classes {
			if data, _ := e.Read(strings.ReplaceAll(class, ".", "/") + ".class"); len(data) >= 8 {
				v.raise(int(binary.BigEndian.Uint16(data[6:])), e.Name)
				holdsEntry = true
			}
		}
		if !e.Provided && (e.Format == archive.Directory || !holdsEntry && (e.Own || len(path) == 1)) {
			own = append(own, e.Archive)
		}
	}
	if v.raise(b.Opener.NewestClassVersion(own)); v.major > 0 {
		return v
	}
	// Any jar may be the application, but not one whose classes are mostly older.
	for _, s := range b.parsedForGuess(path) {
		majors := slices.DeleteFunc(outline.Versions(s), func(major uint16) bool { return major == 0 })
		if slices.Sort(majors); len(majors) > 0 {
			v.raise(int(majors[(len(majors)-1)/2]), s.Name)
		}
	}
	return v
}

func (b *Planner) parsedForGuess(path []plan.Entry) []*model.Source {
	sources := make([]*model.Source, len(path))
	for i, e := range path {
		sources[i] = e.SourceAt(oldestGuess)
	}
	if b.Opener.Parse(sources) != nil {
		return nil
	}
	return sources
}

// followReferences raises the version to that of any class which a class that runs on it links against.
func (b *Planner) followReferences(v *version, path []plan.Entry) {
	sources, first := b.parsedForGuess(path), map[model.Name]version{}
	// majors has those of the copies that come first, and zero for the others.
	majors := make([][]uint16, len(sources))
	for i, s := range sources {
		majors[i] = outline.Versions(s)
		for at, name := range s.Classes {
			if first[name].major > 0 {
				majors[i][at] = 0
			} else {
				first[name] = version{int(majors[i][at]), s.Name}
			}
		}
	}
	for followed := 0; ; {
		runs := max(oldestGuess, builtInFrom(v.major-releaseToMajor)) + releaseToMajor
		if runs <= followed {
			return
		}
		for i, s := range sources {
			for name := range outline.LinksIn(s, func(at int) bool { return int(majors[i][at]) > followed && int(majors[i][at]) <= runs }) {
				v.raise(first[name].major, first[name].where)
			}
		}
		followed = runs
	}
}

// builtInFrom returns the oldest built-in release that runs code for the given one, or else that one.
func builtInFrom(release int) int {
	releases := platform.Releases()
	if i, _ := slices.BinarySearch(releases, release); i < len(releases) {
		return releases[i]
	}
	return min(release, platform.LastRelease)
}
