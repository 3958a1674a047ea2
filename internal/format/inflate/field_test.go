//go:build field && unix

package inflate

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"hash/crc32"
	"io"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	klauspost "github.com/klauspost/compress/flate"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

type packedClass struct {
	zip.FileHeader
	data []byte
}

func sparkClasses(t testing.TB) (classes []packedClass) {
	jars, _ := filepath.Glob(filepath.Join(testkit.SparkJars(t), "*.jar"))
	for _, jar := range jars {
		r, err := zip.OpenReader(jar)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range r.File {
			if f.Method != zip.Deflate || !strings.HasSuffix(f.Name, ".class") {
				continue
			}
			class := packedClass{f.FileHeader, make([]byte, f.CompressedSize64)}
			raw, err := f.OpenRaw()
			if err == nil {
				_, err = io.ReadFull(raw, class.data)
			}
			if err != nil {
				t.Fatal(err)
			}
			classes = append(classes, class)
		}
		r.Close()
	}
	if len(classes) < 100_000 {
		t.Fatalf("Spark has only %d deflated classes", len(classes))
	}
	return classes
}

func TestSparkClassesMatchTheirChecksums(t *testing.T) {
	decoders := []*Decoder{{}, {stream: stream{portable: true}}}
	for _, class := range sparkClasses(t) {
		for _, d := range decoders {
			dst := make([]byte, class.UncompressedSize64)
			if err := d.Inflate(dst, class.data); err != nil || crc32.ChecksumIEEE(dst) != class.CRC32 {
				t.Fatalf("%s, portable %t: wrong bytes or error %v", class.Name, d.portable, err)
			}
		}
	}
}

// streaming reuses one of a library's readers, as its fastest use does.
func streaming(newReader func(io.Reader) io.ReadCloser) func(dst, src []byte) error {
	input := new(bytes.Reader)
	reader := newReader(input)
	return func(dst, src []byte) error {
		input.Reset(src)
		if err := reader.(flate.Resetter).Reset(input, nil); err != nil {
			return err
		}
		_, err := io.ReadFull(reader, dst)
		return err
	}
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// BenchmarkSpark is why this package exists. One operation inflates every class.
func BenchmarkSpark(b *testing.B) {
	classes, buffer := sparkClasses(b), make([]byte, 16<<20)
	for _, contender := range []struct {
		name    string
		inflate func(dst, src []byte) error
	}{
		{"standard", streaming(flate.NewReader)},
		{"klauspost", streaming(klauspost.NewReader)},
		{"portable", (&Decoder{stream: stream{portable: true}}).Inflate},
		{"assembly", new(Decoder).Inflate},
	} {
		b.Run(contender.name, func(b *testing.B) {
			start := cpuSeconds()
			for b.Loop() {
				for i := range classes {
					if err := contender.inflate(buffer[:classes[i].UncompressedSize64], classes[i].data); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric((cpuSeconds()-start)/float64(b.N), "cpu-s/op")
		})
	}
}
