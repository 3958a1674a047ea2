// Package droid builds Android fixtures with real tools: dx, smali and aapt2.
// It also asks dexdump, which shares ART's dex opener, what a file holds. A test
// that has started a recording needs none of them.
package droid

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
)

const (
	framework = "/usr/share/android-framework-res/framework-res.apk"
	dx        = "com.jakewharton.android.repackaged:dalvik-dx:16.0.1"
)

// Dex compiles classes into a dex file of version 035.
func Dex(t testing.TB, classes ...cg.Entry) []byte {
	t.Helper()
	return recording.Output(t, recording.Key("dx", dx, recording.Content(cg.Jar(classes...))), func() []byte {
		return DexJars(t, 21, cg.WriteJar(t, filepath.Join(t.TempDir(), "in.jar"), classes...))
	})
}

// DexJars compiles jars for a minSdk, which decides the dex version. dx does not desugar.
func DexJars(t testing.TB, minSDK int, jars ...string) []byte {
	t.Helper()
	options := []string{"com.android.dx.command.Main", "--dex", "--core-library", "--min-sdk-version=" + strconv.Itoa(minSDK)}
	kept := keptPath(t, options, jars)
	if data, err := os.ReadFile(kept); err == nil {
		return data
	}
	out := filepath.Join(t.TempDir(), "classes.dex")
	result := testkit.JDK(t, 17).Run(t, "", slices.Concat([]string{"-cp", testkit.Maven(t, dx)[0]}, options, []string{"--output=" + out}, jars)...)
	if result.Exit != 0 {
		t.Fatalf("dx: %s%s", result.Stdout, result.Stderr)
	}
	data := read(t, out)
	if err := atomicfile.Write(kept, data); err != nil {
		t.Log(err)
	}
	return data
}

// keptPath names the result of one run of dx in the cache, since starting a JVM is most of a test's time.
func keptPath(t testing.TB, options, jars []string) string {
	t.Helper()
	cache, err := fetch.CacheDir()
	if err == nil {
		err = os.MkdirAll(filepath.Join(cache, "dex"), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	key := fmt.Append(nil, dx, options)
	for _, jar := range jars {
		key = fmt.Append(key, sha256.Sum256(read(t, jar)))
	}
	return filepath.Join(cache, "dex", fmt.Sprintf("%x", sha256.Sum256(key)))
}

// Smali assembles classes for an API level, which decides the dex version.
func Smali(t testing.TB, level int, classes ...string) []byte {
	t.Helper()
	return recording.Output(t, recording.Key("smali", level, classes), func() []byte { return assemble(t, level, classes) })
}

func assemble(t testing.TB, level int, classes []string) []byte {
	t.Helper()
	files := map[string]string{}
	for i, text := range classes {
		files[fmt.Sprintf("%d.smali", i)] = text
	}
	dir := testkit.WriteFiles(t, t.TempDir(), files)
	result := testkit.Command{
		Program: "smali", Args: []string{"assemble", "--jobs", "1", "--api", strconv.Itoa(level), "--output", "out.dex", "."},
		Dir: dir, Env: []string{"JAVA_ARGS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"},
	}.Run(t)
	// It exits with 0 after a syntax error.
	data, err := os.ReadFile(filepath.Join(dir, "out.dex"))
	if err != nil {
		t.Fatalf("smali: %s%s", result.Stdout, result.Stderr)
	}
	return data
}

// Manifest compiles the text of an AndroidManifest.xml as an APK holds it.
func Manifest(t testing.TB, text string) []byte {
	t.Helper()
	return link(t, text)
}

// ProtoManifest compiles it as an app bundle holds it.
func ProtoManifest(t testing.TB, text string) []byte {
	t.Helper()
	return link(t, text, "--proto-format")
}

func link(t testing.TB, text string, options ...string) []byte {
	t.Helper()
	return recording.Output(t, recording.Key("aapt2", text, options), func() []byte {
		dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"AndroidManifest.xml": text})
		testkit.Tool(t, dir, "aapt2", append([]string{"link", "-I", framework, "--manifest", "AndroidManifest.xml", "-o", "out.apk"}, options...)...)
		return Entries(t, filepath.Join(dir, "out.apk"), func(name string) bool { return name == "AndroidManifest.xml" })[0].File().Data
	})
}

// Entries returns the wanted files of a zip.
func Entries(t testing.TB, path string, wanted func(name string) bool) []cg.Entry {
	t.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	var entries []cg.Entry
	for _, file := range archive.File {
		if !wanted(file.Name) {
			continue
		}
		data, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, cg.File{Name: file.Name, Data: data})
	}
	return entries
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Dumped is a class as dexdump lists it.
type Dumped struct {
	// Name has dots.
	Name string
	// Facts has "extends p/Base", "implements p/I" and each member with its flags, as in "0x9 m(I)V".
	Facts []string
}

// Dump returns the classes that ART's opener finds in a dex file or an APK, in its order.
func Dump(t testing.TB, path string) []Dumped {
	t.Helper()
	listed := recording.Output(t, recording.Key("dexdump", recording.Content(read(t, path))), func() []byte {
		data, err := json.Marshal(dump(t, path))
		if err != nil {
			t.Fatal(err)
		}
		return data
	})
	var classes []Dumped
	if err := json.Unmarshal(listed, &classes); err != nil {
		t.Fatal(err)
	}
	return classes
}

func dump(t testing.TB, path string) []Dumped {
	t.Helper()
	var classes []Dumped
	var member string
	class := func(descriptor string) string { return descriptor[1 : len(descriptor)-1] }
	for line := range strings.Lines(testkit.Command{Program: "dexdump", Args: []string{path}}.Run(t).Stdout) {
		key, value, _ := strings.Cut(line, " : ")
		key, value = strings.TrimSpace(key), strings.Trim(value, "'\n")
		fact := ""
		switch {
		case key == "Class descriptor":
			classes = append(classes, Dumped{Name: strings.ReplaceAll(class(value), "/", ".")})
		case key == "Superclass":
			fact = "extends " + class(value)
		case strings.HasPrefix(key, "#") && strings.HasPrefix(value, "L"):
			fact = "implements " + class(value)
		case key == "name":
			member = value
		case key == "type" && value[0] == '(':
			member += value
		case key == "type":
			member += ":" + value
		case key == "access":
			flags, _ := strconv.ParseUint(strings.Fields(value)[0], 0, 32)
			fact = fmt.Sprintf("%#x %s", uint16(flags), member)
		}
		if fact != "" {
			last := &classes[len(classes)-1]
			last.Facts = append(last.Facts, fact)
		}
	}
	return classes
}

// DumpNames returns the names of those classes, sorted, each once.
func DumpNames(t testing.TB, path string) []string {
	t.Helper()
	var names []string
	for _, c := range Dump(t, path) {
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
