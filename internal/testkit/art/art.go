// Package art asks a real ART which copy of a class it loads, and what its code throws.
//
// The runtime is Debian's build of Android 11, over the core library of Android 10. It has no
// android.* classes and hardly any native methods. It runs with the build tag field, and with
// the tag oracle for what a test's recording lacks.
package art

import (
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
)

// Level is the API level of the runtime, and Target the targetSdkVersion of the code that it runs.
const Level, Target = 30, 34

const dx = "com.jakewharton.android.repackaged:dalvik-dx:16.0.1"

//go:embed tools/Dexer.java
var dexerSource string

// Job asks the first loader of a class loader context for classes, and calls their static run().
type Job struct {
	// Context has relative paths, such as DLC[plugin.dex];PCL[host.apk].
	Context string
	Classes []string
}

// Answer is what became of one class.
type Answer struct {
	// File defines it: Boot, the base name of a dex file or an APK, or nothing if it does not load.
	File string
	// Throws is the throwable's simple name; empty if run returns.
	Throws string
}

// Boot is the File of a class on the boot class path.
const Boot = "core.dex"

// Ask returns the answers to each job, about files in dir.
func Ask(t testing.TB, dir string, jobs []Job) [][]Answer {
	t.Helper()
	var lines strings.Builder
	for _, job := range jobs {
		lines.WriteString(job.Context + " " + strings.Join(job.Classes, " ") + "\n")
	}
	words := strings.Fields(string(consult(t, recording.Key("art", Target, lines.String(), contents(t, dir)), func() []byte {
		home := build(t)
		command := testkit.Command{Program: filepath.Join(home, "runner"), Args: []string{filepath.Join(home, Boot), strconv.Itoa(Target)}, Dir: dir, Stdin: lines.String()}
		for _, name := range []string{"ROOT", "ART_ROOT", "I18N_ROOT", "DATA"} {
			command.Env = append(command.Env, "ANDROID_"+name+"="+t.TempDir())
		}
		result := command.Run(t)
		if result.Exit != 0 {
			t.Fatalf("ART: %s", result.Stderr[max(0, len(result.Stderr)-4000):])
		}
		return []byte(result.Stdout)
	})))
	answers := make([][]Answer, len(jobs))
	for i, job := range jobs {
		for range job.Classes {
			file, thrown := strings.TrimPrefix(words[0], "-"), strings.TrimPrefix(words[1], "-")
			answers[i], words = append(answers[i], Answer{file, thrown[strings.LastIndexByte(thrown, '.')+1:]}), words[2:]
		}
	}
	return answers
}

func contents(t testing.TB, dir string) (files []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		files = append(files, entry.Name(), recording.Content(read(t, filepath.Join(dir, entry.Name()))))
	}
	return files
}

// Dex compiles many sets of classes with one run of dx. It asks classes for them only if
// the recording is not used, so key must change with whatever that compiles.
func Dex(t testing.TB, key string, names []string, classes func() map[string][]cg.Entry) map[string][]byte {
	t.Helper()
	compiled := sync.OnceValue(func() string {
		dir, sets := testkit.WriteFiles(t, t.TempDir(), map[string]string{"Dexer.java": dexerSource}), classes()
		for name, entries := range sets {
			cg.WriteDir(t, filepath.Join(dir, name), entries...)
		}
		args := append([]string{"-cp", testkit.Maven(t, dx)[0], "Dexer.java"}, slices.Sorted(maps.Keys(sets))...)
		if result := testkit.JDK(t, 17).Run(t, dir, args...); result.Exit != 0 {
			t.Fatalf("dx: %s%s", result.Stdout, result.Stderr)
		}
		return dir
	})
	files, prefix := map[string][]byte{}, recording.Key("dx", dx, dexerSource, key)
	for _, name := range names {
		files[name] = recording.Output(t, prefix+"/"+name, func() []byte { return read(t, filepath.Join(compiled(), name+".dex")) })
	}
	return files
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
