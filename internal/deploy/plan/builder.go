// Package plan holds what the JVM's and Android's planners share: the opened
// inputs, a deployable's loaders, roots and defects, and the phases that turn a
// plan into loader graphs.
package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"syscall"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// Request is all that the user said about what to check. A flag beats the config.
type Request struct {
	Opener *archive.Opener
	Config *config.Config
	// BuildInfo, if not nil, is a class path that a build tool resolved.
	BuildInfo *buildfile.Info

	// Inputs are paths, 'dir/*' sets and @files.
	Inputs []string
	// ClassPath and ModulePath hold lists as java takes them.
	ClassPath, ModulePath []string
	Each                  bool
	Entries               []string

	JDK     string
	Release int
	// LookupsOnly asks for graphs without the roots that only parsing every class would find.
	LookupsOnly bool
	// Made, if set, is given each deployable while its classes are still in memory. Its error ends the build.
	Made func(d *model.Deployable, position, total int) error

	Container, ContainerHome string

	AndroidAPI    string
	ToDex         bool
	LoaderContext string
	Mappings      []string
}

// Builder holds what the deployables of one run share.
type Builder struct {
	Request
	Launch   Launch
	Problems []model.Problem
	Plans    []*Plan
	// Notes hold for every plan.
	Notes []string

	// absent has the class directories that java would pass over.
	absent    []string
	groups    int
	named     map[string]*archive.Archive // by absolute path, as the user spelled them
	realPaths map[string]string
	// given has the archives of which all code is to be checked.
	given, started []*archive.Archive
	roles          map[string]Role
	// entriesFound says of each general entry whether some deployable holds it.
	entriesFound map[entryClass]bool
}

// NewBuilder checks the flags and reads the @files.
func NewBuilder(request Request) (*Builder, error) {
	request.ToDex = request.ToDex || request.Config.ToDex
	b := &Builder{
		Request: request, named: map[string]*archive.Archive{}, realPaths: map[string]string{},
		roles: map[string]Role{}, entriesFound: map[entryClass]bool{},
	}
	if b.JDK != "" && b.Release != 0 {
		return nil, errors.New("--jdk and --release both name the platform; give one of them")
	}
	if _, err := b.Config.Container(b.Container); b.Container != "" && err != nil {
		return nil, err
	}
	b.readCommandLine()
	return b, nil
}

// Realise takes each plan through its phases, and then accounts for the entries and inputs that none has.
func (b *Builder) Realise() ([]*model.Deployable, error) {
	var deployables []*model.Deployable
	for i, p := range b.Plans {
		reason, err := p.part.ChoosePlatform()
		if err != nil {
			return nil, err
		}
		if err := p.part.PlaceSources(); err != nil {
			return nil, err
		}
		if len(b.Plans) > 1 {
			b.Opener.Release(SourcesOn(p.Loaders))
		}
		p.part.FindRoots()
		d := &model.Deployable{Name: p.Name, Identity: p.Identity, PlatformReason: reason}
		if err := p.part.Assemble(d, b.addEntries(p)); err != nil {
			return nil, err
		}
		if len(p.roots) == 0 {
			p.Notef("no root is known, so a failure in a library may count as unreached; name the main class with --entry")
		}
		for _, note := range b.Notes {
			p.Notef("%s", note)
		}
		if len(b.absent) > 0 {
			p.Notef("these class directories do not exist, and are passed over as java does: %s", prose.Some(Unique(b.absent), 8))
		}
		d.Notes, deployables = p.notes, append(deployables, d)
		if b.Made == nil {
			continue
		} else if err := b.Made(d, i, len(b.Plans)); err != nil {
			return nil, err
		}
	}
	for entry, found := range b.entriesFound {
		if !found {
			b.missingEntry(entry, b.Plans)
		}
	}
	if len(b.Plans) == 0 && len(b.absent) > 0 {
		b.Fail(b.absent[0], syscall.ENOENT)
	}
	b.refuseLeftovers()
	return deployables, nil
}

// BootLoader holds what is added to the boot class path; nil if nothing is.
func (b *Builder) BootLoader(p *Plan, kind string, sourcesOf func(Entry) []*model.Source) *model.Loader {
	boot := &model.Loader{Name: config.BootParent, Kind: b.Kind(kind), BootParent: true}
	for _, e := range b.Distinct(b.ExpandFlat(append(config.Names(p.Settings.Platform.Boot), p.Launch.BootPath...), AsInput)) {
		b.Mark(Placed, e)
		for _, source := range sourcesOf(e) {
			boot.Path = append(boot.Path, model.Element{Source: source, Group: e.Group, Provided: true})
		}
	}
	if len(boot.Path) == 0 {
		return nil
	}
	return boot
}

// Fail records an input that could not be read.
func (b *Builder) Fail(source string, err error) {
	if named, ok := errors.AsType[*archive.Error](err); ok {
		source, err = named.Name, named.Err
	} else if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	b.Problems = append(b.Problems, model.Problem{Source: source, Message: err.Error()})
}

// SettingsOf returns the config's settings for a deployable, under the flags.
func (b *Builder) SettingsOf(name string) config.Settings {
	s := b.Config.For(name)
	if b.JDK != "" || b.Release != 0 {
		s.Platform.JDK, s.Platform.Release = b.JDK, b.Release
	}
	s.Container = cmp.Or(b.Container, s.Container)
	s.ContainerHome = cmp.Or(b.ContainerHome, s.ContainerHome)
	return s
}

// Kind returns a loader kind that rules.toml or a checked config names.
func (b *Builder) Kind(name string) *model.Kind { return b.Config.Kinds[name].Kind }

// SourcesOn returns each source of the loaders once, in path order.
func SourcesOn(loaders []*model.Loader) (sources []*model.Source) {
	for _, l := range loaders {
		for _, element := range l.Path {
			sources = append(sources, element.Source)
		}
	}
	return Unique(sources)
}

// Unique returns each item once, in the order of first appearance.
func Unique[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	var kept []T
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}
