package archive

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/format/inflate"
	"github.com/cldoctor/cldoctor/internal/format/jarsign"
	"github.com/cldoctor/cldoctor/internal/format/zipdir"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// content is the model.Content of a jar or a class directory.
type content struct {
	*listing
	archive *Archive
	view    view
	source  *model.Source

	failures sync.Map // a class's index to its error

	signaturesOnce sync.Once
	signatures     *jarsign.Jar
	protections    memo[int, model.Protection]
}

// listing is what the copies of an archive share of their content.
type listing struct {
	multiRelease bool
	names        []model.Name
	entries      []int32 // parallel to names
	defects      []model.Defect

	held   held[parsed]
	loaded bool // guarded by held

	resourcesOnce sync.Once
	resources     []model.Resource
	resourceIndex map[string]*zipdir.Entry
}

// parsed is what Opener.Release gives up of a listing.
type parsed struct {
	classes []atomic.Pointer[model.Class] // parallel to the names
	batches []batchState
	index   func() map[model.Name]int32
	failed  sync.Map // the index of each class that a copy could not read
	digests sync.Map // a class's index to its digest

	claimed  atomic.Bool // Parse has taken it on
	followed sync.Map    // each content for which it has
}

func (c *content) parsed() *parsed {
	if p := c.held.value.Load(); p != nil {
		return p
	}
	return c.held.get(c.archive.opener, c.listing, c.archive.original.isWanted, func() (_ *parsed, size int64) {
		if c.loaded {
			c.archive.original.recalled.Store(true)
		}
		c.loaded = true
		for i := range c.entries {
			size += c.entry(i).Size / 2 // about what a class takes once it is parsed
		}
		names := c.names
		index := sync.OnceValue(func() map[model.Name]int32 { return symbol.Positions(names) })
		return &parsed{index: index, classes: make([]atomic.Pointer[model.Class], len(c.entries)), batches: make([]batchState, len(c.entries)/outline.BatchSize+1)}, size
	})
}

func (c *content) entry(index int) *zipdir.Entry { return &c.archive.entries[c.entries[index]] }

// Index serves model.Source.Find.
func (c *content) Index() map[model.Name]int32 { return c.parsed().index() }

// Class implements model.Content.
func (c *content) Class(index int) (*model.Class, error) {
	p := c.parsed()
	if class := p.classes[index].Load(); class != nil {
		return class, nil
	}
	if err, failed := c.failures.Load(index); failed {
		return nil, err.(error)
	}
	if entry := p.batches[index/outline.BatchSize].cached.Load(); entry != nil {
		// A failure is not stored, and so is met again.
		if class := entry.Class(index % outline.BatchSize); class != nil && class.Name == c.names[index] {
			return c.publish(index, class, nil)
		}
	}
	r, parser := newReader(0), classfile.NewParser()
	defer r.close()
	class, err := c.parse(r, parser, index)
	parser.Close()
	return c.publish(index, class, err)
}

// parse returns a *model.BadClassError where the runtime would fail too.
func (c *content) parse(r *reader, parser *classfile.Parser, index int) (*model.Class, error) {
	data, err := r.read(c.archive, c.entry(index))
	if err != nil {
		return nil, err
	}
	class, err := parser.Parse(data)
	if name := c.source.Classes[index]; err == nil && class.Name != name {
		return nil, &model.BadClassError{Throws: "NoClassDefFoundError", Reason: fmt.Sprintf("%s (wrong name: %s)", name, class.Name)}
	}
	return class, err
}

// publish settles what a class is, unless another goroutine has.
func (c *content) publish(index int, class *model.Class, err error) (*model.Class, error) {
	if fault := c.manifestFault(); fault != nil && c.source.Classes[index].Package() != 0 {
		err = &model.BadClassError{Throws: "ClassNotFoundException", Reason: fmt.Sprintf("the jar's manifest cannot be parsed (%v)", fault)}
	}
	p := c.parsed()
	if err == nil {
		p.classes[index].CompareAndSwap(nil, class)
		return p.classes[index].Load(), nil
	}
	p.failed.Store(index, nil)
	if _, bad := errors.AsType[*model.BadClassError](err); !bad {
		err = c.unreadable(c.entry(index), err)
	}
	settled, _ := c.failures.LoadOrStore(index, err)
	return nil, settled.(error)
}

// unreadable marks the scan incomplete, and returns the error for a class in the entry.
func (c *content) unreadable(e *zipdir.Entry, err error) error {
	a := c.archive
	if a.file != nil && a.file.checkUnchanged() != nil {
		a.opener.problem(a.Name, errChanged)
		return named(a.Name, errChanged)
	}
	err = errors.Unwrap(named(a.Name, err))
	a.opener.problem(a.Name, fmt.Errorf("%s: %w", e.Name, err))
	if _, damaged := errors.AsType[damage](err); damaged {
		throws := "ClassNotFoundException"
		if errors.Is(err, inflate.ErrTooLong) {
			throws = "ClassFormatError" // the JVM stops at the stated size
		}
		return &model.BadClassError{Throws: throws, Reason: fmt.Sprintf("%s cannot be read: %v", e.Name, err)}
	}
	return named(a.NameOf(e.Name), err)
}

// Details implements model.Content.
func (c *content) Details(index int) *flow.Class {
	data, err := c.archive.read(c.entry(index))
	if err != nil {
		_ = c.unreadable(c.entry(index), err)
		return nil
	}
	return classfile.Details(data)
}

// Digest implements model.Content.
func (c *content) Digest(index int) string {
	if digest, known := c.parsed().digests.Load(index); known {
		return digest.(string)
	}
	r := newReader(0)
	defer r.close()
	data, err := r.read(c.archive, c.entry(index))
	if err != nil {
		_ = c.unreadable(c.entry(index), err)
		return ""
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(data))
	c.parsed().digests.Store(index, digest)
	return digest
}

// Resources implements model.Content.
func (c *content) Resources() []model.Resource {
	c.resourcesOnce.Do(func() {
		c.resourceIndex = map[string]*zipdir.Entry{}
		for i := range c.archive.entries {
			e := &c.archive.entries[i]
			if IsClass(e.Name) || strings.HasSuffix(e.Name, "/") {
				continue
			}
			name, rank := c.visible(e.Name)
			if earlier := c.resourceIndex[name]; earlier == nil {
				c.resources = append(c.resources, model.Resource{Name: name})
			} else if _, earlierRank := c.visible(earlier.Name); rank < earlierRank {
				continue
			}
			c.resourceIndex[name] = e
		}
		for i, resource := range c.resources {
			c.resources[i].Size = c.resourceIndex[resource.Name].Size
		}
	})
	return c.resources
}

// ReadResource implements model.Content.
func (c *content) ReadResource(name string) ([]byte, error) {
	c.Resources()
	e := c.resourceIndex[name]
	if e == nil {
		return nil, named(c.archive.NameOf(name), fs.ErrNotExist)
	}
	data, err := c.archive.read(e)
	if err != nil {
		_ = c.unreadable(e, err)
	}
	return data, named(c.archive.NameOf(name), err)
}
