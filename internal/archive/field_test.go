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
			if index > 0 && got.Code != nil && want.Code != nil {
				got.Code.Pool = want.Code.Pool // too large to compare for every class
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: the cache gives another %s", s.Name, name)
			}
		}
	}
}

// BenchmarkSpark is for profiles. Run it once in a process, as names stay interned.
func BenchmarkSpark(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		readSpark(b, archive.Options{CacheDir: os.Getenv("CLDOCTOR_BENCH_CACHE")})
	}
}
