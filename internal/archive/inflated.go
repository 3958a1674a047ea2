package archive

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/snappy"

	"github.com/cldoctor/cldoctor/internal/format/inflate"
	"github.com/cldoctor/cldoctor/internal/format/zipdir"
	"github.com/cldoctor/cldoctor/internal/memory"
)

// largestWhole is the size up to which an archive is inflated in one piece.
const largestWhole, pageSize = 32 << 20, 256 << 10

// inflated is an io.ReaderAt for a compressed archive, which is in memory while it is in use.
type inflated struct {
	opener  *Opener
	size    int64
	inflate func() (data io.ReaderAt, memory int64, err error)
	data    held[inflation]
	// original is set once the bytes have been read as a zip.
	original atomic.Pointer[original]
}

type inflation struct {
	io.ReaderAt
	err error
}

// ReadAt implements io.ReaderAt.
func (f *inflated) ReadAt(into []byte, offset int64) (int, error) {
	data := f.data.get(f.opener, f, f.isWanted, func() (*inflation, int64) {
		data, size, err := f.inflate()
		return &inflation{data, err}, size
	})
	if data.err != nil {
		return 0, data.err
	}
	return data.ReadAt(into, offset)
}

func (f *inflated) isWanted() bool {
	o := f.original.Load()
	return o != nil && o.isWanted()
}

// inflatedEntry returns the contents of a compressed entry, which those with the same bytes share.
func (a *Archive) inflatedEntry(e *zipdir.Entry, offset int64) *inflated {
	fresh := &inflated{opener: a.opener, size: e.Size, inflate: func() (io.ReaderAt, int64, error) {
		if max(e.Size, e.Packed) <= largestWhole {
			data, err := a.read(e)
			return bytes.NewReader(data), e.Size, err
		}
		stream := flate.NewReader(a.section(offset, e.Packed))
		data, size, err := a.readPages(stream, e.Size, a.NameOf(e.Name))
		if n, _ := stream.Read(make([]byte, 1)); err == nil && n > 0 {
			err = inflate.ErrTooLong
		}
		if err != nil {
			err = fmt.Errorf("its compressed data cannot be read: %w", err)
		}
		return data, size, err
	}}
	if shared := a.opener.inflations.get(a, offset, e.Packed, fresh); shared.size == e.Size {
		return shared
	}
	return fresh
}

// pages holds a large archive in pieces. Those that shrink much are kept compressed, so a
// few bytes that inflate to gigabytes take little memory.
type pages struct {
	pages []*page

	mu      sync.Mutex
	current *page // whose bytes decoded has
	decoded []byte
}

type page struct {
	data       []byte
	compressed bool
}

func (a *Archive) readPages(stream io.Reader, size int64, name string) (_ io.ReaderAt, kept int64, _ error) {
	const checkEvery = 8 << 20
	p, plain, previous, packed := &pages{}, make([]byte, pageSize), make([]byte, pageSize), make([]byte, snappy.MaxEncodedLen(pageSize))
	for checked := int64(0); size > 0; size -= pageSize {
		if kept > checked {
			if err := memory.Take(a.opener.ctx, 2*checkEvery, func() string { return name }, func() { checked += checkEvery }); err != nil {
				return nil, 0, err
			}
		}
		plain, previous = previous[:min(size, pageSize)], plain
		if _, err := io.ReadFull(interruptible{a.opener, stream}, plain); err != nil {
			return nil, 0, err
		}
		if last := len(p.pages) - 1; last >= 0 && bytes.Equal(plain, previous) {
			p.pages = append(p.pages, p.pages[last])
			continue
		}
		next := &page{data: plain}
		if small := snappy.Encode(packed, plain); len(small) < len(plain)/8 {
			next = &page{small, true}
		}
		next.data = bytes.Clone(next.data)
		p.pages, kept = append(p.pages, next), kept+int64(len(next.data))
	}
	return p, kept, nil
}

// ReadAt implements io.ReaderAt.
func (p *pages) ReadAt(into []byte, offset int64) (n int, err error) {
	for n < len(into) {
		at := offset + int64(n)
		if at < 0 || at/pageSize >= int64(len(p.pages)) {
			return n, io.EOF
		}
		copied := p.copyFrom(p.pages[at/pageSize], int(at%pageSize), into[n:])
		if n += copied; copied == 0 {
			return n, io.EOF
		}
	}
	return n, nil
}

func (p *pages) copyFrom(from *page, offset int, into []byte) int {
	data := from.data
	if from.compressed {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.current != from {
			p.current = from
			p.decoded, _ = snappy.Decode(p.decoded, data) // readPages encoded it
		}
		data = p.decoded
	}
	return copy(into, data[min(offset, len(data)):])
}
