package archive

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/cldoctor/cldoctor/internal/format/inflate"
	"github.com/cldoctor/cldoctor/internal/format/zipdir"
	"github.com/cldoctor/cldoctor/internal/memory"
)

const (
	// maxDeflateRatio is the most that deflate can expand its input.
	maxDeflateRatio = 1032
	// bulkReadAhead serves some hundred classes with one system call, and fits the processor's cache.
	bulkReadAhead = 128 << 10
	// firstBytesReadAhead covers a local header and the start of its data.
	firstBytesReadAhead = 1 << 10
	// keptBufferSize keeps one huge entry from pinning its buffer.
	keptBufferSize = 4 << 20
)

// damage is a fault in an entry itself, which the runtime would meet too, as
// opposed to a failure to get at it.
type damage struct{ error }

func (d damage) Unwrap() error { return d.error }

// reader reads entries through reused buffers. It is for one goroutine.
type reader struct {
	decoder   inflate.Decoder
	readAhead int64
	archive   *Archive // whose bytes the window holds
	window    []byte
	start     int64
	inflated  []byte
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func newReader(readAhead int64) *reader {
	r := readers.Get().(*reader)
	r.readAhead = readAhead
	return r
}

func (r *reader) close() {
	if r.archive = nil; cap(r.window)+cap(r.inflated) <= keptBufferSize {
		readers.Put(r)
	}
}

// read returns an entry's contents in memory of their own.
func (a *Archive) read(e *zipdir.Entry) ([]byte, error) {
	r := newReader(0)
	defer r.close()
	return r.readInto(nil, a, e)
}

// read returns an entry's contents, which are valid until the next call.
func (r *reader) read(a *Archive, e *zipdir.Entry) ([]byte, error) {
	data, err := r.readInto(r.inflated, a, e)
	if err == nil {
		r.inflated = data
	}
	return data, err
}

func (r *reader) readInto(buffer []byte, a *Archive, e *zipdir.Entry) ([]byte, error) {
	if from, merged := a.origins[e.Name]; merged {
		return r.readInto(buffer, from.Archive, from.entry)
	}
	if err := a.checkReadable(e); err != nil {
		return nil, err
	}
	offset, size := int64(0), e.Size
	if a.root == "" {
		var err error
		if offset, err = r.dataOffset(a, e); err != nil {
			return nil, err
		} else if err := checkMethod(e); err != nil {
			return nil, err
		} else if e.Method == zipdir.Stored {
			size = e.Packed
		}
	}
	if err := memory.Take(a.opener.ctx, size+e.Packed, func() string { return a.NameOf(e.Name) }, func() { buffer = resize(buffer, size) }); err != nil {
		return nil, err
	}
	if a.root != "" {
		if err := readFile(buffer, filepath.Join(a.root, filepath.FromSlash(e.Name))); err != nil {
			return nil, err
		}
		return buffer, nil
	}
	packed, err := r.at(a, offset, e.Packed)
	if err != nil {
		return nil, err
	} else if e.Method == zipdir.Stored {
		return append(buffer[:0], packed...), nil
	}
	if err := r.decoder.Inflate(buffer, packed); err != nil {
		return nil, damage{fmt.Errorf("its compressed data is damaged: %w", err)}
	}
	return buffer, nil
}

// checkMethod refuses an entry that its record shows to be unreadable.
func checkMethod(e *zipdir.Entry) error {
	switch {
	case e.Encrypted:
		return damage{errors.New("it is encrypted")}
	case e.Method == zipdir.Stored:
	case e.Method != zipdir.Deflated:
		return damage{fmt.Errorf("it is compressed with method %d, not with deflate", e.Method)}
	case e.Size > maxDeflateRatio*e.Packed:
		return damage{fmt.Errorf("%d bytes cannot inflate to the %d that it claims", e.Packed, e.Size)}
	}
	return nil
}

func (a *Archive) checkReadable(e *zipdir.Entry) error {
	if err := a.opener.ctx.Err(); err != nil {
		return err
	}
	if err := a.opener.options.Limits.checkEntrySize(e.Name, max(e.Size, e.Packed)); err != nil {
		return err
	}
	return a.charge(e)
}

// firstBytes returns at least the first eight bytes of an entry, or fewer if it cannot.
func (r *reader) firstBytes(a *Archive, e *zipdir.Entry) []byte {
	if a.root == "" && !a.IsMerged() && e.Method == zipdir.Deflated && a.checkReadable(e) == nil {
		start, head := *e, make([]byte, 8)
		start.Packed = min(e.Packed, firstBytesReadAhead/2)
		if packed, err := r.packed(a, &start); err == nil && errors.Is(r.decoder.Inflate(head, packed), inflate.ErrTooLong) {
			return head
		}
	}
	data, _ := r.read(a, e) // Parse will meet the error again
	return data
}

// readFile fills the buffer with a file of just that size.
func readFile(buffer []byte, path string) error {
	handle, info, err := openRegular(path)
	if err != nil {
		return err
	}
	defer func() { _ = handle.Close() }()
	if info.Size() != int64(len(buffer)) {
		return errChanged
	}
	_, err = io.ReadFull(handle, buffer)
	return err
}

// packed returns an entry's bytes as the zip holds them, valid until the next call.
func (r *reader) packed(a *Archive, e *zipdir.Entry) ([]byte, error) {
	offset, err := r.dataOffset(a, e)
	if err != nil {
		return nil, err
	}
	return r.at(a, offset, e.Packed)
}

func (a *Archive) dataOffset(e *zipdir.Entry) (int64, error) {
	r := newReader(0)
	defer r.close()
	return r.dataOffset(a, e)
}

func (r *reader) dataOffset(a *Archive, e *zipdir.Entry) (int64, error) {
	if a.headless {
		return e.Offset, a.checkRange(e.Offset, e.Packed)
	}
	header, err := r.at(a, e.Offset, zipdir.LocalHeaderSize)
	if err != nil {
		return 0, err
	}
	offset, err := e.DataOffset(header)
	if err != nil {
		return 0, damage{err}
	}
	return offset, a.checkRange(offset, e.Packed)
}

func (a *Archive) checkRange(offset, size int64) error {
	if offset+size > a.size {
		return damage{fmt.Errorf("%d bytes at offset %d lie past the end of the archive", size, offset)}
	}
	return nil
}

func (r *reader) at(a *Archive, offset, size int64) ([]byte, error) {
	if r.archive != a || offset < r.start || offset+size > r.start+int64(len(r.window)) {
		if err := a.checkRange(offset, size); err != nil {
			return nil, err
		}
		r.archive, r.start = nil, offset
		r.window = resize(r.window, min(max(size, r.readAhead), a.size-offset))
		if n, err := a.data.ReadAt(r.window, offset); n < len(r.window) {
			return nil, err
		}
		r.archive = a
	}
	return r.window[offset-r.start:][:size], nil
}

// resize returns a buffer of the given size, with no regard for its contents.
func resize(buffer []byte, size int64) []byte {
	if size > int64(cap(buffer)) {
		return make([]byte, size, max(size, min(2*int64(cap(buffer)), keptBufferSize/4)))
	}
	return buffer[:size]
}
