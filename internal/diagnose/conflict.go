package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Sort is the way in which copies meet.
type Sort uint8

// The sorts.
const (
	// Core is a shipped copy of a platform class, whichever wins.
	Core Sort = iota
	// Duplicate is several copies on one path.
	Duplicate
	// Shadowed is a copy that loses to another loader's.
	Shadowed
	// Overriding is a copy that wins in its loader though a loader above has one too.
	Overriding
	// ModuleOwned is a class that nothing defines, as a module owns its package.
	ModuleOwned
	// Prohibited, TooNew and Malformed are copies that win and are refused.
	Prohibited
	TooNew
	Malformed
)

// Party is one side of a Conflict: a source in its loader or, with neither, the platform.
type Party struct {
	Loader *model.Loader
	Source *model.Source
}

// Name is the source's name in a report.
func (p Party) Name() string {
	if p.Source == nil {
		return model.PlatformSource
	}
	return p.Source.Name
}

// String is the name for a sentence.
func (p Party) String() string {
	if p.Source == nil {
		return "the platform"
	}
	return p.Source.Title()
}

func (p Party) provided() bool { return p.Source == nil || p.Loader.ElementOf(p.Source).Provided }

// Conflict is the classes that one set of sources contests in one way.
type Conflict struct {
	Sort   Sort
	Role   Role
	Loader *model.Loader
	// Parties has the winner in front, unless the order is Undefined. A refused
	// copy has no rival.
	Parties   []Party
	Undefined bool
	Classes   []model.Name
	// Subject is the family of packages where a source holds many libraries, or a module's name.
	Subject string
	// Reason says why the first class is refused.
	Reason string

	Difference model.Difference
	Changes    []model.ClassDiff
	// Trimmed has those of the changed classes whose loaded copy lacks members and adds none.
	Trimmed []model.Name

	// rivals are the losers that win in another order.
	rivals []*model.Source
}

// Title names a party for a sentence. It names the dex file where its APK would not say enough.
func (c *Conflict) Title(p Party) string {
	if p.APK() != nil && (len(c.Parties) == 1 || c.Parties[0].APK() == c.Parties[1].APK()) {
		return p.Source.ShortName()
	}
	return p.String()
}

// Contests are the conflicts of one level.
type Contests struct {
	Conflicts []*Conflict

	defects []model.Defect
	graph   *model.Graph
	survey  *link.Survey
	byKey   map[string]*Conflict
	byClass map[model.Name][]*Conflict
	latest  [Malformed + 1]*Conflict
	// comparisons has those of two definitions, which many loaders may have.
	comparisons sync.Map
	// fatal has the classes of the defects that stop the start-up, which say all there is to say of them.
	fatal symbol.Set
}

// FindConflicts examines each level of a deployable. Neighbours that do not differ get the same Contests.
func FindConflicts(graphs []*model.Graph, surveys []*link.Survey, jobs int) []*Contests {
	levels := make([]*Contests, len(graphs))
	for i, g := range slices.Backward(graphs) {
		levels[i] = &Contests{graph: g, survey: surveys[i], defects: defectsOf(g), byKey: map[string]*Conflict{}, byClass: map[model.Name][]*Conflict{}}
		if i+1 < len(graphs) && surveys[i] == surveys[i+1] && slices.EqualFunc(levels[i].defects, levels[i+1].defects, sameDefect) {
			levels[i] = levels[i+1]
		}
	}
	var preparing conc.WaitGroup
	defer preparing.Wait()
	if jobs > 1 {
		preparing.Go(surveys[len(surveys)-1].PrepareTrials)
	}
	distinct := slices.Compact(slices.Clone(levels))
	iter.Iterator[*Contests]{MaxGoroutines: jobs}.ForEach(distinct, func(cs **Contests) {
		(*cs).gather()
		(*cs).cast()
	})
	above := new(Contests)
	for _, cs := range slices.Backward(distinct) {
		iter.Iterator[*Conflict]{MaxGoroutines: jobs}.ForEach(cs.Conflicts, func(c **Conflict) {
			if !above.lendGrade(*c) {
				cs.compare(*c)
			}
		})
		above = cs
	}
	return levels
}

func (cs *Contests) gather() {
	g := cs.graph
	for _, defect := range g.Defects {
		for _, name := range defect.Classes {
			if defect.Throws != "" {
				cs.fatal.Add(name)
			}
		}
	}
	for _, l := range g.Loaders {
		var above []*model.Loader
		for _, other := range slices.Backward(g.Loaders) {
			if other != l && l.Sees(other) {
				above = append(above, other)
			}
		}
		for name := range l.Classes() {
			cs.examine(l, above, name)
		}
	}
	for _, c := range cs.Conflicts {
		slices.SortFunc(c.Classes, symbol.Compare)
	}
}

func (cs *Contests) examine(l *model.Loader, above []*model.Loader, name model.Name) {
	g, found, copies := cs.graph, cs.survey.Found(l.Name, name), cs.graph.Copies(l, name)
	ours := Party{l, copies[0].Source}
	winner := Party{found.Loader, found.Source}
	switch {
	case !found.Found():
		if pkg, _ := g.Platform.Package(name.Package()); pkg.Module != "" {
			cs.add(Conflict{Sort: ModuleOwned, Loader: l, Parties: []Party{{}, ours}}, name)
		} else if module := moduleOwning(l, name); module != nil {
			cs.add(Conflict{Sort: ModuleOwned, Loader: l, Parties: []Party{{l, module.Source}, ours}, Subject: module.Module}, name)
		}
	case found.Tier != model.NoTier || found.Loader == g.Boot || found.Source.OfDevice:
		copies = slices.DeleteFunc(copies, func(c model.Copy) bool { return c.Source.OfDevice })
		for _, c := range copies {
			cs.add(Conflict{Sort: Core, Loader: l, Parties: []Party{winner, {l, c.Source}}}, name)
		}
	case found.Loader != l:
		for _, c := range copies {
			cs.add(Conflict{Sort: Shadowed, Loader: l, Parties: []Party{winner, {l, c.Source}}}, name)
		}
		return
	default:
		cs.examineWinner(winner, above, name)
	}
	if len(copies) > 1 && found.Found() {
		parties := []Party{winner}
		for _, c := range copies {
			if c.Source != found.Source {
				parties = append(parties, Party{l, c.Source})
			}
		}
		c := Conflict{Sort: Duplicate, Loader: l, Parties: parties, Undefined: len(found.Candidates) > 1}
		for _, candidate := range found.Candidates[min(1, len(found.Candidates)):] {
			c.rivals = append(c.rivals, candidate.Source)
		}
		cs.add(c, name)
	}
}

// examineWinner looks at a copy that its own loader takes.
func (cs *Contests) examineWinner(winner Party, above []*model.Loader, name model.Name) {
	g, l := cs.graph, winner.Loader
	if throws, reason := cs.survey.Rejection(l, name); throws != "" {
		sort := Malformed
		if cs.survey.Found(l.Name, name).Prohibited {
			sort = Prohibited
		} else if throws == "UnsupportedClassVersionError" {
			sort = TooNew
		}
		cs.add(Conflict{Sort: sort, Loader: l, Parties: []Party{winner}, Reason: throws + ": " + reason}, name)
		return
	}
	if g.Platform.Locate(name) != model.NoTier {
		cs.add(Conflict{Sort: Core, Loader: l, Parties: []Party{winner, {}}}, name)
		return
	}
	for _, other := range above {
		if theirs := cs.survey.Found(other.Name, name); theirs.Source != nil {
			cs.add(Conflict{Sort: Overriding, Loader: l, Parties: []Party{winner, {theirs.Loader, theirs.Source}}}, name)
			return
		}
	}
}

func moduleOwning(l *model.Loader, name model.Name) *model.Element {
	inPackage := func(other model.Name) bool { return other.PackageText() == name.PackageText() }
	for ; l != nil; l = l.Parent {
		for i, e := range l.Path {
			if e.Module != "" && slices.ContainsFunc(e.Source.Classes, inPackage) {
				return &l.Path[i]
			}
		}
	}
	return nil
}

func (cs *Contests) add(c Conflict, name model.Name) {
	if cs.fatal.Has(name) || cs.unremarkable(&c, name) {
		return
	}
	if c.Sort == Core && slices.ContainsFunc(c.Parties, func(p Party) bool { return p.Source != nil && p.Source.DexVersion != 0 }) {
		c.Subject = family(name)
	}
	// Neighbouring classes mostly have the same conflict.
	known := cs.latest[c.Sort]
	if known == nil || known.Undefined != c.Undefined || known.Loader != c.Loader || known.Subject != c.Subject || !slices.Equal(known.Parties, c.Parties) {
		key := c.key()
		if known = cs.byKey[key]; known == nil {
			known = new(c)
			cs.byKey[key], cs.Conflicts = known, append(cs.Conflicts, known)
		}
		cs.latest[c.Sort] = known
	}
	// Each loader is examined in one go, so its conflicts are the last.
	for _, other := range slices.Backward(cs.byClass[name]) {
		if other == known {
			return
		} else if other.Loader != known.Loader {
			break
		}
	}
	known.Classes, cs.byClass[name] = append(known.Classes, name), append(cs.byClass[name], known)
}

// key is the same for the conflicts that are one.
func (c *Conflict) key() string {
	parts, later := []string{fmt.Sprint(c.Sort, c.Undefined), c.Loader.Name, c.Subject}, map[string]bool{}
	for _, p := range slices.Backward(c.Parties) {
		// Within one package, only the file tells the winner from the loser.
		if unit := Unit(p.Source); later[unit] && p.Source != nil {
			parts = append(parts, unit+p.Source.Name)
		} else {
			parts, later[unit] = append(parts, unit), true
		}
	}
	return strings.Join(parts, "\x00")
}

// unremarkable reports whether copies of the class are to be expected, or are none of the user's business.
func (cs *Contests) unremarkable(c *Conflict, name model.Name) bool {
	simple := name.String()[strings.LastIndexByte(name.String(), '/')+1:]
	if simple == "package-info" || !slices.ContainsFunc(c.Parties, func(p Party) bool { return !p.provided() }) {
		return true
	}
	isResourceClass := (simple == "R" || strings.HasPrefix(simple, "R$")) && cs.graph.Platform.Runtime() == model.ART
	if isResourceClass && len(c.Parties) > 1 && cs.identical(name, c.Parties[0], c.Parties[1]) {
		return true
	}
	return slices.ContainsFunc(c.Parties, func(p Party) bool {
		if p.Source == nil || p.Source.DexVersion == 0 {
			return false
		}
		class := cs.definition(p, name)
		return class != nil && class.APIStub
	})
}

// Unit names what a person adds or removes: a jar, or all the dex files of a package.
func Unit(s *model.Source) string {
	if s == nil {
		return ""
	}
	if s.DexVersion != 0 && s.Artifact != nil && s.Artifact.Parent != nil && (s.APK == nil || s.APK.Name != s.Name) {
		return s.Artifact.Parent.Name
	}
	return s.Name
}

// family returns the start of a class's package, which stands for its library where no jar does.
func family(class model.Name) string {
	parts := strings.Split(class.PackageText(), "/")
	// A reversed domain name takes two parts, and a host of many projects more.
	length := 2
	if len(parts[0]) <= len("org") {
		length = 3
	}
	return strings.Join(parts[:min(length, len(parts))], ".")
}
