package droid

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
)

// Resources compiles a manifest and the files under res/ into the entries of an APK. The options are aapt2's for linking.
func Resources(t testing.TB, manifest string, files map[string]string, options ...string) []cg.Entry {
	t.Helper()
	linked := recording.Fixture(t, recording.Key("aapt2", manifest, files, options), func() []byte {
		all := maps.Clone(files)
		all["AndroidManifest.xml"] = manifest
		dir := testkit.WriteFiles(t, t.TempDir(), all)
		testkit.Tool(t, dir, "aapt2", "compile", "--dir", "res", "-o", "res.zip")
		testkit.Tool(t, dir, "aapt2", slices.Concat([]string{"link", "-I", framework, "--manifest", "AndroidManifest.xml", "-o", "out.apk", "res.zip"}, options)...)
		return read(t, filepath.Join(dir, "out.apk"))
	})
	path := filepath.Join(t.TempDir(), "out.apk")
	if err := os.WriteFile(path, linked, 0o644); err != nil {
		t.Fatal(err)
	}
	return Entries(t, path, func(string) bool { return true })
}

// Library is a shared library to compile.
type Library struct {
	Functions, Needs []string
	// Narrow makes it one of 32 bits.
	Narrow bool
}

// Compile runs the C compiler, for this machine's processor.
func (l Library) Compile(t testing.TB) []byte {
	t.Helper()
	return recording.Fixture(t, recording.Key("cc", l.Functions, l.Needs, l.Narrow), func() []byte {
		var source string
		for _, function := range l.Functions {
			source += "void " + function + "(void) {}\n"
		}
		dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"library.c": source, "empty.c": ""})
		options := []string{"-shared", "-fPIC", "-nostdlib", "-s", "-Wl,--no-as-needed"}
		if l.Narrow {
			options = append(options, "-m32")
		}
		for _, needed := range l.Needs {
			testkit.Tool(t, dir, "cc", slices.Concat(options, []string{"empty.c", "-Wl,-soname," + needed, "-o", needed})...)
		}
		testkit.Tool(t, dir, "cc", slices.Concat(options, []string{"library.c", "-o", "out.so"}, l.Needs)...)
		return read(t, filepath.Join(dir, "out.so"))
	})
}
