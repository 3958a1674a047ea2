package reach

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/model"
)

// guard is what is known of one handler, by its first instruction.
type guard struct {
	// probed says that a probe which it is there for succeeds, and risky that other calls lie under it too.
	probed, risky bool
	// closed says that it is the fallback of probes that all succeed.
	closed bool
}

func (r *interpreter) guardOf(h flow.Handler) *guard { return &r.guards[r.body.Block(h.Target)] }

// around yields the handlers of an instruction, the innermost first.
func (r *frame) around(at int32) func(func(flow.Handler) bool) {
	return func(yield func(flow.Handler) bool) {
		for _, h := range r.body.Handlers {
			if h.Start <= at && at < h.End && !yield(h) {
				return
			}
		}
	}
}

func (r *frame) handlerOf(at int32, thrown *class) (flow.Handler, bool) {
	for h := range r.around(at) {
		if catches(h.Class, thrown) {
			return h, true
		}
	}
	return flow.Handler{}, false
}

func (r *interpreter) enterHandler(h flow.Handler, exception value, normally bool) {
	saved := r.registers[r.body.Exception]
	if r.registers[r.body.Exception] = exception; normally {
		r.jump(h.Target)
	} else {
		r.arrive(h.Target)
	}
	r.registers[r.body.Exception] = saved
}

// mayThrow enters the handlers for what an instruction may throw for reasons unknown. Failures
// to link are known, unless the instruction calls who knows what.
func (r *interpreter) mayThrow(callsUnknown bool) {
	if r.rescue != nil || r.recording {
		return
	}
	for h := range r.around(r.at) {
		if r.guardOf(h).closed {
			continue
		}
		if h.Class != 0 {
			caught, isGeneral := r.resolve(r.node.class, h.Class), h.Class == linkageError || h.Class == noClassDefFound
			if isGeneral && !callsUnknown || caught.Loads() && catches(classChange, caught) {
				continue
			}
		}
		r.enterHandler(h, unknown, false)
	}
}

// raise throws the throwables of a value; certain says that nothing else can happen.
func (r *interpreter) raise(v value, certain bool) {
	for _, a := range v {
		switch {
		case r.rescue != nil:
			r.rescue.note(r, a)
		case a.kind != object && a.kind != thrown:
			r.raises = union(r.raises, unknown)
			r.mayThrow(true)
		default:
			if h, caught := r.handlerOf(r.at, a.class); caught {
				r.enterHandler(h, value{a}, certain)
			} else {
				r.raises = union(r.raises, value{a})
			}
		}
	}
}

// fail throws what the runtime does when the current instruction cannot link, and
// reports whether the evaluation goes on all the same.
func (r *interpreter) fail(thrown *class) bool {
	if r.rescue != nil {
		return true
	}
	// A library's missing class may well be an optional dependency, which nobody will add.
	curable := catches(linkageError, thrown) && (r.node.class.IsOwn() || thrown.Named() != noClassDefFound)
	if h, caught := r.handlerOf(r.at, thrown); !caught {
		r.leave()
	} else if h.Class != 0 || r.survey.IsART() {
		curable = false
	}
	r.raise(value{{kind: object, class: thrown}}, true)
	if curable {
		r.curable |= r.bitOf(thrown)
	}
	return curable && r.cures
}

func (r *interpreter) exit(statuses value) {
	if len(statuses) > 0 {
		r.exits = union(r.exits, statuses)
		r.leave()
	}
}

// noteProbe says that the current instruction is a probe that succeeds, and would otherwise throw this.
func (r *interpreter) noteProbe(exception model.Name) {
	if h, caught := r.handlerOf(r.at, r.platformClass(exception)); caught && (h.Class != 0 || r.survey.IsART()) {
		for other := range r.around(r.at) {
			// Its siblings are for the other things that reflection throws.
			if other.Start == h.Start && other.End == h.End && (other.Class != 0 || other == h) {
				r.guardOf(other).probed = true
			}
		}
	}
}

// noteCall marks the handlers of a call that may fail for reasons of its own.
func (r *interpreter) noteCall(c *invocation, e *evaluation) {
	if len(r.body.Handlers) == 0 {
		return
	}
	owner := c.member.Owner()
	switch pkg := owner.Named().PackageText(); {
	case e != nil && len(e.looked) > 0:
	case owner.OnPlatform() && (strings.HasPrefix(pkg, "java/lang/") || pkg == "java/lang" && !strings.HasPrefix(c.Ref.Name.String(), "parse")):
	case !owner.OnPlatform() && c.Use != code.InvokeStatic && len(c.sig.Params) == 0:
	default:
		for h := range r.around(r.at) {
			r.guardOf(h).risky = true
		}
	}
}

// closeFallbacks reports whether some handler has turned out to be dead.
func (r *interpreter) closeFallbacks() (found bool) {
	for i := range r.guards {
		g := &r.guards[i]
		g.closed = g.probed && !g.risky
		found = found || g.closed
	}
	return found
}

// rescue is what a handler does with a throwable.
type rescue struct {
	// rethrows are where it throws that again, or a wrapper; throws are where it throws something else.
	rethrows, throws []throw
	recovers, exits  bool
	handsOn          bool
}

type throw struct {
	at    int32
	class *class
}

func (s *rescue) note(r *interpreter, a atom) {
	t, list := throw{r.at, a.class}, &s.throws
	if a.kind == thrown {
		list = &s.rethrows
	} else if a.kind != object {
		t.class = r.platformClass(errorClass)
	}
	if !slices.Contains(*list, t) {
		*list = append(*list, t)
	}
}

// handling is what is kept of an evaluation, to ask its handlers later.
type handling struct {
	*Graph
	frame
	registers int
	// states and rescues are by the first instruction of a handler. The latter has what it does with each class of throwable.
	states  map[int32][]value
	rescues map[throw]*rescue
}

// rescueBy evaluates a handler, and all that follows it, with the throwable in hand.
func (r *handling) rescueBy(h flow.Handler, caught *class) *rescue {
	if known := r.rescues[throw{h.Target, caught}]; known != nil {
		return known
	}
	s := r.newInterpreter(r.frame)
	defer s.close()
	s.rescue, s.guards, s.registers = new(rescue), cleared(s.guards, r.body.Blocks()), cleared(s.registers, r.registers)
	copy(s.registers, r.states[h.Target])
	s.registers[r.body.Exception] = value{{kind: thrown, class: caught}}
	if !s.solve(r.body.Block(h.Target)) {
		s.rescue.rethrows = append(s.rescue.rethrows, throw{h.Target, caught})
	}
	for _, status := range s.exits {
		failed := status.kind == number && status.number != 0
		s.rescue.exits, s.rescue.recovers = s.rescue.exits || failed, s.rescue.recovers || !failed
	}
	s.rescue.recovers, s.rescue.handsOn = s.rescue.recovers || s.returns, s.handsOn
	if r.rescues == nil {
		r.rescues = map[throw]*rescue{}
	}
	r.rescues[throw{h.Target, caught}] = s.rescue
	return s.rescue
}

// handlers is the barrier that a method's handlers put around one instruction.
type handlers struct {
	*handling
	at int32
}

func (r *interpreter) handlersHere() *stack[barrier] {
	if !slices.ContainsFunc(r.body.Handlers, func(h flow.Handler) bool { return h.Start <= r.at && r.at < h.End }) {
		return nil
	}
	if r.handling == nil {
		r.handling = &handling{Graph: r.Graph, frame: r.frame, registers: len(r.registers), states: map[int32][]value{}}
		for _, h := range r.body.Handlers {
			if r.handling.states[h.Target] == nil {
				r.handling.states[h.Target] = slices.Clone(r.states[r.body.Block(h.Target)])
			}
		}
	}
	if r.barrier == nil || r.barrier.top.(handlers).at != r.at {
		r.barrier = &stack[barrier]{top: handlers{r.handling, r.at}}
	}
	return r.barrier
}

func (b handlers) pass(g *Graph, t throwable) (throwable, bool) {
	return b.from(b.at, g.classOf(t), map[throw]bool{})
}

func (b handlers) from(at int32, thrown *class, seen map[throw]bool) (outer throwable, sure bool) {
	h, caught := b.handlerOf(at, thrown)
	if !caught {
		return b.bitOf(thrown), true
	}
	if seen[throw{h.Target, thrown}] {
		return 0, true
	}
	seen[throw{h.Target, thrown}] = true
	s := b.rescueBy(h, thrown)
	throws := s.rethrows
	if sure = !s.recovers; sure {
		if throws = slices.Concat(throws, s.throws); s.exits {
			outer = reached
		}
	}
	// A runner of other people's code passes its failure to whoever waits for the result.
	if in := &b.body.Code[b.at]; s.handsOn && (h.Class == 0 || h.Class == throwableClass || h.Class == errorClass) &&
		in.Op == flow.Link && (in.Use == code.InvokeVirtual || in.Use == code.InvokeInterface) && !isReflective(in.Ref) && b.node.method().Name != initialiser {
		outer = reached
	}
	for _, t := range throws {
		further, everyPath := b.from(t.at, t.class, seen)
		outer, sure = outer|further, sure && everyPath && further != 0
	}
	return outer, sure
}
