// Package outline says what a run of classes names and declares, so that the
// linker can tell which of them it need not read.
package outline

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/model"
)

// BatchSize splits a large source, so that it does not keep one processor busy alone.
const BatchSize = 4096

// Batch is up to BatchSize neighbouring classes. Sources with the same bytes may share it.
type Batch struct {
	// Index and Digests do their work when first called.
	Index func() *Index
	// Digests has that of each class's declaration, and zero for one that cannot be read.
	Digests func() []uint64
	Memory
}

// New outlines the classes of these names. Read gives nil for one that cannot be read.
func New(names []model.Name, read func(position int) *model.Class) *Batch {
	return &Batch{
		Index: sync.OnceValue(func() *Index { return newIndex(names, read) }),
		Digests: sync.OnceValue(func() []uint64 {
			var d Digester
			digests := make([]uint64, len(names))
			for i := range names {
				if c := read(i); c != nil {
					digests[i] = d.Class(c)
				}
			}
			return digests
		}),
	}
}

// Keeper is a model.Content that has outlines of its own.
type Keeper interface {
	// Outline returns that of the batch with this number; nil if it has none.
	Outline(batch int) *Batch
}

// Of returns the batches of a source, in order.
func Of(source *model.Source) (batches []*Batch) {
	keeper, _ := source.Content.(Keeper)
	for names := range slices.Chunk(source.Classes, BatchSize) {
		var b *Batch
		if keeper != nil {
			b = keeper.Outline(len(batches))
		}
		if start := len(batches) * BatchSize; b == nil {
			b = New(names, func(position int) *model.Class {
				c, _ := source.Content.Class(start + position)
				return c
			})
		}
		batches = append(batches, b)
	}
	return batches
}
