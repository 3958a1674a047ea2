package testkit

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A frozen sample has the version of its format in its name.
var frozen = regexp.MustCompile(`-\d+[-.]`)

// Golden compares text with the content of a file. With CLDOCTOR_UPDATE=1 it
// writes the file instead, so it refuses a frozen sample.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if frozen.MatchString(filepath.Base(path)) {
		t.Fatalf("%s is the sample of a stored format: read it, and never write it", path)
	}
	if os.Getenv("CLDOCTOR_UPDATE") != "" {
		check(t, os.WriteFile(path, []byte(got), 0o644))
		return
	}
	data, err := os.ReadFile(path)
	check(t, err)
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
	gotLines, wantLines = append(gotLines, "(the end)"), append(wantLines, "(the end)")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d differs; make golden rewrites it\n got: %s\nwant: %s", path, i+1, gotLines[i], wantLines[i])
		}
	}
}
