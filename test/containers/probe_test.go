//go:build oracle || field

package containers

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// fetchAll gets what the quick tests need with one run of Maven, which takes long to start.
var fetchAll = sync.OnceValue(func() error {
	pins, err := os.ReadFile("../../testdata/pins/containers.txt")
	if err != nil {
		return err
	}
	var coordinates []string
	for line := range strings.Lines(string(pins)) {
		coordinates = append(coordinates, strings.Fields(line)[1])
	}
	_, err = fetch.Maven(coordinates...)
	return err
})

func artifacts(t testing.TB, coordinates ...string) []string {
	t.Helper()
	if err := fetchAll(); err != nil {
		t.Fatal(err)
	}
	return testkit.Maven(t, coordinates...)
}

func java(t testing.TB) testkit.Java { return testkit.JDK(t, 17) }

var compileProbe sync.Once

// probeClasses returns the directory with the classes of testdata/probe.
func probeClasses(t testing.TB) string {
	out := filepath.Join(testkit.Scratch(), "probe")
	compileProbe.Do(func() {
		java(t).CompileFiles(t, out, []string{"testdata/probe/Probe.java", "testdata/probe/Launch.java"})
	})
	return out
}

func probeClass(t testing.TB) classgen.File {
	const name = "probe/Probe.class"
	return classgen.File{Name: name, Data: read(t, filepath.Join(probeClasses(t), name))}
}

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// copies returns files as entries under a folder.
func copies(t testing.TB, folder string, files ...string) []classgen.Entry {
	var entries []classgen.Entry
	for _, file := range files {
		entries = append(entries, classgen.File{Name: folder + filepath.Base(file), Data: read(t, file), Stored: true})
	}
	return entries
}

// comparison is one deployment, as cldoctor and as java are given it.
type comparison struct {
	dir      string
	cldoctor []string
	java     []string
	// loaders has the names of the real loaders, the innermost first.
	loaders string
}

// agree fails the test for each row of cldoctor classes that the real loaders answer otherwise.
func (c comparison) agree(t *testing.T) []testkit.Row {
	t.Helper()
	return c.agreeOn(t, func(testkit.Row) bool { return true })
}

// agreeOn is agree for some of the rows.
func (c comparison) agreeOn(t *testing.T, wanted func(testkit.Row) bool) []testkit.Row {
	t.Helper()
	rows := testkit.Classes(t, c.dir, append([]string{"--release", "17"}, c.cldoctor...)...)
	// Spring Boot's loader defines its jar modes a second time, from the launcher's own bytes. No application meets them.
	rows = slices.DeleteFunc(rows, func(r testkit.Row) bool {
		return !wanted(r) || strings.HasPrefix(r.Class, "org.springframework.boot.loader.jarmode.") || r.Class == "org.springframework.boot.loader.launch.JarModeRunner"
	})
	var questions strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&questions, "%s\t%s\n", row.Loader, row.Class)
	}
	testkit.WriteFiles(t, c.dir, map[string]string{"questions.txt": questions.String(), "answers.txt": ""})
	result := java(t).Run(t, c.dir, append([]string{"-Dloaders=" + c.loaders, "-Djava.io.tmpdir=" + t.TempDir()}, c.java...)...)
	answers := slices.Collect(strings.Lines(string(read(t, filepath.Join(c.dir, "answers.txt")))))
	if len(answers) != len(rows) || len(rows) == 0 {
		t.Fatalf("%d answers to %d questions\n%s%s", len(answers), len(rows), result.Stdout, result.Stderr)
	}
	wrong := 0
	for i, row := range rows {
		answer := strings.Split(strings.TrimRight(answers[i], "\r\n"), "\t")
		throws, definer, source := answer[0], answer[1], lastElement(realName(c.dir, strings.TrimPrefix(answer[2], "file:")))
		isSource := func(name string) bool { return lastElement(realName(c.dir, name)) == source }
		if throws == row.Throws && definer == row.DefinedBy && (throws != "" || slices.ContainsFunc(append(row.Candidates, row.Source), isSource)) {
			continue
		}
		if wrong++; wrong <= 20 {
			t.Errorf("%s in %s: cldoctor says %s%s %s%v, and the runtime %q", row.Class, row.Loader, row.Throws, row.DefinedBy, row.Source, row.Candidates, answer)
		}
	}
	t.Logf("%d of %d rows agree", len(rows)-wrong, len(rows))
	return rows
}

// realName follows a symbolic link, as a code source does.
func realName(dir, name string) string {
	if !filepath.IsAbs(name) && name != "" {
		name = filepath.Join(dir, name)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// lastElement makes sources and URLs comparable. No fixture has two sources of one name.
func lastElement(location string) string {
	return path.Base(strings.TrimRight(filepath.ToSlash(location), "!/"))
}

// wantSource guards a fixture: it fails unless the class comes from the source, or the lookup throws that.
func wantSource(t *testing.T, rows []testkit.Row, loader, class, want string) {
	t.Helper()
	i := slices.IndexFunc(rows, func(r testkit.Row) bool { return r.Loader == loader && r.Class == class })
	if i < 0 {
		t.Errorf("no row for %s in %s", class, loader)
	} else if lastElement(rows[i].Source) != want && rows[i].Throws != want {
		t.Errorf("%+v, want %s", rows[i], want)
	}
}
