//go:build unix

package atomicfile

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func TestKeepsLinkAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("target", []byte("old"), 0o640))
	check(t, os.Symlink("target", "link"))
	check(t, Write("link", []byte("new")))
	info, err := os.Stat("target")
	check(t, err)
	if files, _ := os.ReadDir("."); read(t, "target") != "new" || info.Mode().Perm() != 0o640 || len(files) != 2 {
		t.Errorf("got %q, %v and %v", read(t, "target"), info.Mode(), files)
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Symlink("loop", "loop"))
	for path, cause := range map[string]string{"loop": "symbolic links", "no/folder": "no such file", ".": "is a directory"} {
		if err := Write(path, nil); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestADanglingLinkIsFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Symlink("target", "link"))
	if !Same("link", "./target") || Same("link", "other") {
		t.Error("Same does not follow the link")
	}
	check(t, Write("link", []byte("new")))
	if read(t, "target") != "new" {
		t.Error("the link was replaced")
	}
}

func TestADescriptorIsAddedTo(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	defer log.Close()
	_, err = log.WriteString("before\n")
	check(t, err)
	path := fmt.Sprint("/dev/fd/", log.Fd())
	check(t, Check(path, func(string) error { return os.ErrInvalid }))
	check(t, Write(path, []byte("report\n")))
	if got := read(t, log.Name()); got != "before\nreport\n" {
		t.Errorf("got %q", got)
	}
}

// The test runs itself as a child that rewrites one file for ever, and kills it.
func TestAKillLeavesAWholeFile(t *testing.T) {
	const variable, size = "ATOMICFILE_TEST_TARGET", 4 << 20
	if path := os.Getenv(variable); path != "" {
		versions := [][]byte{bytes.Repeat([]byte("a"), size), bytes.Repeat([]byte("b"), size)}
		for i := 0; ; i++ {
			check(t, Write(path, versions[i%2]))
		}
	}
	for round := range 8 {
		path := filepath.Join(t.TempDir(), "baseline.json")
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+path)
		check(t, child.Start())
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if _, err := os.Stat(path); err == nil {
				break
			}
		}
		time.Sleep(time.Duration(round) * time.Millisecond)
		check(t, child.Process.Kill())
		_ = child.Wait() // it was killed
		if text := read(t, path); len(text) != size || strings.Count(text, text[:1]) != size {
			t.Fatalf("the file has %d bytes, or parts of two versions", len(text))
		}
	}
}
