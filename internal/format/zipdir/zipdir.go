// Package zipdir reads the central directory of a zip file as the JDK does.
//
// The standard library's reader differs where it matters to class loading: it
// checks CRCs and entry counts, and accepts archives that the JVM passes over.
// This one reads whatever is intact, and records why a JVM would not.
package zipdir

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// The compression methods that runtimes support.
const (
	Stored   = 0
	Deflated = 8
)

// LocalHeaderSize is the length of a local header without its name and extra field.
const LocalHeaderSize = 30

const (
	localMagic     = "PK\x03\x04"
	centralMagic   = "PK\x01\x02"
	endMagic       = "PK\x05\x06"
	end64Magic     = "PK\x06\x06"
	locatorMagic   = "PK\x06\x07"
	centralSize    = 46
	endSize        = 22
	end64Size      = 56
	locatorSize    = 20
	zip64ExtraID   = 1
	zip64Marker    = math.MaxUint32
	encryptedFlag  = 1
	usualTailBytes = 1 << 10
	always         = 0 // as a release
)

var le = binary.LittleEndian

// ErrNoEnd means that the data has no end record: it is cut short, or is not a zip.
var ErrNoEnd = errors.New("no end of central directory record")

// Entry is one record of the central directory.
type Entry struct {
	Name      string
	Offset    int64 // of the local header, from the start of the file
	Packed    int64
	Size      int64
	Method    uint16
	Encrypted bool
}

// Directory is a zip's table of contents.
type Directory struct {
	// TrailingJunk says that bytes follow the end record, which only java -jar minds.
	TrailingJunk bool

	start, size int64 // of the central directory
	prefix      int64 // bytes in front that the offsets do not count
	zip64       bool

	rejection     string
	rejectedSince int
}

// Rejection says why a JVM of the given release passes over the archive; empty if it does not.
func (d *Directory) Rejection(release int) string {
	if release < d.rejectedSince {
		return ""
	}
	return d.rejection
}

// reject keeps the reason that holds for the most releases.
func (d *Directory) reject(since int, format string, args ...any) {
	if d.rejection == "" || since < d.rejectedSince {
		d.rejection, d.rejectedSince = fmt.Sprintf(format, args...), since
	}
}

// Locate finds the central directory in data of the given size.
func Locate(r io.ReaderAt, size int64) (*Directory, error) {
	d, err := locateIn(r, size, usualTailBytes)
	if errors.Is(err, ErrNoEnd) && size > usualTailBytes {
		return locateIn(r, size, endSize+math.MaxUint16)
	}
	return d, err
}

func locateIn(r io.ReaderAt, size, tailSize int64) (*Directory, error) {
	tail := make([]byte, min(size, tailSize))
	tailStart := size - int64(len(tail))
	if _, err := r.ReadAt(tail, tailStart); err != nil && len(tail) > 0 {
		return nil, err
	}
	for i := len(tail) - endSize; i >= 0; i-- {
		if i = bytes.LastIndex(tail[:i+len(endMagic)], []byte(endMagic)); i < 0 {
			break
		}
		position := tailStart + int64(i)
		d := readEnd(r, tail[i:], position)
		end := position + endSize + int64(le.Uint16(tail[i+20:]))
		sane := d.start >= 0 && d.size >= 0 && d.prefix >= 0
		switch {
		case end == size && sane:
			return d, nil
		case end == size:
			return nil, fmt.Errorf("the end record at offset %d places the central directory outside the file", position)
		case !sane || !hasMagic(r, d.start, centralMagic) || !hasMagic(r, d.prefix, localMagic) && !d.firstEntryFits(r):
			continue
		case end > size:
			d.reject(always, "its comment runs past the end of the file")
		case d.zip64:
			d.reject(always, "it is a zip64 archive with other bytes after it")
		default:
			d.TrailingJunk = true
		}
		return d, nil
	}
	return nil, ErrNoEnd
}

func readEnd(r io.ReaderAt, end []byte, position int64) *Directory {
	d := &Directory{size: int64(le.Uint32(end[12:]))}
	offset, count := int64(le.Uint32(end[16:])), uint64(le.Uint16(end[10:]))
	if locator := record(r, position-locatorSize, locatorSize, locatorMagic); locator != nil {
		at := int64(le.Uint64(locator[8:]))
		end64 := record(r, at, end64Size, end64Magic)
		if end64 == nil {
			at = position - locatorSize - end64Size
			if end64 = record(r, at, end64Size, end64Magic); end64 != nil {
				d.reject(always, "it is a zip64 archive whose offsets do not count the bytes in front of it")
			}
		}
		if end64 != nil {
			position, d.size, offset = at, int64(le.Uint64(end64[40:])), int64(le.Uint64(end64[48:]))
			d.zip64, count = true, le.Uint64(end64[32:])
		}
	}
	if count > uint64(d.size/centralSize) {
		d.reject(25, "it claims %d entries, more than its central directory can hold", count)
	}
	d.start = position - d.size
	d.prefix = d.start - offset
	if offset < 0 {
		d.prefix = -1
	}
	return d
}

// record returns the bytes at offset if they start with magic.
func record(r io.ReaderAt, offset int64, size int, magic string) []byte {
	if offset < 0 {
		return nil
	}
	data := make([]byte, size)
	if n, _ := r.ReadAt(data, offset); n < size || string(data[:len(magic)]) != magic {
		return nil
	}
	return data
}

func hasMagic(r io.ReaderAt, offset int64, magic string) bool {
	return record(r, offset, len(magic), magic) != nil
}

// firstEntryFits reports whether the first record points to a local header.
func (d *Directory) firstEntryFits(r io.ReaderAt) bool {
	first := record(r, d.start, centralSize, centralMagic)
	if first == nil || !hasMagic(r, d.prefix+int64(le.Uint32(first[42:])), localMagic) {
		return false
	}
	d.reject(always, "it has other bytes both in front of it and after it")
	return true
}

// Size is the length of the central directory, which lies within the file.
func (d *Directory) Size() int64 { return d.size }

// Entries reads the records in their order. Like the JDK it ignores the count
// in the end record. accept sees that count as it really is, before the entries
// are allocated, and can refuse it.
func (d *Directory) Entries(r io.ReaderAt, accept func(count int) error) ([]Entry, error) {
	buffer := buffers.Get().(*[]byte)
	*buffer = slices.Grow((*buffer)[:0], int(d.size))
	defer buffers.Put(buffer)
	data := (*buffer)[:d.size]
	if _, err := r.ReadAt(data, d.start); err != nil && len(data) > 0 {
		return nil, err
	}
	count, nameBytes := 0, 0
	for rest := data; len(rest) > 0; rest = rest[recordSize(rest):] {
		if len(rest) < centralSize || string(rest[:4]) != centralMagic || recordSize(rest) > len(rest) {
			return nil, fmt.Errorf("damaged central directory record at offset %d", d.start+int64(len(data)-len(rest)))
		}
		count++
		nameBytes += int(le.Uint16(rest[28:]))
	}
	if err := accept(count); err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, count)
	var names strings.Builder // one allocation for all names
	names.Grow(nameBytes)
	for rest := data; len(rest) > 0; rest = rest[recordSize(rest):] {
		nameEnd, start := centralSize+int(le.Uint16(rest[28:])), names.Len()
		names.Write(rest[centralSize:nameEnd])
		entries = append(entries, d.entry(rest, names.String()[start:], rest[nameEnd:][:le.Uint16(rest[30:])]))
	}
	return entries, nil
}

// buffers hold the records while they are read. Fresh memory would cost more than reading them.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func recordSize(header []byte) int {
	return centralSize + int(le.Uint16(header[28:])) + int(le.Uint16(header[30:])) + int(le.Uint16(header[32:]))
}

func (d *Directory) entry(header []byte, name string, extra []byte) Entry {
	e := Entry{
		Name:      name,
		Encrypted: le.Uint16(header[8:])&encryptedFlag != 0,
		Method:    le.Uint16(header[10:]),
		Packed:    int64(le.Uint32(header[20:])),
		Size:      int64(le.Uint32(header[24:])),
		Offset:    int64(le.Uint32(header[42:])),
	}
	extraFits := e.readExtra(extra)
	e.Offset += d.prefix
	switch {
	case d.Rejection(always) != "":
	case e.Encrypted:
		d.reject(always, "its entry %q is encrypted", name)
	case e.Method != Stored && e.Method != Deflated:
		d.reject(always, "its entry %q is compressed with method %d, not with deflate", name, e.Method)
	case !utf8.ValidString(name):
		d.reject(11, "the name of its entry %q is not UTF-8", name)
	case !extraFits:
		d.reject(11, "the extra field of its entry %q overruns its length", name)
	}
	return e
}

// readExtra takes the zip64 values from an extra field, and reports whether its blocks fit.
func (e *Entry) readExtra(extra []byte) bool {
	for len(extra) >= 4 {
		id, size := le.Uint16(extra), int(le.Uint16(extra[2:]))
		if extra = extra[4:]; size > len(extra) {
			return false
		}
		if block := extra[:size]; id == zip64ExtraID {
			for _, field := range [...]*int64{&e.Size, &e.Packed, &e.Offset} {
				if *field == zip64Marker && len(block) >= 8 {
					// Capped so that sums of offsets and sizes cannot overflow.
					*field, block = int64(min(le.Uint64(block), 1<<60)), block[8:]
				}
			}
		}
		extra = extra[size:]
	}
	return true
}

// DataOffset returns where an entry's data starts, given its local header.
func (e *Entry) DataOffset(header []byte) (int64, error) {
	if len(header) < LocalHeaderSize || string(header[:4]) != localMagic {
		return 0, fmt.Errorf("no local header at offset %d", e.Offset)
	}
	return e.Offset + LocalHeaderSize + int64(le.Uint16(header[26:])) + int64(le.Uint16(header[28:])), nil
}
