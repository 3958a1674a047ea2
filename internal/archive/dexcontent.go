package archive

import (
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/format/dex"
	"github.com/cldoctor/cldoctor/model"
)

// dexBatchSize is how many classes are parsed together, and share their references.
const dexBatchSize = 4096

// dexContent is the model.Content of a dex file.
type dexContent struct {
	opener    *Opener
	source    *model.Source
	resources *content // nil where there are none
	// reopen reads the file again after it was released, and gives nil if it cannot.
	reopen func() *dex.File
	held   held[dexClasses]
}

// dexClasses is what Opener.Release gives up of a dex file.
type dexClasses struct {
	file    *dex.File // nil if it could not be read again
	batches []func() []parsedClass
	claimed atomic.Bool // Parse has taken it on
}

type parsedClass struct {
	class *model.Class
	err   error
}

func newDexContent(o *Opener, s *model.Source, f *dex.File, reopen func() *dex.File, resources *Archive) *dexContent {
	c := &dexContent{opener: o, source: s, reopen: reopen}
	if resources != nil {
		c.resources = &content{listing: new(listing), archive: resources, source: s}
	}
	c.hold(func() *dex.File { return f })
	return c
}

func (c *dexContent) hold(open func() *dex.File) *dexClasses {
	return c.held.get(c.opener, c, never, func() (*dexClasses, int64) {
		d := &dexClasses{file: open()}
		for start := 0; start < len(c.source.Classes); start += dexBatchSize {
			d.batches = append(d.batches, sync.OnceValue(func() []parsedClass { return c.parseBatch(d.file, start) }))
		}
		return d, 0
	})
}

func (c *dexContent) classes() *dexClasses {
	if d := c.held.value.Load(); d != nil {
		return d
	}
	return c.hold(c.reopen)
}

func (c *dexContent) batchLength(start int) int {
	return min(dexBatchSize, len(c.source.Classes)-start)
}

func (c *dexContent) parseBatch(file *dex.File, start int) []parsedClass {
	parse := func(int) (*model.Class, error) { return nil, errChanged }
	if file != nil {
		parser := file.NewParser()
		defer parser.Close()
		parse = parser.Parse
	}
	batch := make([]parsedClass, c.batchLength(start))
	for i := range batch {
		class, err := parse(start + i)
		if err != nil {
			c.opener.problem(c.source.Name, err)
		}
		batch[i] = parsedClass{class, named(c.source.Name, err)}
	}
	return batch
}

func (c *dexContent) tasks() []task {
	d := c.classes()
	if d.claimed.Swap(true) {
		return nil
	}
	var tasks []task
	for i, parse := range d.batches {
		tasks = append(tasks, task{classes: c.batchLength(i * dexBatchSize), run: func() { parse() }})
	}
	return tasks
}

// Class implements model.Content.
func (c *dexContent) Class(index int) (*model.Class, error) {
	parsed := c.classes().batches[index/dexBatchSize]()[index%dexBatchSize]
	return parsed.class, parsed.err
}

// Details implements model.Content.
func (c *dexContent) Details(index int) *flow.Class {
	if file := c.classes().file; file != nil {
		return file.Details(index)
	}
	return nil
}

// Digest implements model.Content.
func (c *dexContent) Digest(index int) string {
	if file := c.classes().file; file != nil {
		return file.Digest(index)
	}
	return ""
}

// Protection implements model.Content. ART neither seals nor signs packages.
func (c *dexContent) Protection(int) model.Protection { return model.Protection{} }

// Resources implements model.Content.
func (c *dexContent) Resources() []model.Resource {
	if c.resources == nil {
		return nil
	}
	return c.resources.Resources()
}

// ReadResource implements model.Content.
func (c *dexContent) ReadResource(name string) ([]byte, error) {
	if c.resources == nil {
		return nil, named(c.source.Name+"!/"+name, fs.ErrNotExist)
	}
	return c.resources.ReadResource(name)
}
