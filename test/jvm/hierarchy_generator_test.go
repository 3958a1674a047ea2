package jvm

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// hierarchy is a few classes and interfaces that may each declare a member m, and one use of it.
// No compiler would accept most of them, but separate compilation can bring them about.
type hierarchy struct {
	*rand.Rand
	root                string
	interfaces, classes []*node // each class extends the one before
	// listing describes it for a person.
	listing strings.Builder
	entries [2][]cg.Entry // of two jars
}

type node struct {
	*cg.Class
	name        string
	isInterface bool
	implements  []*node
	// declares says that it has an m, and private that it is.
	declares, private bool
}

func (h *hierarchy) main() string { return h.root + ".Main" }

func randomHierarchy(index int, seed uint64) *hierarchy {
	h := &hierarchy{Rand: rand.New(rand.NewPCG(seed, uint64(index))), root: fmt.Sprint("h", index)}
	ofFields := h.IntN(8) == 0
	for i := range h.IntN(4) {
		h.interfaces = append(h.interfaces, h.declare(fmt.Sprint("I", i), true, nil, ofFields))
	}
	var last *node
	for i := range 1 + h.IntN(4) {
		last = h.declare(fmt.Sprint("C", i), false, last, ofFields)
		h.classes = append(h.classes, last)
	}
	// The caller is one of the classes, or a stranger.
	at := h.IntN(len(h.classes) + 1)
	caller := &node{name: h.name("Caller")}
	if caller.Class = cg.New(caller.name); at < len(h.classes) {
		caller = h.classes[at]
	}
	caller.Method(cg.Public|cg.Static, "go", "()V", h.use(caller, at, ofFields))
	nodes := slices.Concat(h.interfaces, h.classes)
	if at == len(h.classes) {
		nodes = append(nodes, caller)
	}
	for _, n := range nodes {
		jar := h.IntN(2)
		h.entries[jar] = append(h.entries[jar], n.Class)
	}
	h.entries[0] = append(h.entries[0], cg.New(h.main()).Main(cg.CallStatic(caller.name, "go", "()V")))
	return h
}

func (h *hierarchy) name(simple string) string { return h.root + pick(h.Rand, ".p.", ".q.") + simple }

var flagWords = map[cg.Flags]string{cg.Public: "public", cg.Protected: "protected", 0: "package", cg.Private: "private", cg.Static: "static", cg.Abstract: "abstract"}

func (h *hierarchy) declare(simple string, isInterface bool, super *node, ofFields bool) *node {
	n := &node{name: h.name(simple), isInterface: isInterface}
	fmt.Fprint(&h.listing, n.name)
	if n.Class = cg.NewInterface(n.name); !isInterface {
		n.Class = cg.New(n.name).Constructor()
	}
	if super != nil {
		n.Extends(super.name)
		fmt.Fprint(&h.listing, " extends ", super.name)
	}
	for _, i := range h.interfaces {
		if h.IntN(5) < 2 {
			n.Implements(i.name)
			n.implements = append(n.implements, i)
			fmt.Fprint(&h.listing, " implements ", i.name)
		}
	}
	access := pick(h.Rand, cg.Public, cg.Public, cg.Protected, cg.Protected, 0, 0, cg.Private)
	kind := pick(h.Rand, 0, 0, 0, 0, cg.Abstract, cg.Abstract, cg.Static)
	if isInterface && access != cg.Private {
		access = cg.Public
	}
	// HotSpot departs from the JVMS, up to a crash, where such a method meets one from an interface.
	if !isInterface && !ofFields && (access == 0 && declarers(h.classes) > 0 || access|kind == cg.Protected|cg.Static && declarers(append(h.classes, n)) > 0) {
		access = cg.Public
	}
	if kind == cg.Abstract && (access == cg.Private || ofFields) {
		kind = 0
	}
	switch {
	case h.IntN(10) < 3 || !isInterface && h.IntN(4) == 0:
		h.listing.WriteString("\n")
		return n
	case ofFields && isInterface:
		access, kind = cg.Public, cg.Static
		n.Field(access|kind|cg.Final, "m", "I")
	case ofFields:
		n.Field(access|kind, "m", "I")
	default:
		// What each body throws tells which was selected.
		n.Method(access|kind, "m", "()V", pick(h.Rand, cg.Seq(), cg.Seq(), cg.ReadStatic(n.name, "absent", "I")))
	}
	n.declares, n.private = true, access == cg.Private
	fmt.Fprintf(&h.listing, " { %s %s m }\n", flagWords[access], strings.TrimPrefix(flagWords[kind], flagWords[0]))
	return n
}

// inherited returns the interfaces of the classes, with repeats.
func inherited(nodes []*node) (all []*node) {
	for _, n := range nodes {
		all = slices.Concat(all, n.implements, inherited(n.implements))
	}
	return all
}

// declarers counts the interfaces of the classes that have an m.
func declarers(classes []*node) int {
	distinct := map[*node]bool{}
	for _, i := range inherited(classes) {
		if i.declares {
			distinct[i] = true
		}
	}
	return len(distinct)
}

// suitsInterfaceCall leaves out what HotSpot gets wrong: a private namesake makes it
// lose an inherited default, or not, by how it has laid out its tables.
func suitsInterfaceCall(classes []*node) bool {
	firstPrivate := slices.IndexFunc(classes, func(c *node) bool { return c.private })
	return len(inherited(classes)) > 0 && (firstPrivate < 0 || firstPrivate == len(classes)-1 && declarers(classes[:firstPrivate]) == 0 && declarers(classes) <= 1)
}

// use makes the one instruction, in the caller, which is at that place among the classes.
func (h *hierarchy) use(caller *node, at int, ofFields bool) cg.Op {
	made := h.IntN(len(h.classes))
	if h.IntN(2) == 0 {
		made = len(h.classes) - 1
	}
	owner := pick(h.Rand, h.classes[:made+1]...)
	receiver := func() cg.Op { return cg.Instance(h.classes[made].name) }
	say := func(instruction string) {
		fmt.Fprintf(&h.listing, "%s: %s %s.m on a %s\n", caller.name, instruction, owner.name, h.classes[made].name)
	}
	switch roll := h.IntN(10); {
	case ofFields && roll < 3:
		say("getstatic")
		return cg.ReadStatic(owner.name, "m", "I")
	case ofFields && roll < 4:
		say("putstatic")
		return cg.WriteStatic(owner.name, "m", "I")
	case ofFields:
		say("getfield")
		return cg.Seq(receiver(), cg.FieldOp(cg.GetField, owner.name, "m", "I"), cg.Pop())
	case roll < 1:
		owner = pick(h.Rand, slices.Concat(h.interfaces, h.classes)...)
		say("invokestatic")
		return cg.Call(cg.Seq(), map[bool]cg.Dispatch{false: cg.OnClass, true: cg.OnInterface}[owner.isInterface], owner.name, "m", "()V")
	case roll < 4 && at < len(h.classes):
		made, owner = max(made, at), pick(h.Rand, slices.Concat(h.classes[:at+1], caller.implements)...)
		say("invokespecial")
		return cg.Call(receiver(), map[bool]cg.Dispatch{false: cg.Special, true: cg.SpecialInterface}[owner.isInterface], owner.name, "m", "()V")
	case roll < 8 && suitsInterfaceCall(h.classes[:made+1]):
		owner = pick(h.Rand, inherited(h.classes[:made+1])...)
		say("invokeinterface")
		return cg.Call(receiver(), cg.ViaInterface, owner.name, "m", "()V")
	}
	say("invokevirtual")
	return cg.Call(receiver(), cg.Virtual, owner.name, "m", "()V")
}
