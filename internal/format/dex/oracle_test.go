//go:build oracle || field

package dex_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/format/dex"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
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
	t.Parallel()
	if !bytes.Equal(droid.Smali(t, 24, smaliSources(t)...), sample(t)) {
		t.Error("run: smali assemble --jobs 1 --api 24 --output testdata/sample.dex testdata/*.smali")
	}
}

func TestDigestIgnoresIndexesButNotCode(t *testing.T) {
	t.Parallel()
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
	if got := dump(t, sample(t)); len(got) != 3 {
		t.Errorf("dexdump finds %d classes in the intact file", len(got))
	}
	for reason, data := range rejected(t) {
		if len(dump(t, data)) > 0 {
			t.Errorf("dexdump accepts a file although %s", reason)
		}
	}
}

func TestRealAppsAgreeWithDexdump(t *testing.T) {
	t.Parallel()
	for _, path := range droid.RealApps(t).All() {
		want := map[string][]string{}
		for _, c := range droid.Dump(t, path) {
			want[c.Name] = c.Facts
		}
		seen, stubs := map[model.Name]bool{}, 0
		for _, entry := range droid.Entries(t, path, func(name string) bool { return strings.HasSuffix(name, ".dex") }) {
			classes, _ := parseAll(t, entry.File().Data)
			for _, c := range classes {
				if got := facts(c); !slices.Equal(got, want[c.Name.Binary()]) {
					t.Fatalf("%s: %s is %q, but dexdump says %q", path, c.Name, got, want[c.Name.Binary()])
				}
				if seen[c.Name] = true; c.APIStub {
					stubs++
				}
			}
		}
		if len(seen) != len(want) || len(want) == 0 {
			t.Errorf("%s has %d classes, but dexdump finds %d", path, len(seen), len(want))
		}
		t.Logf("%s: %d classes agree, of which %d are API stubs", filepath.Base(path), len(seen), stubs)
	}
}

// The class file parser is checked against a JVM, so it can vouch for this one.
func TestDexedLibraryUsesWhatItsClassFilesUse(t *testing.T) {
	t.Parallel()
	jar := testkit.Maven(t, "org.json:json:20210307")[0]
	want := map[model.Name][]string{}
	for _, entry := range droid.Entries(t, jar, func(name string) bool { return strings.HasSuffix(name, ".class") }) {
		c, err := classfile.NewParser().Parse(entry.File().Data)
		if err != nil {
			t.Fatal(err)
		}
		want[c.Name] = memberUses(c)
	}
	data := droid.DexJars(t, 26, jar)
	classes, _ := parseAll(t, data)
	if files, _ := dex.Open(data); len(classes) != len(want) || dex.FirstLevel(files[0].Version) != 26 {
		t.Errorf("got %d classes of %d, in dex version %d", len(classes), len(want), files[0].Version)
	}
	for _, c := range classes {
		for _, use := range want[c.Name] {
			if !slices.Contains(memberUses(c), use) {
				t.Errorf("%s lacks %s", c.Name, use)
			}
		}
		if len(memberUses(c)) > len(want[c.Name]) {
			t.Errorf("%s has uses that its class file lacks", c.Name)
		}
	}
}

func memberUses(c *model.Class) []string {
	var uses []string
	for i, m := range c.Methods {
		for _, use := range c.Code.UsesOf(i) {
			if ref := c.Code.Pool.Refs[use.Ref]; use.Op <= code.New {
				uses = append(uses, fmt.Sprint(m, use.Op, ref.Class, ref.Name, ref.Desc))
			}
		}
	}
	slices.Sort(uses)
	return slices.Compact(uses)
}
