package archive_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func TestEachLimitHoldsExactly(t *testing.T) {
	path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"),
		classgen.Text("twelve.class", strings.Repeat("x", 1000)), classgen.Text("b", strings.Repeat("y", 500)))
	for flag, limits := range map[string]func(slack int) archive.Limits{
		"max-entry-size":  func(slack int) archive.Limits { return archive.Limits{EntrySize: int64(1000 + slack)} },
		"max-total-size":  func(slack int) archive.Limits { return archive.Limits{TotalSize: int64(1500 + slack)} },
		"max-entries":     func(slack int) archive.Limits { return archive.Limits{Entries: 2 + slack} },
		"max-path-length": func(slack int) archive.Limits { return archive.Limits{PathLength: 12 + slack} },
	} {
		open(t, newOpener(t, archive.Options{Limits: limits(0)}), path)
		_, err := newOpener(t, archive.Options{Limits: limits(-1)}).Open(path)
		if limit, ok := errors.AsType[*archive.LimitError](err); !ok || limit.Limit != flag || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%s: got %v", flag, err)
		}
	}
}

func TestNestedArchivesShareOneAllowance(t *testing.T) {
	payload := classgen.Text("data", strings.Repeat("x", 10_000))
	path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.war"), jar("a.jar", payload), jar("b.jar", payload))
	outer := open(t, newOpener(t, archive.Options{Limits: archive.Limits{TotalSize: 15_000}}), path)
	_, err := outer.Nested("a.jar")
	check(t, err)
	if _, err := outer.Nested("b.jar"); err == nil || !strings.Contains(err.Error(), "--max-total-size") {
		t.Errorf("got %v", err)
	}
}

func TestAnEntryCannotOutgrowItsStatedSize(t *testing.T) {
	const sizeField = 24
	lying := patched(jar("a.jar", classgen.Text("data", strings.Repeat("x", 1<<20))), central, sizeField, 10, 0, 0, 0)
	a := open(t, newOpener(t, archive.Options{}), filepath.Join(classgen.WriteDir(t, t.TempDir(), lying), "a.jar"))
	if data, err := a.Read("data"); err == nil {
		t.Errorf("got %d bytes", len(data))
	}
}

func TestAJarThatChangesIsAProblem(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"truncated": func(path string) error { return os.Truncate(path, 10) },
		"rewritten": func(path string) error { return os.WriteFile(path, classgen.Jar(marked("p.A", "another")), 0o644) },
		"deleted":   os.Remove,
	} {
		path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"), marked("p.A", "first"))
		o := newOpener(t, archive.Options{CacheDir: t.TempDir()})
		source := open(t, o, path).Source(17)
		check(t, o.Close()) // Windows deletes no file that is open
		check(t, change(path))
		check(t, o.Parse([]*model.Source{source}))
		if problems := o.Problems(); len(problems) != 1 || problems[0].Source != path || !strings.Contains(problems[0].Message, "changed") {
			t.Errorf("%s: got %v", name, problems)
		}
	}
}

func TestACancelledParseSaysSo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := archive.NewOpener(ctx, archive.Options{})
	defer o.Close()
	source := open(t, o, classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"), classgen.New("p.A"))).Source(17)
	cancel()
	if err := o.Parse([]*model.Source{source}); !errors.Is(err, context.Canceled) || len(o.Problems()) > 0 {
		t.Errorf("got %v and %v", err, o.Problems())
	}
}

// FuzzOpen covers what lies between the parsers: offsets, nesting, versioned entries and signatures.
func FuzzOpen(f *testing.F) {
	stored := func(file classgen.File) classgen.File { file.Stored = true; return file }
	f.Add(classgen.Jar(
		stored(classgen.Manifest("Multi-Release: true", "Sealed: true")), stored(classgen.Pom("g", "a", "1")), classgen.New("p.A"),
		stored(classgen.Under("META-INF/versions/11/", classgen.New("p.A"))), classgen.Nested("lib/b.jar", classgen.New("p.B")),
		stored(classgen.Text("META-INF/A.SF", "Signature-Version: 1.0\r\n\r\n")), stored(classgen.Text("META-INF/A.RSA", "\x30\x80"))))
	f.Add(asZip64(classgen.Jar(classgen.New("p.A")), 0))
	path := filepath.Join(f.TempDir(), "a.jar")
	f.Fuzz(func(t *testing.T, data []byte) {
		check(t, os.WriteFile(path, data, 0o644))
		a, err := newOpener(t, archive.Options{}).Open(path)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+": ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		source := a.Source(17)
		for i, name := range source.Classes {
			if class, err := source.Content.Class(i); err == nil && class.Name != name {
				t.Fatalf("%s is listed as %s", class.Name, name)
			}
			source.Content.Protection(i)
		}
		for entry := range a.Entries() {
			_, _ = a.Nested(entry.Name)
		}
	})
}
