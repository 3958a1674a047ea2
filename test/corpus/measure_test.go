package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func TestLinkageFailure(t *testing.T) {
	const missing = "java.lang.NoClassDefFoundError: p/Gone"
	for name, c := range map[string]struct {
		exit                   int
		output, harmless, want string
	}{
		"thrown in main":      {1, mainThrew + " " + missing + "\n", "", missing},
		"a cause":             {1, mainThrew + " p.Failed\nCaused by: " + missing + "\n", "", missing},
		"in the server's log": {-1, missing + "\n" + mainThrew + " java.io.IOException\n\tat app.Ask.get\n", "", missing},
		"hung":                {-1, missing + "\n", "", ""},
		"survived":            {0, missing + "\n", "", ""},
		"always logged":       {1, missing + "\n", missing, ""},
		"logged, then other":  {1, missing + "\n" + mainThrew + " p.Failed\n", "", ""},
		"an initialiser":      {1, mainThrew + " java.lang.ExceptionInInitializerError\nCaused by: p.Failed\n", "", ""},
	} {
		if got := (outcome{Exit: c.exit, output: c.output}).linkageFailure(c.harmless); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestThresholds(t *testing.T) {
	enough := tally{quiet: share{19, 20}, dropped: share{5, 5}, swapped: share{4, 5}, warnings: []int{0, 1, 9}}
	for name, c := range map[string]struct {
		results
		want bool
	}{
		"just enough":     {results{open: enough, aside: enough, reach: []programReach{{"p", share{9, 10}}}}, true},
		"false errors":    {results{open: tally{quiet: share{18, 20}}}, false},
		"misses aside":    {results{open: enough, aside: tally{swapped: share{8, 10}}}, false},
		"many warnings":   {results{open: tally{warnings: []int{1, 2}}}, false},
		"too few methods": {results{reach: []programReach{{"p", share{89, 100}}}}, false},
	} {
		if got := c.meetThresholds(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// A table that was edited without -update would fail only in make corpus, which CI does not run.
func TestTablesArePinned(t *testing.T) {
	root, err := fetch.Root()
	if err != nil {
		t.Fatal(err)
	}
	c := &corpus{root: root}
	if c.table, err = readTable(); err != nil {
		t.Fatal(err)
	}
	if err := c.readClassPaths(); err != nil {
		t.Fatal(err)
	}
	mutants, err := c.readMutants()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(root, "testdata", "pins", "corpus.txt"))
	if err != nil {
		t.Fatal(err)
	}
	pinned := map[artifact]bool{}
	for _, word := range strings.Fields(string(text)) {
		pinned[artifact(word)] = true
	}
	for _, s := range slices.Concat(unchanged(c.Programs), unchanged(c.Cases), mutants) {
		if len(s.jars) == 0 || s.isMutant() && !slices.Contains(s.jars, s.changed) {
			t.Errorf("%s does not fit classpaths.txt", s)
		}
		for _, jar := range s.classPath() {
			if !pinned[jar] || !pinned[jar.pom()] {
				t.Errorf("%s: %s or its POM has no pin", s, jar)
			}
		}
	}
}
