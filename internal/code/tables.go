package code

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

// refState is what the Builder remembers about a Ref of its Pool.
type refState struct {
	Ref
	lastUse     uint32 // one past its position, counted over all classes
	signature   *Signature
	core, array bool // its owner is in java.*, or is an array
}

// tables are a Builder's working memory. Growing them anew for every jar would
// allocate more than all that a scan keeps.
type tables struct {
	refs       []Ref
	states     []refState
	ids        hashTable[Ref, RefID]
	signatures hashTable[symbol.Name, *Signature]
	// These are of the current class.
	uses  []Use
	ends  []uint32
	flows []Flow
	// The newest blocks that Signatures and their Params are cut from.
	parsed []Signature
	slots  []Slot
	// touched keeps the compiler from dropping loads that only warm the cache.
	touched uint32
}

var spareTables = sync.Pool{New: func() any { return new(tables) }}

// NewBuilder returns a Builder with an empty Pool.
func NewBuilder() *Builder {
	t := spareTables.Get().(*tables)
	return &Builder{pool: &Pool{}, tables: t}
}

// Close may end the use of a Builder, and of its Signatures. The Pool stays valid.
func (b *Builder) Close() {
	t := b.tables
	b.pool.Refs, b.tables = slices.Clone(b.pool.Refs), nil
	t.refs, t.states, t.parsed, t.slots = t.refs[:0], t.states[:0], t.parsed[:0], t.slots[:0]
	t.uses, t.ends, t.flows = t.uses[:0], t.ends[:0], t.flows[:0]
	t.ids.reset()
	t.signatures.reset()
	spareTables.Put(t)
}

// The multipliers are random, so that no input can aim for collisions.
var classMix, nameMix, descMix = rand.Uint64() | 1, rand.Uint64() | 1, rand.Uint64() | 1

func (r Ref) hash() uint32 {
	h := uint64(r.Class)*classMix + uint64(r.Name)*nameMix + uint64(r.Desc)*descMix
	return uint32((h ^ h>>32) * 0x9E3779B97F4A7C15 >> 32)
}

// Ref returns the position of ref in the Pool. Parsers keep it per constant.
func (b *Builder) Ref(ref Ref) RefID {
	id, known := b.ids.slot(ref, ref.hash())
	if !known {
		*id = b.NewRef(ref)
	}
	return *id
}

// Refs is Ref for all the members that a class names, and appends to ids. The tables are
// larger than the processor's cache; taking each step for all lets the misses overlap.
func (b *Builder) Refs(ids []RefID, refs []Ref) []RefID {
	var touched uint32
	if entries := b.ids.entries; len(entries) > 0 {
		for _, ref := range refs {
			touched += entries[int(ref.hash())&(len(entries)-1)].hash
		}
	}
	for _, ref := range refs {
		ids = append(ids, b.Ref(ref))
	}
	for _, id := range ids {
		touched += b.states[id].lastUse
	}
	for _, id := range ids {
		if sig := b.states[id].signature; sig != nil {
			touched += uint32(len(sig.Params))
		}
	}
	b.touched = touched
	return ids
}

// NewRef is Ref for a parser that knows that the Pool does not have it.
func (b *Builder) NewRef(ref Ref) RefID {
	state := refState{Ref: ref, core: isCore(ref.Class), array: IsArray(ref.Class)}
	if ref.Desc != 0 {
		state.signature = b.Signature(ref.Desc)
	}
	b.refs, b.states = append(b.refs, ref), append(b.states, state)
	b.pool.Refs = b.refs
	return RefID(len(b.refs) - 1)
}

// Signature returns the parsed descriptor.
func (b *Builder) Signature(desc symbol.Name) *Signature {
	sig, known := b.signatures.slot(desc, Ref{Desc: desc}.hash())
	if !known {
		text := desc.String()
		b.parsed, b.slots = withRoom(b.parsed, 1), withRoom(b.slots, len(text))
		parsed := parseDescriptor(text, b.slots[len(b.slots):])
		b.parsed, b.slots = append(b.parsed, parsed), b.slots[:len(b.slots)+len(parsed.Params)]
		*sig = &b.parsed[len(b.parsed)-1]
	}
	return *sig
}

// withRoom starts a new block where append would move the old one.
func withRoom[T any](block []T, count int) []T {
	if cap(block)-len(block) >= count {
		return block
	}
	return make([]T, 0, max(2*cap(block), count, 16))
}

// SignatureOf returns the parsed descriptor of a member reference.
func (b *Builder) SignatureOf(id RefID) *Signature {
	if sig := b.states[id].signature; sig != nil {
		return sig
	}
	return b.Signature(0)
}

// hashTable is open-addressed. It takes one cache miss where a map takes three.
type hashTable[K comparable, V any] struct {
	entries []hashEntry[K, V]
	used    int
}

type hashEntry[K comparable, V any] struct {
	key   K
	hash  uint32 // never zero, unless the entry is free
	value V
}

// slot returns the key's value, which is valid until the next call, and adds the key if it is new.
func (t *hashTable[K, V]) slot(key K, hash uint32) (value *V, known bool) {
	if 2*t.used >= len(t.entries) {
		t.grow()
	}
	hash |= 1 << 31
	mask := uint32(len(t.entries) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		switch e := &t.entries[i]; {
		case e.hash == hash && e.key == key:
			return &e.value, true
		case e.hash == 0:
			e.key, e.hash = key, hash
			t.used++
			return &e.value, false
		}
	}
}

func (t *hashTable[K, V]) grow() {
	old := t.entries
	t.entries, t.used = make([]hashEntry[K, V], max(64, 2*len(old))), 0
	for _, e := range old {
		if e.hash != 0 {
			value, _ := t.slot(e.key, e.hash)
			*value = e.value
		}
	}
}

// reset leaves room for as many keys as there were, since jars come largest first.
func (t *hashTable[K, V]) reset() {
	size := cap(t.entries)
	for size > 64 && size > 8*t.used {
		size /= 2
	}
	t.entries, t.used = t.entries[:size], 0
	clear(t.entries)
}
