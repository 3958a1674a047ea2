// Package platform implements model.Platform: from tables that are compiled in,
// for several JDK releases and Android levels, and from a JDK on disk.
//
// The program in gen makes the tables, and its README gives their sources. docs/platforms.md has their gaps.
package platform

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/cldoctor/cldoctor/internal/platform/table"
	"github.com/cldoctor/cldoctor/model"
)

// The Android API levels that are built in.
const (
	OldestAndroid = 21
	NewestAndroid = 37
)

var (
	//go:embed tables/jdk.bin
	jdkData string
	//go:embed tables/android.bin
	androidData string

	jdkTable     = sync.OnceValue(func() *table.Table { return table.Open(jdkData) })
	androidTable = sync.OnceValue(func() *table.Table { return table.Open(androidData) })
)

// Releases returns the JDK releases that are built in, the oldest first.
func Releases() []int { return []int{8, 11, 17, 21, 25} }

// LastRelease is the highest number that is taken for a release of Java, and not for damage.
const LastRelease = 50

// JDK returns a built-in release, or a later one with the classes of the newest. Two results for one release are equal.
func JDK(release int) (model.Platform, error) {
	if newest := slices.Max(Releases()); release > newest && release <= LastRelease {
		return newer{newBuiltIn(jdkTable(), model.JVM, newest), release}, nil
	}
	if !slices.Contains(Releases(), release) {
		return nil, fmt.Errorf("JDK %d is not built in: choose one of %v, or name an installed JDK with --jdk", release, Releases())
	}
	return newBuiltIn(jdkTable(), model.JVM, release), nil
}

// Android returns the boot class path of a device. Two results for one level are equal.
func Android(api int) (model.Platform, error) {
	if api < OldestAndroid || api > NewestAndroid {
		return nil, fmt.Errorf("API level %d is not built in: the known levels are %d to %d", api, OldestAndroid, NewestAndroid)
	}
	return newBuiltIn(androidTable(), model.ART, api), nil
}

// LayerName names the layer of a table that holds one tier of a release or level.
func LayerName(level int, tier model.Tier) string {
	return strconv.Itoa(level) + "/" + strconv.Itoa(int(tier))
}

type builtIn struct {
	table   *table.Table
	runtime model.Runtime
	level   int
	tiers   [model.AppTier + 1]table.Layers
}

func newBuiltIn(t *table.Table, runtime model.Runtime, level int) model.Platform {
	p := builtIn{table: t, runtime: runtime, level: level}
	for tier := model.BootTier; tier <= model.AppTier; tier++ {
		p.tiers[tier] = t.Layer(LayerName(level, tier))
	}
	return p
}

func (p builtIn) Runtime() model.Runtime { return p.runtime }

func (p builtIn) Level() int { return p.level }

func (p builtIn) Locate(class model.Name) model.Tier { return p.firstTier(p.table.ClassLayers(class)) }

func (p builtIn) Class(class model.Name) *model.Class {
	return p.table.Class(class, p.tiers[p.Locate(class)])
}

func (p builtIn) Package(pkg model.Name) (model.Package, bool) {
	tier := p.firstTier(p.table.PackageLayers(pkg))
	switch {
	case tier == model.NoTier:
		return model.Package{}, false
	case p.runtime == model.ART || p.level < firstModularRelease:
		return model.Package{Tier: tier, Exported: true}, true
	}
	facts := p.table.Package(pkg, p.tiers[tier])
	return model.Package{Module: facts.Module, Tier: tier, Exported: facts.Exported}, true
}

func (p builtIn) firstTier(layers table.Layers) model.Tier {
	for tier := model.BootTier; tier <= model.AppTier && layers != 0; tier++ {
		if layers&p.tiers[tier] != 0 {
			return tier
		}
	}
	return model.NoTier
}
