package archive

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/classfile"
	"github.com/cldoctor/cldoctor/model"
)

// batchSize splits a large jar, so that it does not keep one processor busy alone.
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
	return o.ctx.Err()
}

func (c *content) tasks() []task {
	if c.parsed.Swap(true) {
		return nil
	}
	var tasks []task
	for start := 0; start < len(c.entries); start += batchSize {
		end := min(start+batchSize, len(c.entries))
		tasks = append(tasks, task{end - start, func() { c.parseBatch(start, end) }})
	}
	return tasks
}

func (c *content) parseBatch(start, end int) {
	r := newReader(bulkReadAhead)
	defer r.close()
	parser := classfile.NewParser()
	classes, errs := make([]*model.Class, end-start), make([]error, end-start)
	for i := range classes {
		if classes[i], errs[i] = c.parse(r, parser, start+i); c.archive.opener.ctx.Err() != nil {
			return
		}
	}
	for i := range classes {
		_, _ = c.publish(start+i, classes[i], errs[i])
	}
}

// versionSamples is how many classes of an archive NewestClassVersion reads.
const versionSamples = 8

// NewestClassVersion returns the highest major version among the archives'
// classes, and the name of the first archive that has it; zero if there is no
// class. It leaves out module-info and multi-release variants, and reads an
// even sample of each archive.
func (o *Opener) NewestClassVersion(archives []*Archive) (major int, where string) {
	majors := iter.Mapper[*Archive, int]{MaxGoroutines: o.options.Jobs}.Map(archives, func(a **Archive) int { return (*a).classVersion() })
	for i, m := range majors {
		if m > major {
			major, where = m, archives[i].Name
		}
	}
	return major, where
}

func (a *Archive) classVersion() (major int) {
	var classes []int32
	for i := range a.entries {
		if name := a.entries[i].Name; isClassFile(name) && !isMetaClass(name) {
			classes = append(classes, int32(i))
		}
	}
	r := newReader(0)
	defer r.close()
	for i := 0; i < len(classes); i += 1 + len(classes)/versionSamples {
		if data, _ := r.read(a, &a.entries[classes[i]]); len(data) >= 8 && string(data[:4]) == "\xca\xfe\xba\xbe" {
			major = max(major, int(binary.BigEndian.Uint16(data[6:])))
		}
	}
	return major
}
