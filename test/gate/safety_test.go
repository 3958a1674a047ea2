//go:build linux

package gate

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// bounded runs cldoctor, and fails the test if it hangs or needs 500 MB.
func bounded(t *testing.T, dir string, args ...string) testkit.Result {
	t.Helper()
	binary := testkit.Binary(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var output strings.Builder
	command := exec.CommandContext(ctx, binary, with(args, "--no-cache")...)
	command.Dir, command.Stdout, command.Stderr = dir, &output, &output
	check(t, command.Start())
	_ = command.Wait() // the caller judges the status
	megabytes := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	// A child starts out with its parent's peak, which the race detector can raise that far.
	var own syscall.Rusage
	check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
	if ctx.Err() != nil || megabytes >= max(500, own.Maxrss>>10+1) {
		t.Fatalf("cldoctor %q hung or took %d MB", args, megabytes)
	}
	return testkit.Result{Exit: command.ProcessState.ExitCode(), Stdout: output.String()}
}

// bomb is a jar whose entries each truly inflate to so many megabytes, and claim the given size.
func bomb(t *testing.T, megabytes int, claimed uint64, names ...string) string {
	var block bytes.Buffer
	deflater, err := flate.NewWriter(&block, flate.BestCompression)
	check(t, err)
	_, err = deflater.Write(make([]byte, 1<<20))
	check(t, err)
	check(t, deflater.Flush())
	const lastBlock = "\x03\x00"
	stream := append(bytes.Repeat(block.Bytes(), megabytes), lastBlock...)

	var out strings.Builder
	w := zip.NewWriter(&out)
	for _, name := range names {
		entry, err := w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, CompressedSize64: uint64(len(stream)), UncompressedSize64: claimed})
		check(t, err)
		_, err = entry.Write(stream)
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

func TestBombsAreRefused(t *testing.T) {
	var many []string
	for i := range 200 {
		many = append(many, fmt.Sprintf("p/C%d.class", i))
	}
	for _, c := range []struct{ name, jar, want string }{
		{"a class of 4 GB", bomb(t, 4096, 4<<30, "p/A.class"), "--max-entry-size"},
		{"a service file of 4 GB", bomb(t, 4096, 4<<30, "META-INF/services/java.sql.Driver"), "--max-entry-size"},
		{"a library of 4 GB", bomb(t, 4096, 4<<30, "WEB-INF/lib/a.jar"), "--max-entry-size"},
		{"a manifest of 60 MB", bomb(t, 60, 60<<20, "meta-inf/manifest.mf"), "--max-entry-size"},
		{"a Class-Path of a million", string(classgen.Jar(classgen.Manifest("Class-Path: " + strings.Repeat("a ", 1e6)))), "--max-entries"},
		{"an index of a million", string(classgen.Jar(classgen.Text("META-INF/INDEX.LIST", strings.Repeat("a.jar\n", 1e6)))), "--max-entries"},
		{"4 GB that claim to be 1 KB", bomb(t, 4096, 1<<10, "p/A.class"), "damaged"},
		{"200 classes of 50 MB", bomb(t, 50, 50<<20, many...), "--max-total-size"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, bounded(t, testkit.WriteFiles(t, t.TempDir(), map[string]string{"bomb.jar": c.jar}), "bomb.jar"), 2, "bomb.jar", c.want)
		})
	}
}

func TestFiftyNestedArchivesAreRefused(t *testing.T) {
	for _, entry := range []string{"inner.jar", "WEB-INF/lib/inner.jar", "BOOT-INF/lib/inner.jar"} {
		for _, stored := range []bool{true, false} {
			data := classgen.Jar(classgen.New("p.A"))
			for i := range 50 {
				data = classgen.Jar(classgen.New(fmt.Sprint("p.A", i)), classgen.File{Name: entry, Data: data, Stored: stored})
			}
			dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"deep.jar": string(data)})
			expect(t, bounded(t, dir, "deep.jar"), 2, "deep.jar", "--max-depth")
			expect(t, bounded(t, dir, "deep.jar", "--max-depth=60"), 0)
		}
	}
}

func TestAFlagRaisesEachLimit(t *testing.T) {
	dir := t.TempDir()
	classgen.WriteJar(t, filepath.Join(dir, "a.jar"), classgen.New("p.A"), classgen.Text(strings.Repeat("n", 5000), strings.Repeat("x", 2000)))
	expect(t, bounded(t, dir, "a.jar"), 2, "--max-path-length")
	const longNames = "--max-path-length=5000"
	for flag, values := range map[string][2]string{"--max-entry-size": {"1K", "8K"}, "--max-total-size": {"1K", "1M"}, "--max-entries": {"1", "2"}} {
		expect(t, bounded(t, dir, "a.jar", longNames, flag, values[0]), 2, flag)
		expect(t, bounded(t, dir, "a.jar", longNames, flag, values[1]), 0)
	}
}

func TestCyclesEnd(t *testing.T) {
	dir := t.TempDir()
	jar := func(name string, entries ...classgen.Entry) {
		classgen.WriteJar(t, filepath.Join(dir, name), entries...)
	}

	jar("classes.jar", classgen.New("p.A").Extends("p.B"), classgen.New("p.B").Extends("p.A"), classgen.New("p.Self").Extends("p.Self"),
		classgen.NewInterface("p.I").Implements("p.J"), classgen.NewInterface("p.J").Implements("p.I"),
		classgen.New("p.Main").Main(classgen.CallVirtual("p.A", "m", "()V"), classgen.ReadStatic("p.I", "f", "I"), classgen.CallStatic("p.Self", "m", "()V")))
	expect(t, bounded(t, dir, "classes.jar", "--entry=p.Main"), 1, "ClassCircularityError")
	expect(t, bounded(t, dir, "classes", "classes.jar"), 0, "p.Self")

	jar("a.jar", classgen.Manifest("Class-Path: b.jar a.jar ./a.jar loop/a.jar"), api("a"))
	jar("b.jar", classgen.Manifest("Class-Path: a.jar"), api("b"))
	check(t, os.Symlink(".", filepath.Join(dir, "loop")))
	expect(t, bounded(t, dir, "a.jar"), 0, "[duplicate-class]", "b.jar")

	testkit.WriteFiles(t, dir, map[string]string{
		"loaders.toml": "[[loader]]\nname = 'x'\nparent = 'y'\npath = ['a.jar']\n[[loader]]\nname = 'y'\nparent = 'x'\npath = ['b.jar']\n",
		"arguments":    "@arguments",
	})
	expect(t, bounded(t, dir, "--config=loaders.toml"), 2, "loaders.toml:")
	expect(t, bounded(t, dir, "@arguments"), 2, "arguments")

	classgen.WriteDir(t, filepath.Join(dir, "tree"), api())
	check(t, os.Symlink("..", filepath.Join(dir, "tree/p/up")))
	check(t, os.Symlink("self.jar", filepath.Join(dir, "self.jar")))
	expect(t, bounded(t, dir, "tree"), 0, "1 class in 1 source")
	expect(t, bounded(t, dir, "self.jar"), 2, "self.jar: too many levels of symbolic links")
}

func TestPipesAndDevicesDoNotHang(t *testing.T) {
	dir, _ := conflict(t, "1.0")
	classgen.WriteDir(t, filepath.Join(dir, "tree"), classgen.New("q.A"), classgen.Text("META-INF/", ""))
	for _, name := range []string{"pipe.jar", "lib/pipe.jar", "tree/q/Pipe.class", "tree/META-INF/MANIFEST.MF", "pom.xml"} {
		check(t, syscall.Mkfifo(filepath.Join(dir, name), 0o644))
	}
	check(t, os.Symlink("/dev/zero", filepath.Join(dir, "tree/q/Zero.class")))
	expect(t, bounded(t, dir, "tree"), 0, "1 class in 1 source")
	expect(t, bounded(t, dir, "pipe.jar", "--format=sarif"), 2, "pipe.jar: a pipe")
	expect(t, bounded(t, dir, "/dev/zero"), 2, "/dev/zero: a device")
	expect(t, bounded(t, dir, "diff", "pipe.jar", "tree"), 2, "pipe.jar: a pipe")
	expect(t, bounded(t, dir, "lib/*", "--format=sarif"), 0, "legacy-1.0.jar")
	for _, flag := range []string{"--config", "--baseline", "--build-info"} {
		expect(t, bounded(t, dir, "tree", flag, "/dev/zero"), 2, "/dev/zero")
	}
	check(t, syscall.Mkfifo(filepath.Join(dir, "cldoctor.toml"), 0o644))
	expect(t, bounded(t, dir, "tree"), 2, "cldoctor.toml")
}

func TestFiveThousandJarsNeedFewOpenFiles(t *testing.T) {
	dir := t.TempDir()
	for i := range 5000 {
		classgen.WriteJar(t, filepath.Join(dir, "lib", fmt.Sprintf("j%d.jar", i)), classgen.New(fmt.Sprint("p.C", i)))
	}
	// The hard limit goes down too, as Go raises the soft one by itself.
	script := `ulimit -n 1024 && exec "$0" --jobs=2000 --cache-dir=cache 'lib/*'`
	result := testkit.Command{Program: "sh", Args: []string{"-c", script, testkit.Binary(t)}, Dir: dir}.Run(t)
	expect(t, result, 0, "5,000 classes in 5,000 sources")
}

func TestAJarThatKeepsChanging(t *testing.T) {
	dir := t.TempDir()
	var classes []classgen.Entry
	for i := range 3000 {
		classes = append(classes, classgen.New(fmt.Sprint("p.C", i)))
	}
	versions := [][]byte{classgen.Jar(classes...), classgen.Jar(classes[1000:]...)}
	testkit.Binary(t)
	ctx, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			if err := os.WriteFile(filepath.Join(dir, "a.jar"), versions[i%2], 0o644); err != nil {
				t.Error(err)
			}
			time.Sleep(time.Duration(i%10) * time.Millisecond)
		}
	})
	for range 10 {
		if result := bounded(t, dir, "a.jar"); result.Exit == 0 {
			expect(t, result, 0, ",000 classes", "no conflicts found")
		} else {
			expect(t, result, 2, "a.jar")
		}
	}
}

func TestCtrlCStopsAStuckRun(t *testing.T) {
	dir, args := conflict(t, "1.0")
	pipe := filepath.Join(dir, "pipe")
	check(t, syscall.Mkfifo(pipe, 0o644))
	testkit.WriteFiles(t, dir, map[string]string{"out/second.html": ""})
	// Nobody reads the pipe, so the run gets as far as that and no further.
	command := exec.CommandContext(t.Context(), testkit.Binary(t),
		with(args, "--no-cache", "--output=json=out/first.json", "--output=text=pipe", "--output=html=out/second.html")...)
	command.Dir = dir
	check(t, command.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(dir, "out/first.json")); err == nil {
			break
		}
	}
	check(t, command.Process.Signal(os.Interrupt))
	defer time.AfterFunc(10*time.Second, func() { _ = command.Process.Kill() }).Stop()
	_ = command.Wait() // its status is judged below
	files, err := os.ReadDir(filepath.Join(dir, "out"))
	check(t, err)
	if exit := command.ProcessState.ExitCode(); exit != 130 || len(files) != 2 || read(t, dir, "out/second.html") != "" {
		t.Errorf("exit status %d, and the files %v", exit, files)
	}
	testkit.ValidateReport(t, read(t, dir, "out/first.json"))
}
