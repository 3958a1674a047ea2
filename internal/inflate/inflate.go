// Package inflate decompresses a deflate stream whose size is known.
package inflate

import (
	"bytes"
	"compress/flate"
	"io"
)

// Decoder holds the tables of a decompression. It is for one goroutine, and its zero value is ready.
type Decoder struct {
	input  bytes.Reader
	reader io.ReadCloser
}

// Inflate fills dst from the stream in src.
func (d *Decoder) Inflate(dst, src []byte) error {
	d.input.Reset(src)
	if d.reader == nil {
		d.reader = flate.NewReader(&d.input)
	} else if err := d.reader.(flate.Resetter).Reset(&d.input, nil); err != nil {
		return err
	}
	_, err := io.ReadFull(d.reader, dst)
	return err
}
