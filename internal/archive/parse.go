package archive

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/cache"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/model"
)

// batchSize splits a large jar, so that it does not keep one processor busy
// alone. A batch has one parser and one entry in the cache.
const batchSize = 4096

// task is a share of the work of Parse.
type task struct {
	classes int
	run     func()
}

// bulkContent is a model.Content that can parse its classes faster together than one by one.
type bulkContent interface {
	// tasks returns the work that is left to do, and only to its first caller.
	tasks() []task
}

// Parse reads every class of the sources in parallel, so that later calls of
// Content.Class cost nothing. It passes over sources from elsewhere. What it
// cannot read goes to Problems; its error is the context's.
func (o *Opener) Parse(sources []*model.Source) error {
	var tasks []task
	for _, s := range sources {
		if c, ok := s.Content.(bulkContent); ok {
			tasks = append(tasks, c.tasks()...)
		}
	}
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(b.classes, a.classes) })
	var mu sync.Mutex
	done, total := 0, 0
	for _, t := range tasks {
		total += t.classes
	}
	iter.Iterator[task]{MaxGoroutines: o.options.Jobs}.ForEach(tasks, func(t *task) {
		if o.ctx.Err() != nil {
			return
		}
		t.run()
		mu.Lock()
		defer mu.Unlock()
		if done += t.classes; o.options.Progress != nil {
			o.options.Progress(done, total)
		}
	})
	if cache := o.cache(); cache != nil {
		cache.Trim()
	}
	return o.ctx.Err()
}

// tasks has the first copy of an archive parse for all.
func (c *content) tasks() []task {
	if !c.archive.used.Swap(true) {
		c.archive.original.waiting.Add(-1)
	}
	p := c.parsed()
	if _, known := p.followed.LoadOrStore(c, nil); known {
		return nil
	}
	var tasks []task
	for start := 0; start < len(c.entries); start += batchSize {
		b := batch{c, start, min(batchSize, len(c.entries)-start)}
		tasks = append(tasks, task{b.size, func() { p.batches[start/batchSize].Do(b.load) }})
	}
	if !p.claimed.Swap(true) {
		return tasks
	}
	// Having no classes, this comes last and seldom waits.
	return []task{{run: func() {
		for _, t := range tasks {
			t.run()
		}
		for index := range p.failed.Range {
			_, _ = c.Class(index.(int)) // each copy is reported under its own name
		}
		c.unchanged()
	}}}
}

// batch is a run of a source's classes.
type batch struct {
	*content
	start, size int
}

func (b batch) load() {
	r := newReader(bulkReadAhead)
	defer r.close()
	store := b.archive.opener.cache()
	key, cacheable := b.key(store, r)
	if cacheable && b.adopt(store.Get(key)) {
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
	for i := range classes {
		_, _ = b.publish(b.start+i, classes[i], errs[i])
	}
	if b.unchanged() && cacheable {
		store.Put(key, classes)
	}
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

// adopt publishes classes from the cache, if there are any.
func (b batch) adopt(classes []*model.Class) bool {
	if len(classes) != b.size {
		return false
	}
	for i, class := range classes {
		if class == nil || class.Name != b.source.Classes[b.start+i] {
			_, _ = b.Class(b.start + i) // failures are not stored, so meet it again
		} else {
			_, _ = b.publish(b.start+i, class, nil)
		}
	}
	b.unchanged()
	return true
}
