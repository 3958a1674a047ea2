package reach

import (
	"slices"

	"github.com/sourcegraph/conc"
)

// pipelineChunk is how many nodes are handed over at a time, and pipelineDepth how many chunks may wait.
const pipelineChunk, pipelineDepth = 32, 12

// pipeline keeps the graph's order on one goroutine, and lets another do beforehand what needs no graph.
type pipeline[T any] struct {
	// buffers has one for each chunk that waits, the one that is prepared and the one that is visited.
	buffers [pipelineDepth + 2][]T
}

// run calls prepare, which appends to a buffer, and then visit for each chunk of the nodes.
func (p *pipeline[T]) run(concurrently bool, nodes []*node, prepare func([]T, []*node) []T, visit func([]*node, []T)) {
	fill := func(at int, chunk []*node) []T {
		buffer := &p.buffers[at%len(p.buffers)]
		*buffer = prepare((*buffer)[:0], chunk)
		return *buffer
	}
	if !concurrently || len(nodes) <= pipelineChunk {
		for chunk := range slices.Chunk(nodes, pipelineChunk) {
			visit(chunk, fill(0, chunk))
		}
		return
	}
	prepared, done := make(chan []T, pipelineDepth), make(chan struct{})
	var preparing conc.WaitGroup
	defer preparing.Wait() // which passes a panic on
	defer close(done)
	preparing.Go(func() {
		defer close(prepared)
		at := 0
		for chunk := range slices.Chunk(nodes, pipelineChunk) {
			select {
			case prepared <- fill(at, chunk):
				at++
			case <-done:
				return
			}
		}
	})
	for chunk := range slices.Chunk(nodes, pipelineChunk) {
		buffer, ok := <-prepared
		if !ok {
			return
		}
		visit(chunk, buffer)
	}
}
