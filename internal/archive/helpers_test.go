package archive_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

var le = binary.LittleEndian

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newOpener(t testing.TB, options archive.Options) *archive.Opener {
	o := archive.NewOpener(t.Context(), options)
	t.Cleanup(func() { check(t, o.Close()) })
	return o
}

func open(t testing.TB, o *archive.Opener, path string) *archive.Archive {
	t.Helper()
	a, err := o.Open(path)
	check(t, err)
	return a
}

// marked is a class whose only field tells it from other copies.
func marked(name, mark string) *classgen.Class {
	return classgen.New(name).Field(classgen.Public, mark, "I")
}

func at(entry string, class *classgen.Class) classgen.File {
	return classgen.File{Name: entry, Data: class.Bytes()}
}

func jar(name string, entries ...classgen.Entry) classgen.File {
	return classgen.File{Name: name, Data: classgen.Jar(entries...)}
}

// The signatures of a zip's records.
const (
	local   = "PK\x03\x04"
	central = "PK\x01\x02"
	end     = "PK\x05\x06"
)

// patched overwrites bytes at an offset from the last record with the signature.
func patched(file classgen.File, signature string, offset int, with ...byte) classgen.File {
	file.Data = bytes.Clone(file.Data)
	copy(file.Data[bytes.LastIndex(file.Data, []byte(signature))+offset:], with)
	return file
}

func joined(name string, parts ...[]byte) classgen.File {
	return classgen.File{Name: name, Data: bytes.Join(parts, nil)}
}

// rezip packs one class with the standard writer, which puts its sizes after its data.
func rezip(t testing.TB, class *classgen.Class, adjust func(*zip.Writer, *zip.FileHeader)) []byte {
	var out bytes.Buffer
	w, header := zip.NewWriter(&out), &zip.FileHeader{Name: class.File().Name, Method: zip.Deflate}
	adjust(w, header)
	entry, err := w.CreateHeader(header)
	check(t, err)
	_, err = entry.Write(class.Bytes())
	check(t, err)
	check(t, w.Close())
	return out.Bytes()
}

// asZip64 gives a zip the zip64 end records. They count so many bytes in front of it, as its own offsets must.
func asZip64(data []byte, front int) []byte {
	position := bytes.LastIndex(data, []byte(end))
	record := data[position:]
	count, size, offset := uint64(le.Uint16(record[10:])), uint64(le.Uint32(record[12:])), uint64(le.Uint32(record[16:]))
	out := append(bytes.Clone(data[:position]), "PK\x06\x06"...)
	out = append(le.AppendUint64(out, 44), 45, 0, 45, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	for _, value := range []uint64{count, count, size, offset} {
		out = le.AppendUint64(out, value)
	}
	out = le.AppendUint32(le.AppendUint64(append(out, "PK\x06\x07\x00\x00\x00\x00"...), uint64(position+front)), 1)
	return append(out, end+"\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x00\x00"...)
}
