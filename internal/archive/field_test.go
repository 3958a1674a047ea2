//go:build field

package archive_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

func TestReadsAsOtherJDKsDo(t *testing.T) { compareWithJVMs(t, 8, 11, 21, 25) }

func readSpark(t testing.TB, options archive.Options) []*model.Source {
	paths, _ := filepath.Glob(filepath.Join(testkit.SparkJars(t), "*.jar"))
	o := newOpener(t, options)
	archives, errs := o.OpenAll(paths)
	check(t, errors.Join(errs...))
	sources := iter.Map(archives, func(a **archive.Archive) *model.Source { return (*a).Source(17) })
	check(t, o.Parse(sources))
	if problems := o.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	return sources
}

func TestSparkParsesAlikeFromTheCache(t *testing.T) {
	options := archive.Options{CacheDir: t.TempDir()}
	parsed, cached := readSpark(t, options), readSpark(t, options)
	for i, s := range parsed {
		for index, name := range s.Classes {
			want, err := s.Content.Class(index)
			check(t, err)
			got, err := cached[i].Content.Class(index)
			check(t, err)
			if !reflect.DeepEqual(withOwnPool(got), withOwnPool(want)) {
				t.Fatalf("%s: the cache gives another %s", s.Name, name)
			}
		}
	}
}

// withOwnPool gives a class just the references that it uses, as a cached pool lacks those of classes not yet read.
func withOwnPool(c *model.Class) model.Class {
	class := *c
	if c.Code != nil {
		body := *c.Code
		body.Pool, class.Code = new(code.Pool), &body
		for _, use := range body.Uses {
			body.Pool.Refs = append(body.Pool.Refs, c.Code.Pool.Refs[use.Ref])
		}
		for _, flow := range body.Flows {
			body.Pool.Refs = append(body.Pool.Refs, c.Code.Pool.Refs[flow.Via])
		}
	}
	return class
}

// BenchmarkSpark is for profiles. Run it once in a process, as names stay interned.
func BenchmarkSpark(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		readSpark(b, archive.Options{CacheDir: os.Getenv("CLDOCTOR_BENCH_CACHE")})
	}
}
