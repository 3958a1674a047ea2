package testkit

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

const asCommandVariable = "CLDOCTOR_TEST_AS_COMMAND"

var scratch string

// Scratch returns a directory that outlives each test, for what several share. It needs Main.
func Scratch() string { return scratch }

// Main is a TestMain that lets the test binary stand in for cldoctor; pass it
// command.Run. Each run is then a process with its own working directory and
// environment, nothing has to be built, and go test -cover counts what it executes.
func Main(m *testing.M, run func(ctx context.Context, args []string, stdout, stderr io.Writer) int) {
	if os.Getenv(asCommandVariable) != "" {
		os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
	}
	var err error
	if scratch, err = os.MkdirTemp("", "cldoctor-test-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// cldoctor returns the program that runs as cldoctor, and its settings. Tests
// neither read nor fill the user's own cache of parsed archives.
func cldoctor(t testing.TB) (program string, env []string) {
	t.Helper()
	if scratch == "" {
		program = Binary(t)
		return program, []string{"XDG_CACHE_HOME=" + filepath.Join(filepath.Dir(program), "cache")}
	}
	program, err := os.Executable()
	check(t, err)
	// A binary with the race detector would sleep for a second before it exits.
	return program, []string{"XDG_CACHE_HOME=" + filepath.Join(scratch, "cache"), asCommandVariable + "=1", "GORACE=atexit_sleep_ms=0"}
}
