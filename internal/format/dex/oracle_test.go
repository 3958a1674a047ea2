//go:build oracle || field

package dex_test

import (
	"fmt"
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
