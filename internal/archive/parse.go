package archive

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/model"
)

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
// Content.Class cost little. It passes over sources from elsewhere. What it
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
	o.cache().Trim()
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
	for start := 0; start < len(c.entries); start += outline.BatchSize {
		b := batch{c, start, min(outline.BatchSize, len(c.entries)-start)}
		tasks = append(tasks, task{b.size, func() { p.batches[start/outline.BatchSize].once.Do(b.load) }})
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
