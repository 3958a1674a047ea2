package testkit

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
	"github.com/cldoctor/cldoctor/model"
)

// Binary returns the path of cldoctor, built from the checkout.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	check(t, err)
	return path
}

// build keeps one binary for each checkout, so that go links it only after a change.
var build = sync.OnceValues(func() (string, error) {
	root, err := fetch.Root()
	if err != nil {
		return "", err
	}
	cache, err := fetch.CacheDir()
	if err != nil {
		return "", err
	}
	key := sha256.Sum256([]byte(root))
	dir := filepath.Join(cache, "bin", fmt.Sprintf("%x", key[:6]))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	path := filepath.Join(dir, "cldoctor")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	command := exec.Command("go", "build", "-o", path, "./cmd/cldoctor")
	command.Dir, command.Env = root, startingEnvironment
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building cldoctor: %w\n%s", err, output)
	}
	return path, watchSources(root)
})

// startingEnvironment is free of what tests have set since.
var startingEnvironment = os.Environ()

// watchSources looks at the files that the binary is built from. go test notes
// each file that a test looks at, and so drops its cached result when one changes.
func watchSources(root string) error {
	const files = `{{if and .Module .Module.Main}}{{$dir := .Dir}}{{range .GoFiles}}{{$dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$dir}}/{{.}}
{{end}}{{end}}`
	command := exec.Command("go", "list", "-deps", "-f", files, "./cmd/cldoctor")
	command.Dir, command.Env = root, startingEnvironment
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("listing the sources of cldoctor: %w", err)
	}
	for line := range strings.Lines(string(output)) {
		if _, err := os.Stat(strings.TrimSpace(line)); err != nil {
			return err
		}
	}
	return nil
}

// Run runs cldoctor in dir.
func Run(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	return Command{Args: args, Dir: dir}.Run(t)
}

// Check runs cldoctor check in dir, and returns the report and the exit status.
func Check(t testing.TB, dir string, args ...string) (*model.Report, int) {
	t.Helper()
	result := Run(t, dir, append([]string{"check", "--format", "json"}, args...)...)
	var report model.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatalf("cldoctor check %s: exit status %d and no report: %v\n%s", strings.Join(args, " "), result.Exit, err, result.Stderr)
	}
	return &report, result.Exit
}

// Row is a line of cldoctor classes. A null is an empty string.
type Row struct {
	Loader     string   `json:"loader"`
	Class      string   `json:"class"`
	DefinedBy  string   `json:"defined_by"`
	Source     string   `json:"source"`
	Throws     string   `json:"throws"`
	Candidates []string `json:"candidates"`
}

// Classes runs cldoctor classes in dir, and returns its rows.
func Classes(t testing.TB, dir string, args ...string) []Row {
	t.Helper()
	result := Run(t, dir, append([]string{"classes", "--format", "json"}, args...)...)
	if result.Exit != 0 {
		t.Fatalf("cldoctor classes %s: exit status %d\n%s", strings.Join(args, " "), result.Exit, result.Stderr)
	}
	return result.Rows(t)
}

// Rows reads the output of cldoctor classes --format json.
func (r Result) Rows(t testing.TB) []Row {
	t.Helper()
	var rows []Row
	for decoder := json.NewDecoder(strings.NewReader(r.Stdout)); decoder.More(); {
		var row Row
		check(t, decoder.Decode(&row))
		rows = append(rows, row)
	}
	return rows
}
