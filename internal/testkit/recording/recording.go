// Package recording keeps what real tools say about our own fixtures, so that
// tests can use it with Go alone.
//
// Without a build tag, a test replays its recording. With the tag oracle the tools
// run, and must say what is recorded. make record rewrites the recordings.
package recording

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const advice = "if a fixture has changed, run make record"

// tape is the recording of one test, with its subtests.
type tape struct {
	sync.Mutex
	path           string
	recorded, used map[string][]byte
	// outdated keeps one change from being reported for every output.
	outdated bool
}

// tapes are by the name of their test.
var tapes sync.Map

func isRecording() bool { return Live && os.Getenv("CLDOCTOR_RECORD") != "" }

// Start gives the test a recording in testdata/recordings. No third-party file may pass through it.
func Start(t *testing.T) {
	t.Helper()
	name := strings.ReplaceAll(t.Name(), "/", "-") + ".tar.gz"
	tape := &tape{path: filepath.Join("testdata", "recordings", name), used: map[string][]byte{}}
	var err error
	if tape.recorded, err = read(tape.path); err != nil && !errors.Is(err, fs.ErrNotExist) && !isRecording() {
		t.Fatalf("%v; %s", err, advice)
	}
	tapes.Store(t.Name(), tape)
	t.Cleanup(func() {
		tapes.Delete(t.Name())
		if isRecording() {
			tape.save(t)
		}
	})
}

// save keeps a failing test's outputs too, since they may be the right answers that the product lacks.
func (tape *tape) save(t *testing.T) {
	outputs := tape.used
	if isPartial := t.Failed() || strings.Contains(flag.Lookup("test.run").Value.String(), "/"); isPartial {
		outputs = maps.Clone(tape.recorded)
		maps.Copy(outputs, tape.used)
	}
	if !maps.EqualFunc(outputs, tape.recorded, bytes.Equal) {
		if err := write(tape.path, outputs); err != nil {
			t.Error(err)
		}
	}
}

func tapeOf(t testing.TB) *tape {
	for name := t.Name(); name != "."; name = path.Dir(name) {
		if found, ok := tapes.Load(name); ok {
			return found.(*tape)
		}
	}
	return nil
}

// Started reports whether the test has a recording.
func Started(t testing.TB) bool { return tapeOf(t) != nil }

// Output returns what run does, from the tool or from the recording. The key must
// change with every input of the tool: see Key.
func Output(t testing.TB, key string, run func() []byte) []byte {
	t.Helper()
	tape := tapeOf(t)
	switch {
	case tape == nil && Live:
		return run()
	case tape == nil:
		t.Fatalf("%s needs a real tool: use the build tag oracle, or recording.Start", t.Name())
		return nil
	}
	recorded, found := tape.recorded[key]
	if !Live {
		if !found {
			t.Fatalf("%s lacks %s; %s", tape.path, key, advice)
		}
		return bytes.Clone(recorded)
	}
	output := run()
	tape.Lock()
	defer tape.Unlock()
	tape.used[key] = bytes.Clone(output)
	if !isRecording() && !tape.outdated && (!found || !bytes.Equal(output, recorded)) {
		tape.outdated = true
		t.Errorf("%s is outdated; %s\n%s is %.200q\nand was recorded as %.200q", tape.path, advice, key, output, recorded)
	}
	return output
}

// Fixture is Output for a tool that never makes the same twice, such as one that
// generates keys. What is recorded is used even where the tool is at hand.
func Fixture(t testing.TB, key string, run func() []byte) []byte {
	t.Helper()
	if tape := tapeOf(t); tape != nil && tape.recorded[key] != nil {
		run = func() []byte { return bytes.Clone(tape.recorded[key]) }
	}
	return Output(t, key, run)
}
