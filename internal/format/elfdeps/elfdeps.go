// Package elfdeps reads what a shared library needs, and the JNI functions that it offers.
//
// Like Android's linker it goes by the program headers, which packers leave alone.
// debug/elf goes by the sections, and is not made for untrusted input.
package elfdeps

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
)

const (
	// longestName is the limit of a file system, and mostNeeded far above any real library.
	longestName, mostNeeded = 255, 1024
	longestSymbol           = 4096
)

// Library is the dynamic section of a shared library.
type Library struct {
	// Soname is the name under which it satisfies others once it is loaded; it may be empty.
	Soname string
	Needed []string
	// Functions are the symbols that start with Java_.
	Functions []string
	// HasOnLoad says that it has JNI_OnLoad, where it may bind methods under any name.
	HasOnLoad bool
}

// segment is the part of a program header that locates it, in the file and in memory.
type segment struct{ offset, address, size uint64 }

type file struct {
	data []byte
	// word is the size of an address.
	word uint64
}

// Read parses a little-endian library, which is what every ABI of Android uses.
func Read(data []byte) (*Library, error) {
	if len(data) < binary.Size(elf.Header64{}) || !bytes.HasPrefix(data, []byte(elf.ELFMAG)) || elf.Data(data[elf.EI_DATA]) != elf.ELFDATA2LSB {
		return nil, errors.New("it is no little-endian ELF file")
	}
	f := file{data, 4}
	if elf.Class(data[elf.EI_CLASS]) == elf.ELFCLASS64 {
		f.word = 8
	}
	loaded, dynamic, err := f.segments()
	if err != nil {
		return nil, err
	}
	tags := map[elf.DynTag][]uint64{}
	for rest := f.slice(dynamic.offset, dynamic.size); uint64(len(rest)) >= 2*f.word && f.wordAt(rest, 0) != 0; rest = rest[2*f.word:] {
		switch tag := elf.DynTag(f.wordAt(rest, 0)); tag {
		case elf.DT_NEEDED, elf.DT_SONAME, elf.DT_STRTAB, elf.DT_STRSZ:
			if tags[tag] = append(tags[tag], f.wordAt(rest, f.word)); len(tags[tag]) > mostNeeded {
				return nil, errors.New("its dynamic section has too many entries")
			}
		}
	}
	if tags[elf.DT_STRTAB] == nil || tags[elf.DT_STRSZ] == nil {
		return nil, errors.New("it has no dynamic string table")
	}
	for _, s := range loaded {
		if at := tags[elf.DT_STRTAB][0] - s.address; at < s.size {
			return describe(f.slice(s.offset+at, tags[elf.DT_STRSZ][0]), tags)
		}
	}
	return nil, errors.New("its dynamic string table lies in no segment")
}

// slice is empty if the range does not lie within the file.
func (f file) slice(offset, size uint64) []byte {
	if length := uint64(len(f.data)); offset > length || size > length-offset {
		return nil
	}
	return f.data[offset:][:size]
}

func (f file) wordAt(data []byte, at uint64) uint64 {
	if f.word == 4 {
		return uint64(binary.LittleEndian.Uint32(data[at:]))
	}
	return binary.LittleEndian.Uint64(data[at:])
}

// segments counts in words, in which the two classes of file differ only by the place of the flags.
func (f file) segments() (loaded []segment, dynamic segment, err error) {
	size := 8 + 6*f.word
	count := uint64(binary.LittleEndian.Uint16(f.data[32+3*f.word:]))
	headers := f.slice(f.wordAt(f.data, 24+f.word), count*size)
	if len(headers) == 0 {
		return nil, dynamic, errors.New("its program headers are cut off")
	}
	for ; len(headers) > 0; headers = headers[size:] {
		s := segment{f.wordAt(headers, f.word), f.wordAt(headers, 2*f.word), f.wordAt(headers, 4*f.word)}
		switch elf.ProgType(binary.LittleEndian.Uint32(headers)) {
		case elf.PT_LOAD:
			loaded = append(loaded, s)
		case elf.PT_DYNAMIC:
			dynamic = s
		}
	}
	return loaded, dynamic, nil
}

func describe(table []byte, tags map[elf.DynTag][]uint64) (*Library, error) {
	if len(table) == 0 {
		return nil, errors.New("its dynamic string table is cut off")
	}
	name := func(at uint64) string {
		rest := table[min(at, uint64(len(table))):]
		text, _, _ := bytes.Cut(rest[:min(len(rest), longestName)], []byte{0})
		return string(text)
	}
	l := new(Library)
	for _, at := range tags[elf.DT_SONAME] {
		l.Soname = name(at)
	}
	for _, at := range tags[elf.DT_NEEDED] {
		if name(at) == "" {
			return nil, errors.New("it needs a library that has no name")
		}
		l.Needed = append(l.Needed, name(at))
	}
	// A linker may store one name as the end of another.
	for symbol := range bytes.SplitSeq(table, []byte{0}) {
		l.HasOnLoad = l.HasOnLoad || bytes.HasSuffix(symbol, []byte("JNI_OnLoad"))
		if at := bytes.Index(symbol, []byte("Java_")); at >= 0 && len(symbol) <= longestSymbol {
			l.Functions = append(l.Functions, string(symbol[at:]))
		}
	}
	return l, nil
}
