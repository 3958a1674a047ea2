package archive_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// everywhere opens a jar on disk, and stored and compressed in two wars.
func everywhere(t *testing.T, o *archive.Opener, data []byte) (sources []*model.Source) {
	dir := classgen.WriteDir(t, t.TempDir(), classgen.File{Name: "a.jar", Data: data}, classgen.File{Name: "b.jar", Data: data})
	for _, name := range []string{"a", "b"} {
		war := open(t, o, classgen.WriteJar(t, filepath.Join(dir, name+".war"),
			classgen.File{Name: "stored.jar", Data: data, Stored: true}, classgen.File{Name: name + ".jar", Data: data}))
		for entry := range war.Entries() {
			nested, err := war.Nested(entry.Name)
			check(t, err)
			sources = append(sources, nested.LenientSource(21))
		}
		sources = append(sources, open(t, o, filepath.Join(dir, name+".jar")).Source(17))
	}
	return sources
}

func firstClass(t *testing.T, s *model.Source) *model.Class {
	t.Helper()
	class, err := s.Content.Class(0)
	check(t, err)
	return class
}

func TestCopiesOfAJarShareTheirClasses(t *testing.T) {
	parsed := 0
	o := newOpener(t, archive.Options{Progress: func(_, total int) { parsed = total }})
	sources := everywhere(t, o, classgen.Jar(classgen.New("p.A"), classgen.New("p.B")))
	check(t, o.Parse(sources))
	for _, s := range sources {
		if firstClass(t, s) != firstClass(t, sources[0]) || parsed != 2 {
			t.Errorf("%s has classes of its own, of %d", s.Name, parsed)
		}
	}
}

func TestJarsThatDifferOnlyInTheirDataShareNothing(t *testing.T) {
	class := marked("p.A", "first").File()
	class.Stored = true
	data := classgen.Jar(class)
	o := newOpener(t, archive.Options{})
	// The sizes and the checksums that the two state are the same.
	firsts, others := everywhere(t, o, data), everywhere(t, o, bytes.Replace(data, []byte("first"), []byte("other"), 1))
	check(t, o.Parse(append(firsts, others...)))
	for i := range firsts {
		if a, b := fmt.Sprint(*firstClass(t, firsts[i])), fmt.Sprint(*firstClass(t, others[i])); !strings.Contains(a, "first") || !strings.Contains(b, "other") {
			t.Errorf("%s has %s and %s", firsts[i].Name, a, b)
		}
	}
}

func TestEachCopyOfADamagedJarIsAProblem(t *testing.T) {
	const sizeField = 24
	o := newOpener(t, archive.Options{})
	sources := everywhere(t, o, patched(jar("a.jar", classgen.New("p.A")), central, sizeField, 10, 0, 0, 0).Data)
	if check(t, o.Parse(sources)); len(o.Problems()) != len(sources) {
		t.Errorf("got %v", o.Problems())
	}
}

func TestOnlyWhatLaterDeployablesCarryIsKept(t *testing.T) {
	o := newOpener(t, archive.Options{})
	shared := everywhere(t, o, classgen.Jar(classgen.New("p.Shared")))
	single := func(class string) *model.Source {
		return open(t, o, classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"), classgen.New(class))).Source(17)
	}
	sources := []*model.Source{shared[0], single("p.Next"), single("p.Done")}
	check(t, o.Parse(sources))
	before := []*model.Class{firstClass(t, sources[0]), firstClass(t, sources[1]), firstClass(t, sources[2])}
	o.Release(sources[1:2])
	for i, kept := range []bool{true, true, false} {
		if after := firstClass(t, sources[i]); (after == before[i]) != kept || after.Name != before[i].Name {
			t.Errorf("%s: kept is not %t", before[i].Name, kept)
		}
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestCompressedJarsDoNotStayInMemory(t *testing.T) {
	const size = 1 << 20
	o, random := newOpener(t, archive.Options{}), rand.NewChaCha8([32]byte{})
	var jars []*archive.Archive
	before := liveBytes()
	for i := range 20 {
		noise := make([]byte, size+i)
		_, _ = random.Read(noise)
		library := classgen.File{Name: "a.jar", Data: classgen.Jar(classgen.New("p.A"), classgen.File{Name: "noise", Data: noise})}
		war := open(t, o, classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.war"), library))
		war.ReleaseOthers()
		nested, err := war.Nested("a.jar")
		check(t, err)
		jars = append(jars, nested)
	}
	if grown := liveBytes() - before; grown > 4*size {
		t.Errorf("%d bytes stay", grown)
	}
	if firstClass(t, jars[0].Source(17)).Name.String() != "p/A" {
		t.Error("a released jar is not read again")
	}
}

func TestAJarOfZerosTakesLittleMemory(t *testing.T) {
	noise := make([]byte, 600<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.war"), classgen.Padded("a.jar", 64, classgen.File{Name: "noise", Data: noise}, classgen.New("p.A")))
	before := liveBytes()
	nested, err := open(t, newOpener(t, archive.Options{}), path).Nested("a.jar")
	check(t, err)
	if grown := liveBytes() - before; grown > 4<<20 {
		t.Errorf("it takes %d bytes", grown)
	}
	if data, err := nested.Read("noise"); err != nil || !bytes.Equal(data, noise) || firstClass(t, nested.Source(17)).Name.String() != "p/A" {
		t.Errorf("it is not read whole: %v", err)
	}
}

func TestALargeJarCannotMisstateItsSize(t *testing.T) {
	const sizeField = 24
	for _, highByte := range []byte{2, 4} {
		war := patched(jar("a.war", classgen.Padded("a.jar", 50, classgen.New("p.A"))), central, sizeField+3, highByte)
		if _, err := open(t, newOpener(t, archive.Options{}), filepath.Join(classgen.WriteDir(t, t.TempDir(), war), "a.war")).Nested("a.jar"); err == nil {
			t.Errorf("%d: it is opened", highByte)
		}
	}
}

func TestLimitsApplyToWhatIsRead(t *testing.T) {
	path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"), classgen.Zeros("huge", 2000), classgen.Zeros("a", 5), classgen.Zeros("b", 5))
	for flag, names := range map[string][]string{"": {"a", "a"}, "--max-entry-size": {"huge"}, "--max-total-size": {"a", "b"}} {
		o := newOpener(t, archive.Options{Limits: archive.Limits{TotalSize: 8 << 20}})
		for _, name := range names {
			_, _ = open(t, o, path).Read(name) // even a caller that passes over the error leaves a problem
		}
		if problems := o.Problems(); (len(problems) == 0) != (flag == "") || !strings.Contains(fmt.Sprint(problems), flag) {
			t.Errorf("%v: got %v", names, problems)
		}
	}
}

func TestAJarThatChangesAfterItWasReleasedIsAProblem(t *testing.T) {
	o := newOpener(t, archive.Options{})
	war := func(mark string) []byte { return classgen.Jar(jar("a.jar", marked("p.A", mark))) }
	path := filepath.Join(classgen.WriteDir(t, t.TempDir(), classgen.File{Name: "a.war", Data: war("first")}), "a.war")
	nested, err := open(t, o, path).Nested("a.jar")
	check(t, err)
	source := nested.Source(17)
	o.Release(nil)
	check(t, o.Close())
	check(t, os.WriteFile(path, war("another"), 0o644))
	if check(t, o.Parse([]*model.Source{source})); !strings.Contains(fmt.Sprint(o.Problems()), "changed") {
		t.Errorf("got %v", o.Problems())
	}
}

func TestOpeningAheadRefusesTheSameArchives(t *testing.T) {
	var jars []classgen.Entry
	var names []string
	for i := range 20 {
		names = append(names, fmt.Sprintf("%02d.jar", i))
		jars = append(jars, jar(names[i], classgen.Text("data", strings.Repeat("x", 10_000+i))))
	}
	path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.war"), append(jars, jar("late.jar", classgen.Text("data", strings.Repeat("x", 50_000))))...)
	for _, total := range []int64{100_000, 230_000} {
		outcome := func(ahead []string) (errs []error) {
			war := open(t, newOpener(t, archive.Options{Jobs: 8, Limits: archive.Limits{TotalSize: total}}), path)
			war.OpenAhead(ahead)
			for _, name := range append(names, "late.jar") {
				_, err := war.Nested(name)
				errs = append(errs, err)
			}
			return errs
		}
		if got, want := outcome(names), outcome(nil); fmt.Sprint(got) != fmt.Sprint(want) || want[0] != nil || want[20] == nil {
			t.Errorf("%d: got %v, want %v", total, got, want)
		}
	}
}

func TestAReleasedDexFileIsReadAgainUnlessItHasChanged(t *testing.T) {
	data, err := os.ReadFile("../format/dex/testdata/sample.dex")
	check(t, err)
	path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.apk"), classgen.File{Name: "classes.dex", Data: data})
	o := newOpener(t, archive.Options{})
	source := open(t, o, path).Dex()[0]
	before, digest := firstClass(t, source), source.Content.Digest(0)
	o.Release(nil)
	if after := firstClass(t, source); after == before || after.Name != before.Name || source.Content.Digest(0) != digest || len(o.Problems()) > 0 {
		t.Errorf("got %v and %v", after, o.Problems())
	}
	o.Release(nil)
	check(t, o.Close())
	check(t, os.WriteFile(path, []byte("PK"), 0o644))
	if _, err := source.Content.Class(0); err == nil || source.Content.Details(0) != nil || !strings.Contains(fmt.Sprint(o.Problems()), "changed") {
		t.Errorf("got %v and %v", err, o.Problems())
	}
}
