package jvm

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/platform"
)

const (
	// oldestGuess is the release that is assumed unless the classes need a newer one.
	oldestGuess    = 17
	releaseToMajor = 44
)

// choosePlatform sets the plan's platform and says why it is that one.
func (b *builder) choosePlatform(p *plan) (reason string, err error) {
	named := p.settings.Platform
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
	p.graph.Platform, err = platform.JDK(release)
	return reason, err
}

func (b *builder) useJDK(p *plan, home string) error {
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

func (b *builder) guessRelease(p *plan) (release int, reason string) {
	var archives []*archive.Archive
	for _, l := range p.loaders {
		archives = append(archives, archivesOf(slices.Concat(l.modules, b.searchPath(l, oldestGuess)))...)
	}
	major, where := b.Opener.NewestClassVersion(archives)
	needed := major - releaseToMajor
	if needed <= oldestGuess {
		return oldestGuess, "the default, as no class needs a newer one"
	}
	return builtInFrom(needed), fmt.Sprintf("%s is compiled for Java %d", where, needed)
}

// builtInFrom returns the oldest built-in release that runs code for the given one, or else the newest.
func builtInFrom(release int) int {
	releases := platform.Releases()
	i, _ := slices.BinarySearch(releases, release)
	return releases[min(i, len(releases)-1)]
}
