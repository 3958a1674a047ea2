package dex_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

func smaliSources(t *testing.T) []string {
	t.Helper()
	var sources []string
	for _, name := range []string{"Base", "Sample", "Stub"} {
		text, err := os.ReadFile("testdata/" + name + ".smali")
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(text))
	}
	return sources
}

func dump(t *testing.T, data []byte) []droid.Dumped {
	t.Helper()
	return droid.Dump(t, filepath.Join(testkit.WriteFiles(t, t.TempDir(), map[string]string{"a.dex": string(data)}), "a.dex"))
}

func TestSampleIsWhatSmaliMakes(t *testing.T) {
	recording.Start(t)
	if !bytes.Equal(droid.Smali(t, 24, smaliSources(t)...), sample(t)) {
		t.Error("run: smali assemble --jobs 1 --api 24 --output testdata/sample.dex testdata/*.smali")
	}
}

func TestDigestIgnoresIndexesButNotCode(t *testing.T) {
	recording.Start(t)
	sources := smaliSources(t)
	sources[0] = strings.ReplaceAll(sources[0], "IllegalState", "IllegalArgument")
	// This class sorts first, and so moves the index of every name.
	classes, digests := parseAll(t, droid.Smali(t, 21, append(sources, ".class LA;\n.super LAA;\n.field a:LAB;")...))
	originals, originalDigests := parseAll(t, sample(t))
	for i, original := range originals {
		at := slices.IndexFunc(classes, func(c *model.Class) bool { return c.Name == original.Name })
		if same := digests[at] == originalDigests[i]; same == (original.Name.Binary() == "p.Base") {
			t.Errorf("%s: equal digests is %v", original.Name, same)
		}
	}
}

func TestDexdumpRejectsTheSameFiles(t *testing.T) {
	recording.Start(t)
	if got := dump(t, sample(t)); len(got) != 3 {
		t.Errorf("dexdump finds %d classes in the intact file", len(got))
	}
	for reason, data := range rejected(t) {
		if len(dump(t, data)) > 0 {
			t.Errorf("dexdump accepts a file although %s", reason)
		}
	}
}
