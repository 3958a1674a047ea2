package analyzers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// release is a library with the coordinates group:artifact:version.
type release struct {
	id      string
	needs   []string
	entries []cg.Entry
}

func released(id string, entries ...cg.Entry) release { return release{id: id, entries: entries} }

func (r release) needing(ids ...string) release {
	r.needs = ids
	return r
}

func (r release) stem() string { return strings.Join(strings.Split(r.id, ":")[1:], "-") }

func (r release) pom() string {
	xml := func(id string) string {
		c := strings.Split(id, ":")
		return fmt.Sprintf("<groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>", c[0], c[1], c[2])
	}
	text := "<project>" + xml(r.id) + "<dependencies>"
	for _, id := range r.needs {
		text += "<dependency>" + xml(id) + "</dependency>"
	}
	return text + "</dependencies></project>"
}

func (r release) files() []cg.Entry {
	c := strings.Split(r.id, ":")
	return append(slices.Clone(r.entries), cg.Pom(c[0], c[1], c[2]), cg.Text("META-INF/maven/"+c[0]+"/"+c[1]+"/pom.xml", r.pom()))
}

// repository returns options that name a new one with these releases.
func repository(t *testing.T, releases ...release) cldoctor.Options {
	root := t.TempDir()
	for _, r := range releases {
		c := strings.Split(r.id, ":")
		dir := filepath.Join(root, strings.ReplaceAll(c[0], ".", "/"), c[1], c[2])
		cg.WriteDir(t, dir, cg.Text(r.stem()+".pom", r.pom()))
		cg.WriteJar(t, filepath.Join(dir, r.stem()+".jar"), r.files()...)
	}
	return cldoctor.Options{Repositories: []string{root}, Release: 17}
}

// program calls the method run of each class, and has these libraries.
func program(classes string, releases ...release) jars {
	var calls []cg.Op
	for class := range strings.FieldsSeq(classes) {
		calls = append(calls, cg.Sometimes(run(class)))
	}
	files := jars{"main.jar": {app(calls...)}}
	for _, r := range releases {
		files[r.stem()+".jar"] = r.files()
	}
	return files
}

func run(class string) cg.Op { return cg.CallStatic(class, "run", "()V") }

func runs(class string, body ...cg.Op) *cg.Class {
	return cg.New(class).Constructor().Method(cg.Public|cg.Static, "run", "()V", body...)
}

// cures gives the severity and the fix of each finding that is more than a note.
func cures(r *model.Report) string {
	var lines []string
	for _, f := range r.Findings {
		if f.Severity == model.Note {
			continue
		}
		line := fmt.Sprintf("%s: %s", f.Severity, f.Fix.Text)
		if f.Fix.Verified {
			line += " (checked)"
		}
		if f.Fix.Candidates != nil {
			line += fmt.Sprint(" ", f.Fix.Candidates)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

var (
	base1 = released("org.base:base:1.0", cg.New("org.base.Util"), runs("org.base.Old"))
	base2 = released("org.base:base:2.0", runs("org.base.Util"), runs("org.base.New"), runs("org.base.Old"))
	base3 = released("org.base:base:3.0", runs("org.base.Util"), runs("org.base.New"))
	web   = released("com.web:web:5.0", runs("com.web.Web", run("org.base.Util"))).needing(base2.id)
	rpc   = released("io.rpc:rpc:7.0", runs("io.rpc.Rpc", run("org.base.New"))).needing(base2.id)
	aged  = released("net.aged:aged:1.0", runs("net.aged.Aged", run("org.base.Old"))).needing(base1.id)
)

func TestVersionsThatCure(t *testing.T) {
	web6 := released("com.web:web:6.0", web.entries...).needing(base3.id)
	aged2 := released("net.aged:aged:2.0", runs("net.aged.Aged")).needing(base3.id)
	helper := released("org.help:help:1.0", runs("org.help.Help"))
	needy := released(base2.id, runs("org.base.Util", run("org.help.Help"))).needing(helper.id)
	addOn := func(version string) release {
		return released("org.base:base-addon:"+version, runs("org.base.addon.AddOn")).needing("org.base:base:" + version)
	}
	other1, other2 := released("org.other:other:1.0", cg.New("org.other.Other")), released("org.other:other:2.0", runs("org.other.Other"))
	both := released("com.web:web:5.0", runs("com.web.Web", cg.Sometimes(run("org.base.Util")), run("org.other.Other"))).needing(base2.id, other2.id)
	ranged := released("com.web:web:5.0", web.entries[0], cg.Manifest(`Import-Package: org.base;version="[2.0,3)"`))
	exporting := released(base1.id, base1.entries[0], cg.Manifest(`Export-Package: org.base;version="1.0.0"`))
	json := func(scala, method string) release {
		return released("io.json:json_"+scala+":1.0", runs("io.json.Json", cg.CallStatic("scala.Predef", method, "()V"))).needing("org.scala-lang:scala-library:" + scala + ".1")
	}
	scala := released("org.scala-lang:scala-library:2.13.1", runs("scala.Predef"))
	for _, c := range []struct {
		name   string
		jars   jars
		atHand []release
		want   string
	}{
		{"nothing is skewed", program("com.web.Web io.rpc.Rpc", base2, web, rpc), []release{base1, base3}, ""},
		{"two callers, a member and a class", program("com.web.Web io.rpc.Rpc", base1, web, rpc), []release{base2}, "error: set org.base:base to 2.0 (checked)"},
		{"the jar is not at hand", program("com.web.Web io.rpc.Rpc", base1, web, rpc), nil, "error: set org.base:base to 2.0 [org.base:base:2.0]"},
		{"only the application calls it", program("org.base.Util", base1), []release{base2, base3}, "error: set org.base:base to 2.0 (checked)"},
		{
			"the highest request breaks another caller", program("com.web.Web io.rpc.Rpc net.aged.Aged", base1, web6, rpc, aged), []release{base2, base3},
			"error: set org.base:base to 2.0 (checked)",
		},
		{
			"no version suits both", program("com.web.Web net.aged.Aged", base1, web6, aged), []release{base3},
			"error: use the version of base-1.0.jar that web-6.0.jar was compiled against, or another version of web-6.0.jar",
		},
		{
			"the caller is too old", program("net.aged.Aged com.web.Web", base3, web6, aged), []release{base1, aged2},
			"error: aged 1.0 is too old for base 3.0, so raise it: set net.aged:aged to 2.0 (checked)",
		},
		{"and no later one is known", program("net.aged.Aged com.web.Web", base3, web6, aged), []release{base1}, "error: aged 1.0 is too old for base 3.0, so raise it"},
		{"a family moves as one", program("com.web.Web", base1, addOn("1.0"), web), []release{base2, addOn("2.0")}, "error: set org.base:base, base-addon to 2.0 (checked)"},
		{
			"the version brings a dependency", program("com.web.Web", base1, web), []release{needy, helper},
			"error: set org.base:base to 2.0, and add org.help:help:1.0 (checked)",
		},
		{"a dependency is absent", program("com.web.Web io.rpc.Rpc", web, rpc), []release{base2}, "error: add org.base:base:2.0 (checked)"},
		{
			"one caller of two skewed libraries", program("com.web.Web", base1, other1, both), []release{base2, other2},
			"error: set org.base:base to 2.0 (checked); error: set org.other:other to 2.0 (checked)",
		},
		{"a manifest's range", program("com.web.Web", exporting, ranged), nil, "error: set org.base:base to 2.0 [org.base:base:2.0]"},
		{
			"Scala's suffix", program("io.json.Json", scala, json("2.12", "gone")), []release{json("2.13", "run")},
			"error: json_2.12 1.0 is too old for scala-library 2.13.1, so raise it: use io.json:json_2.13:1.0 in place of json_2.12 (checked)",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := cures(check(t, c.jars, "", repository(t, c.atHand...))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestSkewSaysWhoAskedForWhat(t *testing.T) {
	f := check(t, program("com.web.Web io.rpc.Rpc", base1, web, rpc), "", repository(t, base2)).Findings[0]
	pin := model.Pin{Group: "org.base", Artifact: "base", Version: "2.0", Replaces: "1.0", Source: "base-1.0.jar"}
	if f.Fix.Action != model.SetVersion || !slices.Equal(f.Fix.Set, []model.Pin{pin}) || f.Sources[0] != pin.Source || len(f.Failures) != 2 ||
		!slices.Contains(f.Notes, "rpc 7.0 asks for base 2.0, and 1.0 is present") || !strings.HasPrefix(f.Message, "base 1.0 does not fit ") {
		t.Errorf("%+v\n%+v", f, f.Fix)
	}
}

func TestDamagedCandidateIsNoProblemOfTheScan(t *testing.T) {
	options := repository(t, base2)
	if err := os.WriteFile(filepath.Join(options.Repositories[0], "org/base/base/2.0/base-2.0.jar"), []byte("<html>"), 0o644); err != nil {
		t.Fatal(err)
	}
	if r := check(t, program("com.web.Web", base1, web), "", options); !r.Complete || cures(r) != "error: set org.base:base to 2.0" {
		t.Error(cures(r), r.Problems)
	}
}

// merging has two callers of an old library, and one library that does without two packages.
func merging() jars {
	lean := released("org.lean:lean:1.0", runs("org.lean.Lean", run("com.first.Gone"), run("net.second.Gone")))
	return program("com.web.Web io.rpc.Rpc", base1, web, rpc, lean)
}

func TestBaselineFromBeforeFindingsMerged(t *testing.T) {
	options := repository(t, base2)
	var err error
	if options.Baseline, err = filepath.Abs("testdata/baseline-1-unmerged.json"); err != nil {
		t.Fatal(err)
	}
	if r := check(t, merging(), "", options); len(r.Findings) != 0 || len(r.Accepted) != 2 || len(r.Stale) != 0 {
		t.Errorf("open: %s; %d accepted; stale: %v", outline(r), len(r.Accepted), r.Stale)
	}
	late := released("org.late:late:1.0", runs("org.late.Late", run("org.base.Util"))).needing(base2.id)
	files := merging()
	files["late-1.0.jar"], files["main.jar"] = late.files(), program("com.web.Web io.rpc.Rpc org.late.Late")["main.jar"]
	if r := check(t, files, "", options); len(r.Findings) != 1 || !strings.Contains(r.Findings[0].Notes[0], "from org.late.Late") {
		t.Errorf("a new caller is accepted: %+v", r.Findings)
	}
}

func TestIgnoresOfPairsStillHold(t *testing.T) {
	const loader = "[[loader]]\nname = 'app'\npath = ['main.jar', 'base-1.0.jar', 'web-5.0.jar', 'rpc-7.0.jar']\n"
	ignore := func(rule string) string { return "[[ignore]]\nreason = 'known'\nrule = '" + rule + "'\n" }
	files := program("com.web.Web io.rpc.Rpc", base1, web, rpc)
	ofWeb := ignore("linkage-error") + "sources = ['web-*', 'base-*']\n"
	if r := check(t, files, loader+ofWeb, repository(t, base2)); len(r.Findings) != 1 || len(r.Stale) != 0 {
		t.Errorf("one of two pairs: %s; stale: %v", outline(r), r.Stale)
	}
	if r := check(t, files, loader+ofWeb+ignore("missing-class")+"sources = ['rpc-*']\n", repository(t, base2)); len(r.Findings) != 0 || len(r.Stale) != 0 {
		t.Errorf("both pairs: %s; stale: %v", outline(r), r.Stale)
	}
}
