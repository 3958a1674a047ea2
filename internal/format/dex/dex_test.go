package dex_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/format/dex"
	"github.com/cldoctor/cldoctor/model"
)

// sample is assembled from testdata/*.smali.
func sample(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/sample.dex")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func put(data []byte, at, value int) { binary.LittleEndian.PutUint32(data[at:], uint32(value)) }

func get(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }

// sealed corrects the checksum, so that a change gets past it.
func sealed(data []byte) []byte {
	if len(data) >= 0x24 {
		put(data, 8, int(adler32.Checksum(data[12:max(12, min(len(data), get(data, 0x20)))])))
	}
	return data
}

func parseAll(t *testing.T, data []byte) (classes []*model.Class, digests []string) {
	t.Helper()
	files, err := dex.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		parser := f.NewParser()
		for i := range f.Classes {
			c, err := parser.Parse(i)
			if err != nil {
				t.Fatal(err)
			}
			classes, digests = append(classes, c), append(digests, f.Digest(i))
		}
	}
	return classes, digests
}

func facts(c *model.Class) []string {
	all := []string{"extends " + c.Super.String()}
	for _, name := range c.Interfaces {
		all = append(all, "implements "+name.String())
	}
	for _, m := range slices.Concat(c.Fields, c.Methods) {
		all = append(all, fmt.Sprintf("%#x %s", uint16(m.Access), m))
	}
	return all
}

func TestSample(t *testing.T) {
	classes, _ := parseAll(t, sample(t))
	for _, c := range classes {
		if c.APIStub != (c.Name.Binary() == "android.app.Stub") {
			t.Errorf("%s: APIStub is %v", c.Name, c.APIStub)
		}
	}
	c := classes[slices.IndexFunc(classes, func(c *model.Class) bool { return c.Name.Binary() == "p.Sample" })]
	want := []string{"extends p/Base", "implements java/lang/Runnable", "0x19 LIMIT:I", "0x2 größe:[J", "0x1 run()V"}
	if got := facts(c); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Equal(c.Annotations, []model.Name{model.ClassName("p.Marker")}) {
		t.Errorf("the annotations are %v", c.Annotations)
	}
	for class, op := range map[string]code.Op{
		"q.Optional": code.InvokeStatic, "q.Made": code.New, "q.Cast": code.Cast, "q.Holder": code.GetStatic, "q.Named": code.Name,
	} {
		uses := c.Code.UsesOf(0)
		i := slices.IndexFunc(uses, func(u code.Use) bool { return u.Op == op && c.Code.Pool.Refs[u.Ref].Class.Binary() == class })
		if i < 0 {
			t.Errorf("run() does not use %s", class)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	set := func(at, value int) func([]byte) []byte {
		return func(data []byte) []byte { put(data, at, value); return sealed(data) }
	}
	for want, damage := range map[string]func([]byte) []byte{
		"not a dex file":         func([]byte) []byte { return []byte("<html>") },
		"cannot hold the header": func(data []byte) []byte { return data[:50] },
		"it has 300 bytes of":    func(data []byte) []byte { return data[:300] },
		"checksum":               func(data []byte) []byte { data[len(data)-1]++; return data },
		"endian tag":             set(0x28, 0x78563412),
		"string table":           set(0x38, 1<<30),
		"class table":            set(0x60, 1<<27),
		"there is no type":       func(data []byte) []byte { return set(get(data, 0x64), 9999)(data) },
	} {
		if _, err := dex.Open(damage(sample(t))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

// rejected holds intact files that ART refuses, by what Rejected says.
func rejected(t *testing.T) map[string][]byte {
	t.Helper()
	const size = 32
	twice, swapped := sample(t), sample(t)
	base := get(twice, 0x64) + size // it follows the stub and precedes the sample
	put(twice, base+size, get(twice, base))
	copy(swapped[base:], slices.Concat(swapped[base+size:base+2*size], swapped[base:base+size]))
	return map[string][]byte{"it defines p.Base twice": sealed(twice), "it lists p.Sample before its supertype p.Base": sealed(swapped)}
}

func TestWhatARTRejects(t *testing.T) {
	cases := rejected(t)
	cases[""] = sample(t)
	for want, data := range cases {
		files, err := dex.Open(data)
		if err != nil {
			t.Fatal(err)
		}
		if files[0].Rejected != want {
			t.Errorf("got %q, want %q", files[0].Rejected, want)
		}
	}
}

// container makes a file of version 041 with two logical files. The second has
// only a header, whose offsets point into the first, and defines its last class.
func container(t testing.TB) []byte {
	t.Helper()
	const headerSize = 0x78
	first := sample(t)
	// The longer header takes the place of two string ids, so their table moves to the end.
	ids := first[get(first, 0x3C):][:4*get(first, 0x38)]
	put(first, 0x3C, len(first))
	first = slices.Concat(first, ids)
	copy(first[4:], "041")
	put(first, 0x20, len(first))
	put(first, 0x24, headerSize)
	put(first, 0x70, len(first)+headerSize)
	put(first, 0x74, 0)
	second := bytes.Clone(first[:headerSize])
	put(first, 0x60, 2)
	put(second, 0x20, headerSize)
	put(second, 0x60, 1)
	put(second, 0x64, get(first, 0x64)+2*32)
	put(second, 0x74, len(first))
	return slices.Concat(sealed(first), sealed(second))
}

func TestContainerCountsOffsetsFromItsStart(t *testing.T) {
	if files, err := dex.Open(container(t)); err != nil || len(files) != 2 || files[1].Version != 41 {
		t.Fatalf("got %d files and the error %v", len(files), err)
	}
	_, got := parseAll(t, container(t))
	if _, want := parseAll(t, sample(t)); !slices.Equal(got, want) {
		t.Errorf("the digests are %v, want %v", got, want)
	}
}

func FuzzDex(f *testing.F) {
	f.Add(sample(f))
	f.Add(container(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, _ := dex.Open(sealed(bytes.Clone(data)))
		for _, file := range files {
			parser := file.NewParser()
			for i, name := range file.Classes {
				file.Digest(i)
				c, err := parser.Parse(i)
				if err != nil {
					continue
				}
				if c.Name != name {
					t.Fatalf("class %d is listed as %s and parsed as %s", i, name, c.Name)
				}
				for m := range c.Methods {
					for _, use := range c.Code.UsesOf(m) {
						if int(use.Ref) >= len(c.Code.Pool.Refs) {
							t.Fatalf("%s uses a reference outside its pool", name)
						}
					}
				}
			}
		}
	})
}
