package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// Part is what one runtime makes of a plan. Its methods are the phases, in order.
type Part interface {
	// ChoosePlatform picks the Java release or the Android levels, and says why.
	ChoosePlatform() (reason string, err error)
	// PlaceSources completes the loaders' paths, which may depend on the platform. No lookup comes before its end.
	PlaceSources() error
	// FindRoots adds the roots that the deployable declares.
	FindRoots()
	// Enter makes a root of a class that the user names, and reports whether a loader has it.
	Enter(class, namedBy string) (held bool)
	// Assemble gives the deployable its graphs. entered says that Enter found a class.
	Assemble(d *model.Deployable, entered bool) error
}

// Plan is a deployable in the making, on all its platforms at once.
type Plan struct {
	Name, Identity string
	Settings       config.Settings
	Launch         Launch
	// Loaders has each loader after those that it delegates to.
	Loaders []*model.Loader

	part    Part
	notes   []string
	roots   []root
	rooted  map[model.Root]int // by class and loader, a position in roots
	defects []defect
}

type root struct {
	model.Root
	since int
}

type defect struct {
	model.Defect
	from, to int
}

// NewPlan starts a deployable.
func (b *Builder) NewPlan(name, identity string, part Part) *Plan {
	p := &Plan{Name: name, Identity: identity, Settings: b.SettingsOf(name), part: part, rooted: map[model.Root]int{}}
	p.Launch = b.launchOf(p)
	b.Plans = append(b.Plans, p)
	return p
}

// AddLoader adds a loader with an empty path.
func (p *Plan) AddLoader(name string, kind *model.Kind, parent *model.Loader) *model.Loader {
	l := &model.Loader{Name: name, Kind: kind, Parent: parent}
	p.Loaders = append(p.Loaders, l)
	return l
}

// Loader returns the loader of that name, or nil.
func (p *Plan) Loader(name string) *model.Loader {
	return (&model.Graph{Loaders: p.Loaders}).Loader(name)
}

// Notef records an assumption, once.
func (p *Plan) Notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

// AddRoot adds a root from a level on. Of two for one class the first counts, unless it is optional.
func (p *Plan) AddRoot(r model.Root, since int) {
	key := model.Root{Class: r.Class, Loader: r.Loader}
	if i, known := p.rooted[key]; !known {
		p.rooted[key], p.roots = len(p.roots), append(p.roots, root{r, since})
	} else if p.roots[i].Kind == model.OptionalRoot && r.Kind != model.OptionalRoot {
		p.roots[i] = root{r, since}
	}
}

// AddDefect adds a defect on every level.
func (p *Plan) AddDefect(d model.Defect) { p.AddDefectOn(0, math.MaxInt, d) }

// AddDefectOn adds a defect on a range of levels.
func (p *Plan) AddDefectOn(from, to int, d model.Defect) {
	p.defects = append(p.defects, defect{d, from, to})
}

// Fill gives a graph the roots and defects of its level. made has its counterpart of a plan's loader, if that is another.
func (p *Plan) Fill(g *model.Graph, made map[*model.Loader]*model.Loader) {
	level := g.Platform.Level()
	for _, r := range p.roots {
		if r.Loader = cmp.Or(made[r.Loader], r.Loader); level >= r.since {
			g.Roots = append(g.Roots, r.Root)
		}
	}
	for _, d := range p.defects {
		if d.Loader = cmp.Or(made[d.Loader], d.Loader); level >= d.from && level <= d.to {
			g.Defects = append(g.Defects, d.Defect)
		}
	}
}

// Table is a [[loader]] table with its path opened.
type Table struct {
	config.Loader
	Entries []Entry
}

// Declare adds the loader of a table, with an empty path.
func (p *Plan) Declare(table config.Loader, kind *model.Kind) *model.Loader {
	l := p.AddLoader(table.Name, kind, p.Loader(table.Parent))
	l.BootParent, l.ParentFirst = table.Parent == config.BootParent, table.ParentFirst
	for _, name := range table.Libraries {
		l.Libraries = append(l.Libraries, p.Loader(name))
	}
	for _, name := range table.AfterLibraries {
		l.AfterLibraries = append(l.AfterLibraries, p.Loader(name))
	}
	return l
}

// TableError says what is wrong with a table, and where it is.
func (b *Builder) TableError(table config.Loader, format string, args ...any) error {
	return fmt.Errorf("%s:%d: loader %q: %s", b.Config.File, table.Line, table.Name, fmt.Sprintf(format, args...))
}

// Assume puts classes that cannot be read at the end of a loader's path, if there are any.
func Assume(l *model.Loader, provider string, classes model.Patterns) {
	if len(classes) > 0 {
		source := &model.Source{Name: provider + " (assumed)", Library: l.Name, Assumed: classes}
		l.Path = append(l.Path, model.Element{Source: source, Provided: true})
	}
}
