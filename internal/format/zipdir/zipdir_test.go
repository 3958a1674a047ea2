package zipdir

import (
	"archive/zip"
	"bytes"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func read(data []byte) ([]Entry, error) {
	d, err := Locate(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return d.Entries(bytes.NewReader(data), func(int) error { return nil })
}

var sample = classgen.Jar(classgen.Manifest(), classgen.New("p.A"), classgen.Nested("lib/b.jar", classgen.New("p.B")))

// withZip64End puts the zip64 records, which claim count entries, in front of the sample's end record.
func withZip64End(count uint64) []byte {
	position := len(sample) - endSize
	end := sample[position:]
	data := append(bytes.Clone(sample[:position]), end64Magic...)
	data = append(le.AppendUint64(data, end64Size-12), make([]byte, 12)...)
	for _, value := range []uint64{count, count, uint64(le.Uint32(end[12:])), uint64(le.Uint32(end[16:]))} {
		data = le.AppendUint64(data, value)
	}
	data = le.AppendUint32(le.AppendUint64(append(data, locatorMagic+"\x00\x00\x00\x00"...), uint64(position)), 1)
	return append(data, end...)
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	want, err := zip.NewReader(bytes.NewReader(sample), int64(len(sample)))
	if err != nil {
		t.Fatal(err)
	}
	entries, err := read(sample)
	if err != nil || len(entries) != len(want.File) {
		t.Fatalf("got %+v, %v", entries, err)
	}
	for i, file := range want.File {
		e := entries[i]
		offset, _ := e.DataOffset(sample[e.Offset:])
		if wantOffset, _ := file.DataOffset(); e.Name != file.Name || offset != wantOffset || uint64(e.Size) != file.UncompressedSize64 {
			t.Errorf("got %+v, want %+v", e, file.FileHeader)
		}
	}
}

func TestTheClaimedCountAllocatesNothing(t *testing.T) {
	if entries, err := read(withZip64End(1 << 50)); err != nil || cap(entries) != 3 {
		t.Errorf("got room for %d entries, %v", cap(entries), err)
	}
}

func FuzzEntries(f *testing.F) {
	f.Add(sample)
	f.Add(withZip64End(3))
	f.Add(append(append([]byte("#!/bin/sh\n"), sample...), "junk"...))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := read(data)
		if cap(entries)*centralSize > len(data) {
			t.Fatalf("room for %d entries from %d bytes", cap(entries), len(data))
		}
		for _, e := range entries {
			if e.Offset < 0 || e.Packed < 0 || e.Size < 0 || e.Offset+e.Packed+e.Size < 0 {
				t.Fatalf("a size overflows: %+v", e)
			}
		}
	})
}
