package table

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	maxLayers = 64
	// A larger block packs better and makes each first use of a class slower.
	blockSize      = 12 << 10
	dictionarySize = 20 << 10
)

// Builder collects layers for a table.
type Builder struct {
	layers  []string
	entries map[string]*draft
}

type draft struct {
	layers          Layers
	packages        map[Package]Layers
	headers         []header
	fields, methods map[model.Member]Layers
}

// header is a class without its members.
type header struct {
	layers                       Layers
	access                       model.Access
	opaque                       bool
	super, interfaces, permitted []model.Name
}

// Add adds a layer. Of a class it keeps the supertypes, the permitted subclasses,
// the access flags, Opaque and the members. A class is found only if some layer has its package.
func (b *Builder) Add(name string, classes []*model.Class, packages map[model.Name]Package) {
	layer := Layers(1) << len(b.layers)
	b.layers = append(b.layers, name)
	for pkg, facts := range packages {
		d := b.draft(pkg.String() + packageSuffix)
		d.layers |= layer
		d.packages[facts] |= layer
	}
	for _, c := range classes {
		d := b.draft(c.Name.String())
		d.layers |= layer
		b.addHeader(d, c, layer)
		b.addMembers(d.fields, c.Fields, layer)
		b.addMembers(d.methods, c.Methods, layer)
	}
}

// draft also gives an entry, in no layer, to a class that is only mentioned.
func (b *Builder) draft(name string) *draft {
	if b.entries == nil {
		b.entries = map[string]*draft{}
	}
	if b.entries[name] == nil {
		b.entries[name] = &draft{packages: map[Package]Layers{}, fields: map[model.Member]Layers{}, methods: map[model.Member]Layers{}}
	}
	return b.entries[name]
}

func (b *Builder) addHeader(d *draft, c *model.Class, layer Layers) {
	added := header{layers: layer, access: c.Access, opaque: c.Opaque, interfaces: c.Interfaces, permitted: c.Permitted}
	if c.Super != 0 {
		added.super = []model.Name{c.Super}
	}
	for i, h := range d.headers {
		if h.access == added.access && h.opaque == added.opaque && slices.Equal(h.super, added.super) &&
			slices.Equal(h.interfaces, added.interfaces) && slices.Equal(h.permitted, added.permitted) {
			d.headers[i].layers |= layer
			return
		}
	}
	d.headers = append(d.headers, added)
	for _, name := range slices.Concat(added.super, added.interfaces, added.permitted) {
		b.draft(name.String())
	}
}

func (b *Builder) addMembers(into map[model.Member]Layers, members []model.Member, layer Layers) {
	for _, m := range members {
		if into[m] == 0 {
			packDescriptor(m.Desc, func(class string) int { b.draft(class); return 0 })
		}
		into[m] |= layer
	}
}

func packDescriptor(desc model.Name, position func(class string) int) string {
	var packed writer
	for rest := desc.String(); rest != ""; {
		letter := rest[0]
		packed, rest = append(packed, letter), rest[1:]
		if letter == 'L' {
			var class string
			class, rest, _ = strings.Cut(rest, ";")
			packed.number(position(class))
		}
	}
	return string(packed)
}

// Encode returns the table. Equal layers give equal bytes with one version of Go.
func (b *Builder) Encode() ([]byte, error) {
	if len(b.layers) > maxLayers {
		return nil, fmt.Errorf("%d layers are more than a table holds", len(b.layers))
	}
	e := encoder{Builder: b, names: slices.Sorted(maps.Keys(b.entries)), sets: map[Layers]int{}}
	e.sections[sectionLayers] = writer(strings.Join(b.layers, "\n"))
	e.writeSets()
	e.writeNames()
	e.writeDictionary()
	if err := e.writeBlocks(); err != nil {
		return nil, err
	}
	table := writer(magic)
	for _, section := range e.sections {
		table.text(string(section))
	}
	return table, nil
}

type encoder struct {
	*Builder
	names    []string
	sets     map[Layers]int
	sections [sectionCount]writer
}

// writeSets gives the commonest sets the shortest numbers.
func (e *encoder) writeSets() {
	uses := map[Layers]int{}
	for _, d := range e.entries {
		uses[d.layers]++
		sets := slices.Concat(slices.Collect(maps.Values(d.packages)), slices.Collect(maps.Values(d.fields)), slices.Collect(maps.Values(d.methods)))
		for _, h := range d.headers {
			sets = append(sets, h.layers)
		}
		for _, set := range sets {
			if set != d.layers {
				uses[set]++
			}
		}
	}
	for position, set := range commonestFirst(uses) {
		e.sets[set] = position
		e.sections[sectionSets] = binary.LittleEndian.AppendUint64(e.sections[sectionSets], uint64(set))
	}
}

func commonestFirst[K cmp.Ordered](uses map[K]int) []K {
	return slices.SortedFunc(maps.Keys(uses), func(a, b K) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
}

func (e *encoder) writeNames() {
	out, previous := &e.sections[sectionNames], ""
	for position, name := range e.names {
		if position%runLength == 0 {
			e.sections[sectionRuns].uint32(len(*out))
			previous = ""
		}
		shared := 0
		for shared < min(len(name), len(previous)) && name[shared] == previous[shared] {
			shared++
		}
		out.number(shared)
		out.text(name[shared:])
		out.number(e.sets[e.entries[name].layers])
		previous = name
	}
}

// writeDictionary collects the members that occur in the most packages.
func (e *encoder) writeDictionary() {
	uses, lastSeen := map[string]int{}, map[string]model.Name{}
	for _, name := range e.names {
		d, pkg := e.entries[name], symbol.Of(name).Package()
		for _, members := range []map[model.Member]Layers{d.fields, d.methods} {
			for m := range members {
				if item := e.member(m); lastSeen[item] != pkg {
					lastSeen[item] = pkg
					uses[item]++
				}
			}
		}
	}
	var dictionary writer
	for _, item := range commonestFirst(uses) {
		if len(dictionary)+len(item) >= dictionarySize {
			break
		}
		// The end of a dictionary is the cheapest part to refer to.
		dictionary = slices.Concat([]byte{0}, []byte(item), dictionary)
	}
	e.sections[sectionDictionary] = dictionary
}

func (e *encoder) writeBlocks() error {
	var packed bytes.Buffer
	deflater, err := flate.NewWriterDict(&packed, flate.BestCompression, e.sections[sectionDictionary])
	if err != nil {
		return err
	}
	for position := 0; position < len(e.names); {
		e.sections[sectionBlockStarts].uint32(position)
		var records writer
		for ; position < len(e.names) && len(records) < blockSize; position++ {
			records.text(e.record(e.names[position]))
		}
		deflater.Reset(&packed)
		if _, err := deflater.Write(records); err != nil {
			return err
		}
		if err := deflater.Close(); err != nil {
			return err
		}
		e.sections[sectionBlockEnds].uint32(packed.Len())
	}
	e.sections[sectionBlocks] = packed.Bytes()
	return nil
}

func (e *encoder) record(name string) string {
	d := e.entries[name]
	var out writer
	startItem := func(layers Layers) {
		if layers == d.layers {
			out.number(0)
		} else {
			out.number(1 + e.sets[layers])
		}
	}
	if strings.HasSuffix(name, packageSuffix) {
		out.number(len(d.packages))
		for _, pkg := range slices.SortedFunc(maps.Keys(d.packages), func(a, b Package) int { return cmp.Compare(d.packages[a], d.packages[b]) }) {
			startItem(d.packages[pkg])
			out.text(pkg.Module)
			out.flag(pkg.Exported)
		}
		return string(out)
	}
	out.number(len(d.headers))
	for _, h := range d.headers {
		startItem(h.layers)
		out.number(int(h.access))
		out.flag(h.opaque)
		for _, classes := range [][]model.Name{h.super, h.interfaces, h.permitted} {
			out.number(len(classes))
			for _, class := range classes {
				out.number(e.position(class.String()))
			}
		}
	}
	for _, members := range []map[model.Member]Layers{d.fields, d.methods} {
		out.number(len(members))
		for _, m := range slices.SortedFunc(maps.Keys(members), compareMembers) {
			startItem(members[m])
			out = append(out, e.member(m)...)
		}
	}
	return string(out)
}

func compareMembers(a, b model.Member) int {
	return cmp.Or(symbol.Compare(a.Name, b.Name), symbol.Compare(a.Desc, b.Desc), cmp.Compare(a.Access, b.Access))
}

func (e *encoder) member(m model.Member) string {
	var out writer
	out.number(int(m.Access))
	out.text(m.Name.String())
	out.text(packDescriptor(m.Desc, e.position))
	return string(out)
}

func (e *encoder) position(class string) int {
	position, _ := slices.BinarySearch(e.names, class)
	return position
}

type writer []byte

func (w *writer) number(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

func (w *writer) uint32(n int) { *w = binary.LittleEndian.AppendUint32(*w, uint32(n)) }

func (w *writer) text(s string) {
	w.number(len(s))
	*w = append(*w, s...)
}

func (w *writer) flag(set bool) {
	if set {
		w.number(1)
	} else {
		w.number(0)
	}
}
