package archive

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/zeebo/blake3"

	"github.com/cldoctor/cldoctor/internal/format/zipdir"
)

// original is what the copies of one zip share, wherever they lie.
type original struct {
	mu      sync.Mutex
	zip     *zipdir.Directory // nil until a copy has been read
	entries []zipdir.Entry
	isJmod  bool
	// count and total are what each copy uses up of its family's limits.
	count, total int64

	manifestOnce sync.Once
	manifest     *jarManifest
	listings     memo[listingKey, *listing]
	versions     memo[bool, int] // by whether it is a sample
	// waiting counts the copies whose classes have not been asked for yet.
	copies, waiting atomic.Int32
	// recalled says that its classes were released and then needed again.
	recalled atomic.Bool
}

// isWanted reports whether a later deployable is likely to need it.
func (o *original) isWanted() bool {
	return o.copies.Load() > 1 && o.waiting.Load() > 0 || o.recalled.Load()
}

// byContent gives equal bytes one value. It hashes only those whose size it has met before.
type byContent[T any] struct {
	firsts memo[int64, *firstOfSize[T]]
	values memo[[32]byte, *T]
}

type firstOfSize[T any] struct {
	value *T
	// enter puts it among the values.
	enter func()
}

// get returns the value of the bytes, which is fresh if they are new or cannot be read.
func (b *byContent[T]) get(a *Archive, offset, size int64, fresh *T) *T {
	lookUp := func() *T {
		digest, known := a.digest(offset, size)
		if !known {
			return fresh
		}
		return b.values.get(digest, func() *T { return fresh })
	}
	first := b.firsts.get(size, func() *firstOfSize[T] { return &firstOfSize[T]{fresh, sync.OnceFunc(func() { lookUp() })} })
	if first.value == fresh {
		return fresh
	}
	first.enter()
	return lookUp()
}

func (a *Archive) digest(offset, size int64) (digest [32]byte, known bool) {
	r := newReader(0)
	defer r.close()
	h := blake3.New()
	r.inflated = resize(r.inflated, bulkReadAhead)
	n, err := io.CopyBuffer(h, a.section(offset, size), r.inflated)
	return [32]byte(h.Sum(nil)), err == nil && n == size && (a.file == nil || a.file.checkUnchanged() == nil)
}

// section returns some of the archive's bytes as a stream that ends with the scan's context.
func (a *Archive) section(offset, size int64) io.Reader {
	return interruptible{a.opener, io.NewSectionReader(a.data, offset, size)}
}

type interruptible struct {
	opener *Opener
	io.Reader
}

func (r interruptible) Read(into []byte) (int, error) {
	if err := r.opener.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(into)
}
