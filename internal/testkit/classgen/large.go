package classgen

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"hash/crc32"
	"slices"
)

// Compressed returns the file deflated once and for all, for use in many jars.
func (f File) Compressed() File {
	return File{Name: f.Name, Data: deflate(f.Data), inflatedSize: uint64(len(f.Data)), checksum: crc32.ChecksumIEEE(f.Data)}
}

// Zeros is a compressed file of so many megabytes. It costs little to make, and has no checksum.
func Zeros(name string, megabytes int) File { return amidZeros(name, nil, megabytes, nil) }

// Padded is a compressed jar that has the entries and a stored file of so many megabytes.
func Padded(name string, megabytes int, entries ...Entry) File {
	var out gapWriter
	w, size := zip.NewWriter(&out), uint64(megabytes)<<20
	padding, err := w.CreateRaw(&zip.FileHeader{Name: "padding.bin", CompressedSize64: size, UncompressedSize64: size})
	must(err)
	must(w.Flush())
	head, zeros := out.Len(), make([]byte, 1<<20)
	out.skipping = true
	for range megabytes {
		_, err = padding.Write(zeros)
		must(err)
	}
	must(w.Flush())
	out.skipping = false
	writeEntries(w, entries)
	return amidZeros(name, out.Bytes()[:head], megabytes, out.Bytes()[head:])
}

type gapWriter struct {
	bytes.Buffer
	skipping bool
}

func (w *gapWriter) Write(data []byte) (int, error) {
	if w.skipping {
		return len(data), nil
	}
	return w.Buffer.Write(data)
}

// amidZeros joins deflate blocks that do not refer to one another.
func amidZeros(name string, head []byte, megabytes int, tail []byte) File {
	blocks := func(data []byte) []byte {
		var out bytes.Buffer
		w, err := flate.NewWriter(&out, flate.BestCompression)
		must(err)
		_, err = w.Write(data)
		must(err)
		must(w.Flush())
		return out.Bytes()
	}
	data := slices.Concat(blocks(head), bytes.Repeat(blocks(make([]byte, 1<<20)), megabytes), deflate(tail))
	return File{Name: name, Data: data, inflatedSize: uint64(len(head) + megabytes<<20 + len(tail))}
}
