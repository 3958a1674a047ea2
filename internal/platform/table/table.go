// Package table stores several versions of a platform's classes in one string
// that is read in place, so that opening it costs nothing.
//
// A table has up to 64 layers, such as "API 34" or "the boot loader of JDK 17".
// What layers share is stored once, beside the set of layers that have it.
// Names are sorted and front-coded in runs, and a binary search finds them
// without unpacking anything. The rest is in small deflated blocks.
//
// Tables are made by Encode and compiled in. They are trusted, unlike inputs.
package table

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	magic     = "cldoctor platform table 1\n"
	runLength = 16
	// packageSuffix tells the entry of a package from that of a class.
	packageSuffix = "/"
)

// The sections, each preceded by its length as a uvarint.
const (
	sectionLayers      = iota // their names, a line each
	sectionSets               // a uint64 for each set of layers; the rest refers to sets by position
	sectionRuns               // a uint32 offset into sectionNames for each run
	sectionNames              // for each entry: bytes shared with the one before, the other bytes, its set
	sectionBlockStarts        // for each block, the uint32 position of its first entry
	sectionBlockEnds          // for each block, the uint32 offset of its end in sectionBlocks
	sectionDictionary         // primes the inflater
	sectionBlocks             // a length and a record for each entry
	sectionCount
)

// Layers is a set of a table's layers.
type Layers uint64

// Package is what a table knows of a package.
type Package struct {
	Module   string
	Exported bool
}

// Table is safe for concurrent use.
type Table struct {
	sections [sectionCount]string

	classes, packages memo
	names             []atomic.Uint32 // by position
	dictionary        func() []byte
	blocks            []block
}

// entry is a class or a package, with the forms of it that were decoded so far.
type entry struct {
	position int
	layers   Layers
	versions atomic.Pointer[version]

	decoding sync.Mutex
	// fields and methods have those that some version has needed, by their position in the record.
	fields, methods []model.Member
}

type version struct {
	layers Layers
	class  *model.Class
	pkg    Package
	next   *version
}

var absent entry

// Open takes the output of Encode.
func Open(data string) *Table {
	rest, ok := strings.CutPrefix(data, magic)
	if !ok {
		panic("the platform tables are stale or damaged; run make tables")
	}
	t, in := &Table{}, reader{rest}
	for i := range t.sections {
		t.sections[i] = in.text()
	}
	t.dictionary = sync.OnceValue(func() []byte { return []byte(t.sections[sectionDictionary]) })
	t.names = make([]atomic.Uint32, len(t.sections[sectionRuns])/4*runLength)
	t.blocks = make([]block, len(t.sections[sectionBlockStarts])/4)
	return t
}

// Layer returns the layer of that name, or the empty set.
func (t *Table) Layer(name string) Layers {
	if i := slices.Index(strings.Split(t.sections[sectionLayers], "\n"), name); i >= 0 {
		return 1 << i
	}
	return 0
}

// ClassLayers returns the layers that have a class.
func (t *Table) ClassLayers(class model.Name) Layers {
	// Most names that are asked for are an application's own, and their packages are few.
	if t.PackageLayers(class.Package()) == 0 {
		return 0
	}
	return t.entry(&t.classes, class, "").layers
}

// PackageLayers returns the layers that have a package.
func (t *Table) PackageLayers(pkg model.Name) Layers {
	return t.entry(&t.packages, pkg, packageSuffix).layers
}

// Class returns a class as one layer has it, or nil. Layers in which it is the
// same share the pointer.
func (t *Table) Class(class model.Name, layer Layers) *model.Class {
	if t.ClassLayers(class)&layer == 0 {
		return nil
	}
	return t.version(t.entry(&t.classes, class, ""), layer, func(d *decoder) *version { return &version{class: d.class(class)} }).class
}

// Package describes a package of a layer that has it.
func (t *Table) Package(pkg model.Name, layer Layers) Package {
	return t.version(t.entry(&t.packages, pkg, packageSuffix), layer, func(d *decoder) *version { return &version{pkg: d.pkg()} }).pkg
}

// Classes lists the classes of some layers, sorted.
func (t *Table) Classes(layers Layers) []model.Name {
	var classes []model.Name
	for s := t.scanFrom(0); s.next(); {
		if t.set(s.set)&layers != 0 && !bytes.HasSuffix(s.name, []byte(packageSuffix)) {
			classes = append(classes, symbol.Bytes(s.name))
		}
	}
	return classes
}

func (t *Table) entry(known *memo, name model.Name, suffix string) *entry {
	slot := known.slot(name)
	if e := slot.Load(); e != nil {
		return e
	}
	e := &absent
	if text := name.String(); !strings.HasSuffix(text, packageSuffix) {
		e = t.search(text + suffix)
	}
	slot.CompareAndSwap(nil, e)
	return slot.Load()
}

func (t *Table) search(name string) *entry {
	run := t.runOf(name)
	s := t.scanFrom(run)
	for i := 0; i < runLength && s.next(); i++ {
		if string(s.name) == name {
			return &entry{position: run*runLength + i, layers: t.set(s.set)}
		}
	}
	return &absent
}

// runOf returns the run that would hold a name.
func (t *Table) runOf(name string) int {
	after := sort.Search(len(t.sections[sectionRuns])/4, func(run int) bool {
		in := reader{t.sections[sectionNames][t.uint32At(sectionRuns, run)+1:]}
		return in.text() > name
	})
	return max(after-1, 0)
}

func (t *Table) nameAt(position int) model.Name {
	if known := t.names[position].Load(); known != 0 {
		return model.Name(known)
	}
	s := t.scanFrom(position / runLength)
	for range position%runLength + 1 {
		s.next()
	}
	name := symbol.Bytes(s.name)
	t.names[position].Store(uint32(name))
	return name
}

func (t *Table) scanFrom(run int) scanner {
	return scanner{in: reader{t.sections[sectionNames][t.uint32At(sectionRuns, run):]}, name: make([]byte, 0, 96)}
}

// scanner walks the names in order.
type scanner struct {
	in   reader
	name []byte
	set  int
}

func (s *scanner) next() bool {
	if s.in.rest == "" {
		return false
	}
	shared := s.in.number()
	s.name = append(s.name[:shared], s.in.text()...)
	s.set = s.in.number()
	return true
}

func (t *Table) version(e *entry, layer Layers, decode func(*decoder) *version) *version {
	if v := e.find(layer); v != nil {
		return v
	}
	e.decoding.Lock()
	defer e.decoding.Unlock()
	v := e.find(layer)
	if v == nil {
		d := decoder{table: t, entry: e, reader: reader{t.record(e.position)}, layer: layer, alike: e.layers}
		v = decode(&d)
		v.layers, v.next = d.alike, e.versions.Load()
		e.versions.Store(v)
	}
	return v
}

func (e *entry) find(layer Layers) *version {
	v := e.versions.Load()
	for v != nil && v.layers&layer == 0 {
		v = v.next
	}
	return v
}

func (t *Table) set(position int) Layers {
	return Layers(t.uint32At(sectionSets, 2*position)) | Layers(t.uint32At(sectionSets, 2*position+1))<<32
}

func (t *Table) uint32At(section, position int) uint32 {
	s := t.sections[section][4*position:]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

type reader struct{ rest string }

func (r *reader) number() int {
	for n, shift := 0, 0; ; shift += 7 {
		b := r.rest[0]
		r.rest = r.rest[1:]
		n |= int(b&0x7F) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (r *reader) text() string {
	length := r.number()
	text := r.rest[:length]
	r.rest = r.rest[length:]
	return text
}
