package memory

import (
	"bytes"
	"context"
	"io"
)

// Buffer holds an output until it is whole, and grows only within the budget of its context.
type Buffer struct {
	ctx  context.Context
	data bytes.Buffer
}

// NewBuffer returns an empty Buffer.
func NewBuffer(ctx context.Context) *Buffer { return &Buffer{ctx: ctx} }

func (b *Buffer) Write(data []byte) (int, error) {
	if len(data) > b.data.Available() {
		if err := Take(b.ctx, int64(2*b.data.Cap()+len(data)), func() string { return "" }, func() { b.data.Grow(len(data)) }); err != nil {
			return 0, err
		}
	}
	return b.data.Write(data)
}

// Bytes returns what was written.
func (b *Buffer) Bytes() []byte { return b.data.Bytes() }

// Whole returns a writer that fails if the budget is spent, and otherwise ends its refusals, so that no output is cut short.
func Whole(ctx context.Context, w io.Writer) io.Writer { return whole{ctx, w} }

type whole struct {
	ctx context.Context
	w   io.Writer
}

func (w whole) Write(data []byte) (int, error) {
	if err := Settle(w.ctx); err != nil {
		return 0, err
	}
	return w.w.Write(data)
}
