package inflate

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
)

func deflate(t testing.TB, data []byte, level int) []byte {
	t.Helper()
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, level)
	if err == nil {
		_, err = w.Write(data)
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

// sample mixes noise with near and far repeats. Its bytes are skewed, so that rare ones get long codes.
func sample(random *rand.Rand, size int) []byte {
	data := make([]byte, 0, size+300)
	for len(data) < size {
		if len(data) == 0 || random.IntN(3) > 0 {
			data = append(data, byte(random.ExpFloat64()*12))
			continue
		}
		distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
		for range 3 + random.IntN(1<<random.IntN(9)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

var levels = []int{flate.NoCompression, flate.HuffmanOnly, flate.BestSpeed, flate.DefaultCompression}

// comparer holds both loops against compress/flate, with buffers that end at unreadable memory.
type comparer struct {
	decoders [2]Decoder
	src, dst []byte
}

const largestSample = 1 << 18

func newComparer(t testing.TB) *comparer {
	c := &comparer{src: fenced(t, 2*largestSample), dst: fenced(t, 2*largestSample)}
	c.decoders[1].portable = true
	return c
}

func (c *comparer) compare(t *testing.T, stream []byte) {
	t.Helper()
	stream = stream[:min(len(stream), len(c.src))]
	want, wantErr := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(stream)), largestSample+1))
	if len(want) > largestSample {
		return
	}
	src := c.src[len(c.src)-len(stream):]
	copy(src, stream)
	for i := range c.decoders {
		d := &c.decoders[i]
		for _, size := range []int{len(want), len(want) + 100, len(want) / 2} {
			for _, dst := range [][]byte{c.dst[:size:size], c.dst[len(c.dst)-size:]} {
				clear(dst)
				err := d.Inflate(dst, src)
				var sound bool
				switch {
				case wantErr != nil:
					sound = err != nil
				case size == len(want):
					sound = err == nil && bytes.Equal(dst, want)
				case size > len(want):
					sound = errors.Is(err, ErrTooShort)
				default:
					sound = errors.Is(err, ErrTooLong) && bytes.Equal(dst, want[:size])
				}
				if !sound {
					t.Fatalf("portable %t, into %d bytes: got %v, and compress/flate gives %d bytes and %v", d.portable, size, err, len(want), wantErr)
				}
			}
		}
	}
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	c, random := newComparer(t), rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 15, 39, 40, 41, 300, 5000, 70_000, largestSample} {
		for _, level := range levels {
			c.compare(t, deflate(t, sample(random, size), level))
			c.compare(t, deflate(t, make([]byte, size), level))
		}
	}
}

func TestAgreesOnDamagedStreams(t *testing.T) {
	c, random := newComparer(t), rand.New(rand.NewPCG(3, 4))
	for _, level := range levels {
		for _, size := range []int{100, 3000} {
			stream := deflate(t, sample(random, size), level)
			for range 300 {
				damaged := bytes.Clone(stream)
				damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
				c.compare(t, damaged)
				c.compare(t, stream[:random.IntN(len(stream))])
			}
		}
	}
}

func FuzzInflate(f *testing.F) {
	c, random := newComparer(f), rand.New(rand.NewPCG(5, 6))
	for _, level := range levels {
		f.Add(deflate(f, sample(random, 90), level))
		f.Add(deflate(f, sample(random, 2000), level))
	}
	f.Fuzz(c.compare)
}
