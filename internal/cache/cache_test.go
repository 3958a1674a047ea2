package cache

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// parsed returns two classes around one that failed.
func parsed(t testing.TB) []*model.Class {
	parser := classfile.NewParser()
	first, err := parser.Parse(classgen.New("p.A").Release(17).Implements("p.Api").Annotated("p.Mark").Permits("p.B").
		Field(classgen.Public, "f", "I").
		Method(classgen.Static, "cast", "(Ljava/lang/Object;)V", classgen.Load(0), classgen.Cast("p.B"), classgen.Pop()).
		Main(classgen.Try("java.lang.LinkageError", classgen.CallVirtual("p.B", "m", "()V"))).Bytes())
	check(t, err)
	last, err := parser.Parse(classgen.New("p.B").Extends("p.A").Constructor().Bytes())
	check(t, err)
	return []*model.Class{first, nil, last}
}

func outlined(classes []*model.Class) *outline.Batch {
	names := []model.Name{model.ClassName("p.A"), model.ClassName("p.Failed"), model.ClassName("p.B")}
	return outline.New(names, func(i int) *model.Class { return classes[i] })
}

func (c *Cache) put(key Key, classes []*model.Class) { c.Put(key, classes, outlined(classes)) }

// get decodes the last class first.
func (c *Cache) get(key Key) []*model.Class {
	e, _ := c.Get(key)
	if e == nil {
		return nil
	}
	classes := make([]*model.Class, e.Size())
	for i := range slices.Backward(classes) {
		classes[i] = e.Class(i)
	}
	return classes
}

func TestKeepsEveryFact(t *testing.T) {
	cache, classes := Open(t.Context(), t.TempDir(), DefaultSize), parsed(t)
	want := outlined(classes)
	cache.Put(Key{1}, classes, want)
	if got := cache.get(Key{1}); !reflect.DeepEqual(got, classes) {
		t.Errorf("got %+v", got)
	}
	linked := &outline.Linked{Setting: 5, Shapes: []uint64{7, 8}, Unsound: []uint16{2}}
	want.Remember(linked)
	_, got := cache.Get(Key{1})
	if !reflect.DeepEqual(got.Index(), want.Index()) || !slices.Equal(got.Digests(), want.Digests()) || !reflect.DeepEqual(got.Recall(5), linked) {
		t.Errorf("got %+v, %v and %+v", got.Index(), got.Digests(), got.Recall(5))
	}
	if cache.get(Key{2}) != nil || got.Recall(6) != nil {
		t.Error("another key has an entry")
	}
}

func TestADamagedEntryIsAMiss(t *testing.T) {
	cache, key := Open(t.Context(), t.TempDir(), DefaultSize), Key{1}
	cache.put(key, parsed(t))
	sound, err := os.ReadFile(cache.path(key))
	check(t, err)
	for at := 0; at < len(sound); at += 7 {
		flipped := bytes.Clone(sound)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, sound[:at]} {
			check(t, os.Remove(cache.path(key)))
			check(t, os.WriteFile(cache.path(key), damaged, 0o600))
			if cache.get(key) != nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
	if cache.put(key, parsed(t)); cache.get(key) == nil {
		t.Error("the entry was not rebuilt")
	}
}

func TestReadersNeverSeeHalfAnEntry(t *testing.T) {
	dir, classes := t.TempDir(), parsed(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			cache := Open(t.Context(), dir, DefaultSize)
			for range 20 {
				if cache.put(Key{1}, classes); !reflect.DeepEqual(cache.get(Key{1}), classes) {
					t.Error("the entry is missing or differs")
				}
			}
		})
	}
	group.Wait()
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	cache, classes := Open(t.Context(), t.TempDir(), 2*leastCharge*folders), parsed(t)
	for i := range byte(4) {
		cache.put(Key{i}, classes)
		written := time.Now().Add(time.Duration(int(i)-10) * useResolution)
		check(t, os.Chtimes(cache.path(Key{i}), written, written))
	}
	cache.get(Key{0})
	users := filepath.Join(cache.folder(0), "A.class")
	check(t, os.WriteFile(users, nil, 0o644))
	check(t, os.Chtimes(users, time.Unix(1, 0), time.Unix(1, 0)))
	cache.Trim()
	if _, err := os.Stat(users); err != nil {
		t.Error(err)
	}
	for i, want := range []bool{true, false, false, true} {
		if kept := cache.get(Key{byte(i)}) != nil; kept != want {
			t.Errorf("entry %d: kept is %t", i, kept)
		}
	}
}

func TestAFolderThatCannotBeMadeOnlyCostsTime(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, fs.ModePerm))
	cache := Open(t.Context(), file, DefaultSize)
	cache.put(Key{1}, parsed(t))
	if cache.Trim(); cache.get(Key{1}) != nil {
		t.Error("an entry came from nowhere")
	}
}

// The checksum would stop nearly every input, so this feeds the decoder itself.
func FuzzDecode(f *testing.F) {
	var entry bytes.Buffer
	encode(&entry, parsed(f), outlined(parsed(f)))
	f.Add(entry.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		e := decode(append(make([]byte, 0, len(data)+16), data...))
		if e == nil {
			return
		}
		for at := range e.Size() {
			index, class := e.index(), e.Class(at)
			for _, super := range index.Supertypes(at) {
				_ = index.Users.At(int(super))
			}
			if class == nil {
				continue
			}
			for i := range class.Methods {
				for _, use := range class.Code.UsesOf(i) {
					if ref := class.Code.Pool.Refs[use.Ref]; len(ref.Class.String()) > len(data) {
						t.Fatalf("%s is not from this entry", ref.Class)
					}
				}
			}
		}
	})
}
