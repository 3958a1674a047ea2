package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// stored is a file of format version 1, which every later cldoctor must read.
const stored = "testdata/baseline-1.json"

func everyRule(string) bool { return true }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample is a report of a contest and a missing class, whose jars lie in dir.
func sample(dir, version string) *model.Report {
	r := &model.Report{Complete: true, Deployables: []model.DeployableInfo{{Name: "app", Identity: "app"}}, Sources: map[string]model.SourceInfo{}}
	jar := func(library string) string {
		name := dir + library + "-" + version + ".jar"
		r.Sources[name] = model.SourceInfo{Library: library}
		return name
	}
	r.Findings = []model.Finding{{
		Rule: "missing-class", Severity: model.Note, Fingerprint: "00000000000000b2", Deployable: "app", Loader: "app",
		Classes: []string{"q.Optional"}, Sources: []string{jar("json")},
		Failures: []model.Failure{{Throws: "NoClassDefFoundError", From: "org.json.V" + version, Class: "q.Optional", Severity: model.Note}},
	}, {
		Rule: "duplicate-class", Severity: model.Warning, Fingerprint: "00000000000000a1", Deployable: "app", Loader: "app",
		Difference: model.SameAPI, Classes: []string{"org.json.JSONArray"}, Contest: &model.Contest{Winner: new(jar("android-json")), Hidden: []string{jar("json")}},
		Failures: []model.Failure{{Throws: "NoSuchMethodError", From: "com.acme.Main$1", Class: "org.json.JSONArray", Member: "isEmpty()Z", Severity: model.Warning}},
	}}
	return r
}

func TestWritesTheStoredForm(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	_, err := Write(path, sample("lib/", "1.0"), true, everyRule)
	check(t, err)
	written, err := os.ReadFile(path)
	check(t, err)
	testkit.Golden(t, "testdata/written.json", string(written))
}

func TestTheStoredWinnerDifferenceAndSizeCount(t *testing.T) {
	for note, change := range map[string]func(f *model.Finding){
		"android-json won":      func(f *model.Finding) { f.Winner, f.Hidden = &f.Hidden[0], []string{*f.Winner} },
		"the order was defined": func(f *model.Finding) { f.Winner, f.Hidden = nil, append(f.Hidden, *f.Winner) },
		"had the same API":      func(f *model.Finding) { f.Difference = model.DifferentAPI },
		"only 1 class":          func(f *model.Finding) { f.Classes = make([]string, 4) },
	} {
		file, err := Read("testdata/baseline-1-winner.json")
		check(t, err)
		r := sample("", "2.0")
		change(&r.Findings[1])
		if file.Apply(r, everyRule); len(r.Findings) != 1 || !strings.Contains(r.Findings[0].Notes[0], note) {
			t.Errorf("%s: got %+v", note, r.Findings)
		}
	}
}

func TestWhatTheStoredBaselineAccepts(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(f *model.Finding)
		// note is part of what the finding then says; empty if it is accepted.
		note string
	}{
		{"nothing", func(*model.Finding) {}, ""},
		{"another inner class", func(f *model.Finding) { f.Failures[0].From = "com.acme.Main$2" }, ""},
		{"a failure is cured", func(f *model.Finding) { f.Failures, f.Severity = nil, model.Note }, ""},
		{"a new failure that is caught", func(f *model.Finding) {
			f.Failures = append(f.Failures, model.Failure{Throws: "NoClassDefFoundError", Class: "q.Other", Severity: model.Note})
		}, ""},
		{"a copy is gone", func(f *model.Finding) { f.Hidden, f.Fingerprint = nil, "other" }, ""},
		{"a third copy", func(f *model.Finding) { f.Hidden = append(f.Hidden, f.Hidden[0]) }, "it had only 2 copies"},
		{"a new failure", func(f *model.Finding) { f.Failures[0].Member = "clear()V" }, "JSONArray.clear()V from com.acme.Main"},
		{"a raised severity", func(f *model.Finding) { f.Severity = model.Error }, "it was only a warning"},
	} {
		file, err := Read(stored)
		check(t, err)
		r := sample(`C:\other checkout\`, "2.0")
		c.change(&r.Findings[1])
		file.Apply(r, everyRule)
		accepted := len(r.Findings) == 0 && len(r.Accepted) == 2
		if len(r.Stale) > 0 || accepted != (c.note == "") || !accepted && !strings.Contains(r.Findings[0].Notes[0], c.note) {
			t.Errorf("%s: got %+v, and stale %+v", c.name, r.Findings, r.Stale)
		}
	}
}

func TestOnlyAFullScanMakesAnEntryStale(t *testing.T) {
	file, err := Read(stored)
	check(t, err)
	stale := func(complete bool, ran func(string) bool) []model.StaleEntry {
		r := sample("", "1.0")
		r.Findings, r.Complete = r.Findings[:1], complete
		file.Apply(r, ran)
		return r.Stale
	}
	want := model.StaleEntry{Kind: model.ByBaseline, Rule: "duplicate-class", Entry: "duplicate-class of android-json, json", Location: model.Location{File: stored, Line: 13}}
	if got := stale(true, everyRule); !slices.Equal(got, []model.StaleEntry{want}) {
		t.Errorf("got %+v", got)
	}
	if stale(false, everyRule) != nil || stale(true, func(string) bool { return false }) != nil {
		t.Error("an entry that was not tried is stale")
	}
}

func TestRewritingKeepsReasonsAndOtherRules(t *testing.T) {
	text, err := os.ReadFile(stored)
	check(t, err)
	edited := strings.Replace(string(text), `"contest": true,`, `"contest": true, "reason": "é until June",`, 1)
	path := filepath.Join(t.TempDir(), "baseline.json")
	check(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(edited, "\n", "\r\n")), 0o644))
	r := sample("", "1.0")
	r.Findings = r.Findings[1:]
	file, err := Write(path, r, true, func(rule string) bool { return rule == "duplicate-class" })
	if err != nil || len(file.Entries) != 2 || file.Entries[0].Reason != "é until June" {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestBadBaselines(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "b.json:1: not a baseline",
		"{\"version\": 1,\n<<<<<<< HEAD\n":     "b.json:2: not a baseline",
		`{"schema": 1, "findings": []}`:        `has "version" and "entries"`,
		`{"version": 2, "entries": {}}`:        "upgrade cldoctor",
		`{"version": 1, "entries": [null]}`:    "entry 1 needs a rule",
		"{\"version\": 1,\n\"entries\": \"\"}": `b.json:2: "entries" cannot be a JSON string`,
	} {
		if _, err := parse("b.json", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestCompare(t *testing.T) {
	older, newer := sample("old/", "1.0"), sample("new/", "2.0")
	if r := Compare(older, newer); len(r.Findings) != 0 || r.Diff.Unchanged != 2 {
		t.Errorf("a version bump: %+v", r)
	}
	newer.Findings[0].Fingerprint, newer.Findings[0].Classes = "other", []string{"r.Other"}
	newer.Findings[1].Severity = model.Error
	r := Compare(older, newer)
	if len(r.Findings) != 2 || !slices.Equal(r.Diff.Worse, []string{"00000000000000a1"}) || len(r.Diff.Removed) != 1 {
		t.Errorf("one added, one worse, one removed: %+v, %+v", r.Findings, r.Diff)
	}
	newer.Complete = false
	if r := Compare(older, newer); r.Complete || len(r.Diff.Removed) != 0 {
		t.Errorf("an incomplete scan cures nothing: %+v", r.Diff)
	}
}

func TestStems(t *testing.T) {
	for _, name := range strings.Split("shop,shop-1.2,shop-v1.2,shop-V2,shop_v1.2,shop_1.2,shop_1_2_3,shop.1.2.3,shop1.2,shopv1.2,shop 1.2,"+
		"shop##042,shop-r123,shop-build42,shop-build-42,shop-b7,shop-rc1,shop-SNAPSHOT,shop-latest,shop-a1b2c3d,shop-gdeadbee,"+
		"shop_20240101,shop@1.2,shop+7,shop (1),1.2.3-shop,v1.2_shop,shop-v1.2.war", ",") {
		if got := stem(name); got != "shop" {
			t.Errorf("%s: got %s", name, got)
		}
	}
	for name := range strings.FieldsSeq("log4j log4j-core commons-lang3 s3 aws-ec2 app2 shop-admin shop-vault com.acme.v2 v1 3d-engine jsr305") {
		if got := stem(name); got != name {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestEntriesThatAMergeDoubledAreJoined(t *testing.T) {
	const entry = `{"rule": "r", "fingerprint": "f", "severity": "%s", "reason": "%s", "winner": "%s", "size": %d, "difference": "%s"}`
	file, err := parse("b.json", fmt.Sprintf(`{"version": 1, "entries": [`+entry+","+entry+"]}",
		"note", "ours", "a", 1, "identical", "error", "theirs", "b", 9, "same-api"))
	check(t, err)
	if e := file.Entries[0]; len(file.Entries) != 1 || fmt.Sprint(e.Severity, e.Size, e.Winner, e.Difference, e.Reason) != "error9same-apiours; theirs" {
		t.Errorf("got %+v", e)
	}
}
