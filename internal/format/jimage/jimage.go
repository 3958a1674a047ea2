// Package jimage reads lib/modules, the file that holds the classes of JDK 9 and
// later, in the plain form and in both forms that jlink --compress writes.
//
// Only the index is kept in memory. An Image is safe for concurrent use.
package jimage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

const (
	imageMagic   = 0xCAFEDADA
	majorVersion = 1
	headerSize   = 28
	hashPrime    = 0x01000193

	// The largest index and resource of a full JDK are about 2 MB each.
	maxIndexSize    = 256 << 20
	maxResourceSize = 64 << 20
)

// The attributes of a location.
const (
	attrEnd = iota
	attrModule
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrCompressedSize
	attrSize
	attrCount
)

// Image is an open image file.
type Image struct {
	data  *io.SectionReader
	order binary.ByteOrder

	redirects, offsets, locations []byte
	strings                       string
}

// Resource is a file of a module.
type Resource struct {
	Module string
	// Path is relative to the module: java/lang/Object.class.
	Path string

	offset, compressedSize, size uint64
}

// Open reads the index of an image of the given size.
func Open(file io.ReaderAt, size int64) (*Image, error) {
	var header [headerSize]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return nil, fmt.Errorf("cannot read the image's header: %w", err)
	}
	order := binary.ByteOrder(binary.LittleEndian)
	if order.Uint32(header[:]) != imageMagic {
		order = binary.BigEndian
	}
	if order.Uint32(header[:]) != imageMagic {
		return nil, errors.New("not a JDK image: wrong magic number")
	}
	field := func(i int) int64 { return int64(order.Uint32(header[4*i:])) }
	if major := field(1) >> 16; major != majorVersion {
		return nil, fmt.Errorf("image version %d is not supported", major)
	}
	tableSize, locationsSize, stringsSize := 4*field(4), field(5), field(6)
	indexSize := 2*tableSize + locationsSize + stringsSize
	if indexSize > min(size-headerSize, maxIndexSize) {
		return nil, fmt.Errorf("the header claims an index of %d bytes in a file of %d", indexSize, size)
	}
	index := make([]byte, indexSize)
	if _, err := io.ReadFull(io.NewSectionReader(file, headerSize, indexSize), index); err != nil {
		return nil, fmt.Errorf("cannot read the image's index: %w", err)
	}
	return &Image{
		data:      io.NewSectionReader(file, headerSize+indexSize, size-headerSize-indexSize),
		order:     order,
		redirects: index[:tableSize],
		offsets:   index[tableSize : 2*tableSize],
		locations: index[2*tableSize : 2*tableSize+locationsSize],
		strings:   string(index[2*tableSize+locationsSize:]),
	}, nil
}

// Find looks a resource up without reading it.
func (im *Image) Find(module, path string) (Resource, bool) {
	count := len(im.offsets) / 4
	if count == 0 {
		return Resource{}, false
	}
	name := "/" + module + "/" + path
	var slot int
	switch redirect := int32(im.order.Uint32(im.redirects[4*(hash(name, hashPrime)%count):])); {
	case redirect < 0:
		slot = int(-1 - redirect)
	case redirect > 0:
		slot = hash(name, uint32(redirect)) % count
	default:
		return Resource{}, false
	}
	if slot >= count {
		return Resource{}, false
	}
	r := im.resource(slot)
	return r, r.Module == module && r.Path == path
}

// Resources yields the files of all modules, in no useful order.
func (im *Image) Resources() iter.Seq[Resource] {
	return func(yield func(Resource) bool) {
		for slot := range len(im.offsets) / 4 {
			if r := im.resource(slot); isModule(r.Module) && !yield(r) {
				return
			}
		}
	}
}

// Modules lists the modules, sorted.
func (im *Image) Modules() []string {
	offsets := map[uint64]bool{}
	for slot := range len(im.offsets) / 4 {
		offsets[im.location(slot)[attrModule]] = true
	}
	var modules []string
	for offset := range offsets {
		if name := im.stringAt(offset); isModule(name) {
			modules = append(modules, name)
		}
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

// isModule tells modules from the image's own listings of directories.
func isModule(name string) bool { return name != "" && name != "modules" && name != "packages" }

// Read returns a resource's content.
func (im *Image) Read(r Resource) ([]byte, error) {
	content, err := im.read(r)
	if err != nil {
		return nil, fmt.Errorf("%s/%s: %w", r.Module, r.Path, err)
	}
	return content, nil
}

func (im *Image) read(r Resource) ([]byte, error) {
	stored, available := r.size, uint64(im.data.Size())
	if r.compressedSize != 0 {
		stored = r.compressedSize
	}
	if r.offset > available || stored > available-r.offset {
		return nil, fmt.Errorf("%d bytes at offset %d lie past the end of the image", stored, r.offset)
	}
	if max(stored, r.size) > maxResourceSize {
		return nil, errTooLarge
	}
	content := make([]byte, stored)
	if _, err := io.ReadFull(io.NewSectionReader(im.data, int64(r.offset), int64(stored)), content); err != nil {
		return nil, err
	}
	if r.compressedSize == 0 {
		return content, nil
	}
	return im.decompress(content)
}

func hash(name string, seed uint32) int {
	for i := range len(name) {
		seed = seed*hashPrime ^ uint32(name[i])
	}
	return int(seed & 0x7FFFFFFF)
}

// location decodes a slot's attributes. A damaged one names no module, or fails in Read.
func (im *Image) location(slot int) (attrs [attrCount]uint64) {
	start := uint64(im.order.Uint32(im.offsets[4*slot:]))
	rest := im.locations[min(start, uint64(len(im.locations))):]
	// Kinds are not repeated, which bounds the work on a crafted index.
	for range 32 {
		if len(rest) == 0 || rest[0]>>3 == attrEnd {
			break
		}
		kind, end := rest[0]>>3, int(rest[0]&7)+2
		if end > len(rest) {
			return [attrCount]uint64{}
		}
		if kind < attrCount {
			attrs[kind] = bigEndian(0, rest[1:end])
		}
		rest = rest[end:]
	}
	return attrs
}

func (im *Image) resource(slot int) Resource {
	attrs := im.location(slot)
	path := im.stringAt(attrs[attrBase])
	if parent := im.stringAt(attrs[attrParent]); parent != "" {
		path = parent + "/" + path
	}
	if extension := im.stringAt(attrs[attrExtension]); extension != "" {
		path += "." + extension
	}
	return Resource{im.stringAt(attrs[attrModule]), path, attrs[attrOffset], attrs[attrCompressedSize], attrs[attrSize]}
}

// stringAt returns an entry of the string table; none is longer than a class file's constant.
func (im *Image) stringAt(offset uint64) string {
	rest := im.strings[min(offset, uint64(len(im.strings))):]
	text, _, _ := strings.Cut(rest[:min(len(rest), maxConstantSize)], "\x00")
	return text
}

func bigEndian(high uint64, low []byte) uint64 {
	for _, b := range low {
		high = high<<8 | uint64(b)
	}
	return high
}
