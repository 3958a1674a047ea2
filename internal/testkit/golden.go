package testkit

import (
	"os"
	"strings"
	"testing"
)

// Golden compares text with the content of a file. With CLDOCTOR_UPDATE=1 it
// writes the file instead.
func Golden(t testing.TB, path, got string) {
	t.Helper()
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
