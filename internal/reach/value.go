package reach

import (
	"encoding/binary"
	"slices"

	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/model"
)

// kind is the sort of thing that an atom stands for.
type kind uint8

const (
	// The first kinds are unknown values. All but anything say where the value comes from.
	anything  kind = iota
	parameter      // at position number of the method node
	result         // of the method or call node
	content        // of the field at position number of class

	number // or null, as zero
	text   // name; node holds the constant if it may name a class
	literal
	object   // of just that class
	lambda   // whose body is node
	thrown   // the throwable of that class which a handler is asked about, or its wrapper
	array    // made by the instruction at position number of node, with the length name
	services // a ServiceLoader of class, or its iterator
	handle   // the reflective object for the methods called name of class
	version  // that of the runtime
)

// atom is one thing that a register may hold.
type atom struct {
	kind kind
	// given says that it comes from the arguments with which a helper is evaluated.
	given  bool
	number int32
	name   model.Name
	class  *class
	node   *node
}

// value is what a register may hold. It is never changed in place, and is empty where nothing arrives.
type value []atom

var (
	unknown = value{{}}
	zero    = integer(0)
)

// smallIntegers spares the commonest constants their allocation.
var smallIntegers = func() (all [128]atom) {
	for n := range all {
		all[n] = atom{kind: number, number: int32(n)}
	}
	return all
}()

func integer(n int32) value {
	if n >= 0 && int(n) < len(smallIntegers) {
		return smallIntegers[n : n+1 : n+1]
	}
	return value{{kind: number, number: n}}
}

func boolean(b bool) value {
	if b {
		return integer(1)
	}
	return zero
}

func (a atom) isKnown() bool { return a.kind >= number }

// isTracked reports whether it matters where the atom goes.
func (a atom) isTracked() bool {
	return a.kind == text && a.node != nil || a.kind == literal || a.kind == lambda || a.kind == thrown || a.kind == services || a.kind == handle
}

// only returns the atom of a value that has just one, of this kind.
func (v value) only(k kind) (atom, bool) {
	if len(v) != 1 || v[0].kind != k {
		return atom{}, false
	}
	return v[0], true
}

func (v value) has(k kind) bool {
	return slices.ContainsFunc(v, func(a atom) bool { return a.kind == k })
}

// where returns the atoms that pass a test.
func (v value) where(keep func(atom) bool) value {
	if !slices.ContainsFunc(v, func(a atom) bool { return !keep(a) }) {
		return v
	}
	return slices.DeleteFunc(slices.Clone(v), func(a atom) bool { return !keep(a) })
}

// isSame is a quick test, which misses values that were made apart.
func (v value) isSame(other value) bool {
	return len(v) == len(other) && (len(v) == 0 || &v[0] == &other[0])
}

// join returns v itself, and false, unless other adds to it.
func (v value) join(other value) (value, bool) {
	const mostNumbers, mostVague, mostAtoms = 2, 8, 32
	if len(v) == 0 {
		return other, len(other) > 0
	}
	if len(other) == 0 || v.isSame(other) {
		return v, false
	}
	grown := false
	for _, a := range other {
		if slices.Contains(v, a) {
			continue
		}
		numbers := 0
		for _, present := range v {
			if present.kind == number {
				numbers++
			}
		}
		if len(v) >= mostAtoms || !a.isTracked() && len(v) >= mostVague || a.kind == number && (numbers >= mostNumbers || v.has(anything)) {
			if a = (atom{}); slices.Contains(v, a) {
				continue
			}
		}
		if !grown {
			v, grown = append(make(value, 0, len(v)+1), v...), true
		}
		v = append(v, a)
	}
	return v, grown
}

func union(a, b value) value {
	joined, _ := a.join(b)
	return joined
}

// decide reports whether a comparison can hold, and whether it can fail.
func decide(test flow.Test, left, right value) (holds, fails bool) {
	for _, a := range left {
		for _, b := range right {
			var outcome bool
			switch {
			case test == flow.Either || !a.isKnown() || !b.isKnown():
				return true, true
			case a.kind == number && b.kind == number:
				outcome = test.Holds(a.number, b.number)
			case test > flow.NotEqual:
				return true, true
			case a.kind == number || b.kind == number:
				outcome = test == flow.NotEqual
			case a.kind == literal && b.kind == literal:
				outcome = (a.class == b.class) == (test == flow.Equal)
			default:
				return true, true
			}
			holds, fails = holds || outcome, fails || !outcome
		}
	}
	// A register that nothing has set belongs to code that does not verify.
	return holds || !fails, fails || !holds
}

func compute(op flow.Op, left, right value) value {
	a, hasLeft := left.only(number)
	b, hasRight := right.only(number)
	switch {
	case op == flow.And && (hasLeft && a.number == 0 || hasRight && b.number == 0):
		return zero
	case !hasLeft || !hasRight:
		return unknown
	}
	return integer([...]int32{a.number & b.number, a.number | b.number, a.number ^ b.number, a.number + b.number, a.number - b.number}[op-flow.And])
}

// appendKey spells arguments for the table of evaluations.
func appendKey(key []byte, args []value) []byte {
	for _, arg := range args {
		for _, a := range arg {
			var class, node int32
			if a.class != nil {
				class = a.class.id
			}
			if a.node != nil {
				node = a.node.id
			}
			for _, part := range [...]int32{int32(a.kind) + 1, a.number, int32(a.name), class, node} {
				key = binary.AppendUvarint(key, uint64(uint32(part)))
			}
		}
		key = append(key, 0)
	}
	return key
}
