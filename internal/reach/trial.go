package reach

import (
	"cmp"
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// mostExplored bounds the methods that Spares looks at.
const mostExplored = 1 << 14

// On returns the graph of a survey that is derived from this one's. It equals a new one of the changed inputs.
func (g *Graph) On(changed *link.Survey) *Graph { return follow(g.ctx, changed, g.release, g.library) }

// Size counts its nodes, which is about what another graph costs.
func (g *Graph) Size() int { return g.size }

// Trials tells, without another graph, what changes do to one that is complete. It is safe for concurrent use.
type Trials struct {
	*Graph
	roots symbol.Set
	// missed has the reached faults by their suspects: under each member's name, and under none.
	missed  map[[2]model.Name]bool
	matters func(*link.Fault) bool
	// isHeldBack says that some fault is reached and not thrown, and heldBackMatters that such a one matters.
	isHeldBack      bool
	heldBackMatters func() bool
}

// Trials prepares for them. A fault that every run gets to matters, whatever the function says.
func (g *Graph) Trials(matters func(*link.Fault) bool) *Trials {
	g.lock.Lock()
	defer g.lock.Unlock()
	t := &Trials{Graph: g, matters: matters, missed: map[[2]model.Name]bool{}}
	for _, root := range g.model.Roots {
		t.roots.Add(root.Class)
	}
	var heldBack []*link.Fault
	for _, f := range g.Faults {
		if o, reached := g.outcomes[f.Identity]; reached && !o.IsThrown() {
			heldBack = append(heldBack, f)
		}
		if isQueued(g.failures[f.Identity]) {
			for _, name := range f.Suspects {
				t.missed[[2]model.Name{name}], t.missed[[2]model.Name{name, f.Member.Name}] = true, true
			}
		}
	}
	t.isHeldBack, t.heldBackMatters = len(heldBack) > 0, sync.OnceValue(func() bool { return slices.ContainsFunc(heldBack, matters) })
	return t
}

// ThrowsAll reports whether every fault that is reached is thrown, so that none waits behind a guard or in a handler.
func (t *Trials) ThrowsAll() bool { return !t.isHeldBack }

// Spares reports whether a trial, which adds no fault that this graph lacks, surely gets to none that
// matters and is not thrown here. It costs time in proportion to the change, and says no wherever it
// takes a whole graph to tell.
func (t *Trials) Spares(changed *link.Trial) bool {
	t.lock.Lock()
	defer t.lock.Unlock()
	x := explorer{Trials: t, resolver: changed.Resolver(), seen: map[link.Member]bool{}, former: map[*link.Class]*link.Class{}}
	if len(changed.Graph().Roots) != len(t.model.Roots) || slices.ContainsFunc(changed.Gone, x.stopsWholeClass) {
		return false
	}
	for before, after := range changed.Replaced() {
		if !x.replace(cmp.Or(t.met(before), &class{Class: before}), after) {
			return false
		}
	}
	// Changed code may decide a guard, or call from outside a handler.
	return x.findsNothing() && !(x.runs && t.isHeldBack && (x.runsAlways || t.heldBackMatters()))
}

// explorer follows what changed code does anew, until that meets what was reached before.
type explorer struct {
	*Trials
	resolver *link.Resolver
	// former has what each changed class was.
	former  map[*link.Class]*link.Class
	pending []link.Member
	seen    map[link.Member]bool
	// runs says that code which is reached has changed in a way that may count, and runsAlways that every run gets to some.
	runs, runsAlways bool
}

func isQueued(n *node) bool { return n != nil && n.queued }

func (x *explorer) noteRun(old *node) {
	x.runs, x.runsAlways = true, x.runsAlways || old == nil || old.isCertain
}

// stopsWholeClass reports whether a class is reached in vain because of the fault.
func (x *explorer) stopsWholeClass(f *link.Fault) bool {
	site, at := x.survey.Site(f)
	return site != nil && at < 0 && isQueued(x.failures[f.Identity])
}

// replace takes up the methods that may differ, and reports whether that is all that does.
func (x *explorer) replace(before *class, after *link.Class) bool {
	x.former[after] = before.Class
	if !before.Loads() || !after.Loads() || before.OnPlatform() || after.OnPlatform() {
		return before.Loads() == after.Loads() && !after.IsOwn() && !before.OnPlatform() && !after.OnPlatform()
	}
	isMet := slices.ContainsFunc(before.stages[:], isQueued) || len(before.calls) > 0 || slices.ContainsFunc(before.methods, isQueued)
	isOtherCopy := before.Copy() != after.Copy() || isMoved(before.Class, after)
	// Own code is a root, and a fault in a reached method is no stage of the class that it names.
	if x.roots.Has(after.Named()) && isOtherCopy {
		return false
	}
	if !isMet && !after.IsOwn() && !x.isMissed(before, model.Member{}) {
		return true
	}
	if isMoved(before.Class, after) && (x.wakes(after, link.Linked, true) || x.wakes(after, link.Loaded, true)) {
		return false
	}
	sameName := func(a, b *link.Class) bool { return a.Named() == b.Named() }
	isReflected := slices.ContainsFunc(before.stages[constructed:], isQueued)
	if isReflected && isOtherCopy || before.Access != after.Access || !slices.EqualFunc(before.Supertypes(), after.Supertypes(), sameName) ||
		!slices.Equal(virtualMethods(before.Class), virtualMethods(after)) {
		return false
	}
	for at, m := range after.Methods {
		old, inherited := x.nodeOf(after.MemberAt(at)), before.Find(m.Name, m.Desc).Owner()
		isNeeded := inherited != before.Class && (inherited != nil || m.Name == initialiser || x.isMissed(before, m))
		if isOtherCopy && (after.IsOwn() && x.managed || isQueued(old) || isNeeded) {
			if old == nil || old.isEvaluated {
				x.noteRun(old)
			}
			x.seen[after.MemberAt(at)], x.pending = true, append(x.pending, after.MemberAt(at))
		}
	}
	return true
}

// isMoved reports whether another loader's copy takes over. It sees other classes, and the graph may know it already.
func isMoved(before, after *link.Class) bool {
	return before != nil && before.Found().Loader != after.Found().Loader
}

// wakes reports whether a method or a stage of a class that has taken over has a fault which is not thrown so far.
func (x *explorer) wakes(c *link.Class, at int32, isCertain bool) bool {
	return x.met(c) != nil && slices.ContainsFunc(x.met(c).failures[at], func(n *node) bool {
		return !x.outcomes[n.failure.Identity].IsThrown() && (isCertain || x.matters(n.failure))
	})
}

// isMissed reports whether a reached fault names the class, and the member if one is given.
func (x *explorer) isMissed(c *class, m model.Member) bool {
	return x.missed[[2]model.Name{c.Named(), m.Name}]
}

func virtualMethods(c *link.Class) []model.Member {
	methods := slices.DeleteFunc(slices.Clone(c.Methods), func(m model.Member) bool { return !link.IsVirtual(m) })
	slices.SortFunc(methods, link.CompareMembers)
	return methods
}

// known returns what the graph knows of a class, or of the one that it replaces.
func (x *explorer) known(c *link.Class) *class {
	if before := x.former[c]; before != nil {
		c = before
	}
	if known := x.met(c); known != nil {
		return known
	}
	return &class{Class: c}
}

// met returns what the graph knows of a class, or nil. It adds nothing to the graph.
func (g *Graph) met(c *link.Class) *class {
	if first := g.classes.at(int32(g.classes.first.Get(c.Named()))); first != nil && first.Class == c {
		return first
	}
	return g.classes.namesakes[c]
}

// nodeOf returns that of the method, or of its namesake in the class that was replaced; nil if there is none.
func (x *explorer) nodeOf(m link.Member) *node {
	c := x.known(m.Owner())
	if !c.Loads() || c.methods == nil {
		return nil
	}
	if old := c.Declared(m.Method().Name, m.Method().Desc); old.Owner() != nil {
		return c.methods[old.At()]
	}
	return nil
}

func (x *explorer) add(m link.Member) {
	if m.Owner() != nil && !m.Owner().OnPlatform() && !x.seen[m] && !isQueued(x.nodeOf(m)) {
		x.seen[m], x.pending = true, append(x.pending, m)
	}
}

func (x *explorer) findsNothing() bool {
	for ; len(x.pending) > 0; x.pending = x.pending[1:] {
		m := x.pending[0]
		c, old := m.Owner(), x.nodeOf(m)
		if len(x.seen) > mostExplored || !isQueued(old) && x.failsAnew(m) {
			return false
		}
		moved := isMoved(x.former[c], c)
		if moved && x.wakes(c, m.At(), old == nil || old.isCertain) {
			return false
		}
		scope := x.resolver.Scope(c)
		for _, use := range c.Code.UsesOf(int(m.At())) {
			ref := c.Code.Pool.Refs[use.Ref]
			if isQueued(old) && slices.ContainsFunc(old.class.Code.UsesOf(int(old.at)), func(before code.Use) bool {
				return before.Op == use.Op && before.Mode == use.Mode && old.class.Code.Pool.Refs[before.Ref] == ref
			}) && (!moved || x.meansTheSame(old.class, &scope, use)) {
				continue
			}
			x.noteRun(old)
			if through, member := scope.Resolve(use.Ref); !x.follow(use, ref, through, member) {
				return false
			}
		}
	}
	return true
}

// meansTheSame reports whether a use in a moved class names the class that it did before, or what replaces that.
func (x *explorer) meansTheSame(before *class, scope *link.Scope, use code.Use) bool {
	through, _ := scope.Resolve(use.Ref)
	earlier := x.survey.Resolve(before.Class, through.Named())
	return use.Op == code.Name || through == earlier || !through.Exists() && !earlier.Exists() || x.former[through] == earlier
}

// failsAnew reports whether a method that was not reached has a fault.
func (x *explorer) failsAnew(m link.Member) bool {
	c := x.known(m.Owner())
	if !c.Loads() {
		return true
	}
	old := c.Declared(m.Method().Name, m.Method().Desc)
	return old.Owner() != nil && len(c.failures[old.At()]) > 0
}

// hasUsed reports whether the graph has all that a call of the platform leads to.
func (x *explorer) hasUsed(through *link.Class, m link.Member) bool {
	c := x.known(through)
	_, isUsed := x.handoffs[m]
	return isUsed && (len(c.instances) == 0 || x.knownCall(c, m) != nil)
}

// follow takes up what a new use leads to, and reports whether it could.
func (x *explorer) follow(use code.Use, ref code.Ref, through *link.Class, m link.Member) bool {
	switch {
	case use.Op == code.Assign, use.Op == code.Receive, use.Op == code.Catch:
		return true
	case !through.Loads(), use.Op == code.Name, use.Op == code.Lambda, use.Mode&code.Literal != 0, isReflective(ref), x.tracksLoads && !through.OnPlatform() && !isQueued(x.known(through).stages[loaded]):
		return false
	case use.Op == code.New:
		return through.OnPlatform() || isQueued(x.known(through).stages[instantiated])
	case m.Owner() == nil || use.Op == code.GetField || use.Op == code.PutField:
		return true
	case m.Owner().OnPlatform():
		// A first use of the platform may call back, or load providers.
		return use.Op.IsField() || ref.Class == objectClass || x.hasUsed(through, m)
	case use.Op == code.InvokeVirtual || use.Op == code.InvokeInterface:
		return slices.ContainsFunc(x.known(through).calls, func(c *call) bool { return c.member.Method() == m.Method() })
	}
	if !isQueued(x.known(m.Owner()).stages[initialised]) {
		for _, c := range append([]*link.Class{m.Owner()}, m.Owner().Supertypes()...) {
			if len(x.known(c).failures) > 0 || len(x.frameworks) > 0 || x.searched[c.Copy().Source] != nil && !x.searched[c.Copy().Source].queued {
				return false
			}
			x.add(c.Declared(initialiser, noArguments))
		}
	}
	if use.Op.IsCall() {
		x.add(m)
	}
	return true
}
