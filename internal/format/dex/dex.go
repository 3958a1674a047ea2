// Package dex reads Dalvik executables, versions 035 to 041.
//
// Open reads the header and the class names and nothing else. A Parser turns
// class definitions into model.Class values on demand. The input is untrusted:
// every offset is checked, and the work done is bounded by the file's size.
package dex

import (
	"bytes"
	"errors"
	"fmt"
	"hash/adler32"
	"strconv"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

const (
	headerSize          = 0x70
	containerHeaderSize = 0x78
	endianTag           = 0x12345678
	noIndex             = 0xFFFFFFFF
	classDefSize        = 32

	firstOrderedVersion   = 37 // from here on, supertypes must precede their classes
	firstContainerVersion = 41

	callSiteSection     = 7
	methodHandleSection = 8
)

// File is one logical dex file. It is read-only, and safe for concurrent use.
type File struct {
	// Version is the number in the magic, such as 35.
	Version int
	// Classes names the class definitions, in the file's order.
	Classes []symbol.Name
	// Rejected says why ART refuses this file although it can be read; empty if
	// it does not. A version that some level accepts is no reason.
	Rejected string

	data []byte // the whole container, from which all offsets count

	strings, types, protos, fields, methods, classDefs, callSites, handles table
}

// table is an array of fixed-size items that is known to lie within the file.
type table struct {
	name          string
	offset, count uint32
	itemSize      uint32
}

// HasMagic reports whether data starts as a dex file does.
func HasMagic(data []byte) bool { return bytes.HasPrefix(data, []byte("dex\n")) }

// FirstLevel returns the lowest API level that accepts a dex version, or zero
// if none is known to.
func FirstLevel(version int) int {
	return map[int]int{35: 1, 37: 24, 38: 26, 39: 28, 40: 30, 41: 35}[version]
}

// Open returns the logical files in data: one, or from version 041 on several.
// They keep data, which must not change.
func Open(data []byte) ([]*File, error) {
	var files []*File
	allowance := budgetFor(data)
	for start := 0; ; {
		f := &File{data: data}
		end, err := f.readHeader(start)
		if err == nil {
			err = f.readClassNames(&allowance)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, f)
		if f.Version < firstContainerVersion || end >= len(f.data) {
			return files, nil
		}
		start = end
	}
}

// readHeader returns where this logical file ends.
func (f *File) readHeader(start int) (end int, err error) {
	header := f.data[start:]
	if !HasMagic(header) {
		return 0, errors.New("not a dex file: it does not start with the dex magic")
	}
	if len(header) < headerSize {
		return 0, fmt.Errorf("truncated dex file: %d bytes cannot hold the header", len(header))
	}
	version, err := strconv.ParseUint(string(header[4:7]), 10, 16)
	if err != nil || header[7] != 0 {
		return 0, fmt.Errorf("damaged dex file: the version is %q", header[4:8])
	}
	f.Version = int(version)
	size, minimum := uint64(u32(header, 0x20)), uint64(headerSize)
	if f.Version >= firstContainerVersion {
		minimum = containerHeaderSize
	}
	switch {
	case u32(header, 0x28) != endianTag:
		return 0, fmt.Errorf("damaged dex file: the endian tag is %#x", u32(header, 0x28))
	case size < minimum:
		return 0, fmt.Errorf("damaged dex file: the header claims a size of %d bytes", size)
	case size > uint64(len(header)):
		return 0, fmt.Errorf("truncated dex file: it has %d bytes of %d", len(header), size)
	}
	if sum := adler32.Checksum(header[12:size]); sum != u32(header, 8) {
		return 0, fmt.Errorf("damaged dex file: the checksum is %08x, but the header says %08x", sum, u32(header, 8))
	}
	if f.Version >= firstContainerVersion {
		if uint64(u32(header, 0x70)) != uint64(len(f.data)) || uint64(u32(header, 0x74)) != uint64(start) {
			return 0, fmt.Errorf("damaged dex container: the header at %#x claims to be at %#x of %d bytes, but there are %d",
				start, u32(header, 0x74), u32(header, 0x70), len(f.data))
		}
	}
	return start + int(size), f.readTables(header)
}

func (f *File) readTables(header []byte) error {
	at := func(name string, position int, itemSize uint32) table {
		return table{name, u32(header, position+4), u32(header, position), itemSize}
	}
	f.strings, f.types, f.protos = at("string", 0x38, 4), at("type", 0x40, 4), at("prototype", 0x48, 12)
	f.fields, f.methods, f.classDefs = at("field", 0x50, 8), at("method", 0x58, 8), at("class", 0x60, classDefSize)
	f.callSites, f.handles = table{name: "call site", itemSize: 4}, table{name: "method handle", itemSize: 8}

	const mostSections = 64 // each of about twenty kinds appears once
	var fault error
	sections := cursor{f.data, uint64(u32(header, 0x34)), &fault}
	for range min(sections.u32(), mostSections) {
		kind, count, offset := sections.u32()&0xFFFF, sections.u32(), sections.u32()
		switch kind {
		case callSiteSection:
			f.callSites.offset, f.callSites.count = offset, count
		case methodHandleSection:
			f.handles.offset, f.handles.count = offset, count
		}
	}
	for _, t := range []table{f.strings, f.types, f.protos, f.fields, f.methods, f.classDefs, f.callSites, f.handles} {
		if t.count > 0 && uint64(t.offset)+uint64(t.count)*uint64(t.itemSize) > uint64(len(f.data)) {
			return fmt.Errorf("damaged dex file: the %s table, %d items at %#x, ends past the file", t.name, t.count, t.offset)
		}
	}
	return fault
}

func (f *File) readClassNames(allowance *int) error {
	r := reader{File: f, budget: *allowance}
	f.Classes = make([]symbol.Name, f.classDefs.count)
	positions := make(map[uint32]uint32, len(f.Classes))
	for i := range f.classDefs.count {
		index := u32(r.item(f.classDefs, i), 0)
		descriptor := r.typeText(index)
		if len(descriptor) < 3 || descriptor[0] != 'L' || descriptor[len(descriptor)-1] != ';' {
			r.failf("class %d is named %.80q", i, descriptor)
		}
		if r.err != nil {
			return r.err
		}
		f.Classes[i] = typeName(descriptor)
		if _, twice := positions[index]; twice && f.Rejected == "" {
			f.Rejected = "it defines " + f.Classes[i].Binary() + " twice"
		}
		positions[index] = i
	}
	if f.Version < firstOrderedVersion && FirstLevel(f.Version) == 0 {
		f.Rejected = fmt.Sprintf("no Android level opens dex version %03d", f.Version)
	}
	if f.Rejected == "" && f.Version >= firstOrderedVersion {
		f.Rejected = r.misorderedClass(positions)
	}
	*allowance = r.budget
	return r.err
}

// misorderedClass describes the first class that does not follow its supertypes.
func (r *reader) misorderedClass(positions map[uint32]uint32) string {
	for i := range r.classDefs.count {
		def := r.item(r.classDefs, i)
		for _, index := range append(r.typeList(u32(def, 12)), u32(def, 8)) {
			if at, here := positions[index]; here && at >= i {
				return "it lists " + r.Classes[i].Binary() + " before its supertype " + r.Classes[at].Binary()
			}
		}
	}
	return ""
}

// IsShrunk reports whether R8 wrote the file. It leaves a marker among the last strings.
func (f *File) IsShrunk() bool {
	r := reader{File: f, budget: budgetFor(f.data)}
	for i := f.strings.count; i > 0 && r.err == nil; i-- {
		if text := r.text(i - 1); bytes.HasPrefix(text, []byte("~~R8{")) || bytes.Compare(text, []byte("~~")) < 0 {
			return bytes.HasPrefix(text, []byte("~~R8{"))
		}
	}
	return false
}
