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
	name      string
	file      *dex.File
	resources *content // nil where there are none
	batches   []func() []parsedClass
	claimed   atomic.Bool // Parse has taken it on
}

type parsedClass struct {
	class *model.Class
	err   error
}

func newDexContent(o *Opener, s *model.Source, f *dex.File, resources *Archive) *dexContent {
	c := &dexContent{opener: o, name: s.Name, file: f}
	if resources != nil {
		c.resources = &content{archive: resources, source: s}
	}
	for start := 0; start < len(f.Classes); start += dexBatchSize {
		c.batches = append(c.batches, sync.OnceValue(func() []parsedClass { return c.parseBatch(start) }))
	}
	return c
}

func (c *dexContent) batchLength(start int) int { return min(dexBatchSize, len(c.file.Classes)-start) }

func (c *dexContent) parseBatch(start int) []parsedClass {
	parser := c.file.NewParser()
	defer parser.Close()
	batch := make([]parsedClass, c.batchLength(start))
	for i := range batch {
		class, err := parser.Parse(start + i)
		if err != nil {
			c.opener.problem(c.name, err)
		}
		batch[i] = parsedClass{class, named(c.name, err)}
	}
	return batch
}

func (c *dexContent) tasks() []task {
	if c.claimed.Swap(true) {
		return nil
	}
	var tasks []task
	for i, parse := range c.batches {
		tasks = append(tasks, task{classes: c.batchLength(i * dexBatchSize), run: func() { parse() }})
	}
	return tasks
}

// Class implements model.Content.
func (c *dexContent) Class(index int) (*model.Class, error) {
	parsed := c.batches[index/dexBatchSize]()[index%dexBatchSize]
	return parsed.class, parsed.err
}

// Details implements model.Content.
func (c *dexContent) Details(index int) *flow.Class { return c.file.Details(index) }

// Digest implements model.Content.
func (c *dexContent) Digest(index int) string { return c.file.Digest(index) }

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
		return nil, named(c.name+"!/"+name, fs.ErrNotExist)
	}
	return c.resources.ReadResource(name)
}
