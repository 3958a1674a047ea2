package archive

import (
	"encoding/binary"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/cache"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/model"
)

// batch is a run of a source's classes. It has one parser and one entry in the cache.
type batch struct {
	*content
	start, size int
}

// batchState is what loading a batch leaves.
type batchState struct {
	once    sync.Once
	outline atomic.Pointer[outline.Batch]
	// cached is set where the classes are decoded on demand.
	cached atomic.Pointer[cache.Entry]
}

func (b batch) load() {
	r := newReader(bulkReadAhead)
	defer r.close()
	store, state := b.archive.opener.cache(), &b.parsed().batches[b.start/outline.BatchSize]
	key, cacheable := b.key(store, r)
	if cacheable && b.adopt(store, key, state) {
		return
	}
	parser := classfile.NewParser()
	classes, errs := make([]*model.Class, b.size), make([]error, b.size)
	for i := range classes {
		if classes[i], errs[i] = b.parse(r, parser, b.start+i); b.archive.opener.ctx.Err() != nil {
			return
		}
	}
	parser.Close()
	for i, err := range errs {
		_, _ = b.publish(b.start+i, classes[i], err)
		_, isOfClass := errors.AsType[*model.BadClassError](err)
		cacheable = cacheable && (err == nil || isOfClass)
	}
	outlined := outline.New(b.source.Classes[b.start:][:b.size], func(i int) *model.Class { return classes[i] })
	if b.unchanged() && cacheable {
		store.Put(key, classes, outlined)
	}
	state.outline.Store(outlined)
}

// adopt reports whether the cache has the batch.
func (b batch) adopt(store *cache.Cache, key cache.Key, state *batchState) bool {
	entry, outlined := store.Get(key)
	if entry == nil || entry.Size() != b.size {
		return false
	}
	state.cached.Store(entry)
	state.outline.Store(outlined)
	b.unchanged()
	return true
}

// Outline implements outline.Keeper. A faulty manifest makes classes fail that the bytes alone do not.
func (c *content) Outline(batch int) *outline.Batch {
	if c.manifestFault() != nil {
		return nil
	}
	return c.parsed().batches[batch].outline.Load()
}

// unchanged reports whether the file is still the one that was opened, and marks the scan incomplete if not.
func (c *content) unchanged() bool {
	a := c.archive
	if a.file == nil || a.file.checkUnchanged() == nil {
		return true
	}
	a.opener.problem(a.Name, errChanged)
	return false
}

// key hashes all that the parser's output depends on. Loose class files are not
// cached: they change with every build, and opening them is most of their cost.
func (b batch) key(store *cache.Cache, r *reader) (cache.Key, bool) {
	if store == nil || b.archive.root != "" || b.archive.IsMerged() {
		return cache.Key{}, false
	}
	h := store.NewHash()
	var header []byte
	for i := b.start; i < b.start+b.size; i++ {
		e := b.entry(i)
		if e.Encrypted || b.archive.checkReadable(e) != nil {
			return cache.Key{}, false
		}
		packed, err := r.packed(b.archive, e)
		if err != nil {
			return cache.Key{}, false
		}
		name := b.source.Classes[i].String()
		header = header[:0]
		for _, number := range [...]int64{int64(len(name)), e.Packed, e.Size, int64(e.Method)} {
			header = binary.AppendVarint(header, number)
		}
		header = append(header, name...)
		_, _ = h.Write(header)
		_, _ = h.Write(packed)
	}
	return h.Key(), true
}
