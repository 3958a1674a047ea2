package report

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// validateSARIF checks what consumers need beyond the schema.
func validateSARIF(t *testing.T, text string) sarifRun {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatal(err)
	}
	if len(log.Runs) != 1 || log.Runs[0].Results == nil || log.Runs[0].Tool.Driver.Rules == nil {
		t.Fatalf("want one run, with results and rules:\n%s", text)
	}
	run := log.Runs[0]
	for _, rule := range run.Tool.Driver.Rules {
		if rule.ShortDescription.Text == "" || rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("rule %s lacks a text", rule.ID)
		}
	}
	for _, result := range run.Results {
		if len(result.Locations) != 1 || run.Tool.Driver.Rules[result.RuleIndex].ID != result.RuleID {
			t.Fatalf("want one location and a listed rule: %+v", result)
		}
		if f := result.Fingerprints; f["cldoctor/v1"] == "" || f["cldoctor/v1"] != f["primaryLocationLineHash"] {
			t.Errorf("fingerprints: %v", f)
		}
		validateMessage(t, result)
		for _, location := range slices.Concat(result.Locations, result.Related) {
			uri, region := location.Physical.Artifact.URI, location.Physical.Region
			if parsed, err := url.Parse(uri); err != nil || uri == "" || parsed.IsAbs() || uri[0] == '/' || strings.ContainsAny(uri, ` \`) {
				t.Errorf("uri %q is not a relative, encoded path", uri)
			}
			if region.StartLine < 1 || region.EndLine != region.StartLine || region.StartColumn < 1 || region.EndColumn <= region.StartColumn {
				t.Errorf("region %+v", region)
			}
		}
	}
	return run
}

func validateMessage(t *testing.T, result sarifResult) {
	t.Helper()
	text := result.Message.Text
	if text == "" || len(text) >= 1024 || strings.ContainsAny(strings.NewReplacer("{{", "", "}}", "").Replace(text), "{}") {
		t.Errorf("the message is empty, too long or has a placeholder: %q", text)
	}
	var ids []string
	for _, related := range result.Related {
		ids = append(ids, fmt.Sprintf("](%d)", related.ID))
	}
	if links := regexp.MustCompile(`\]\([^)]*\)`).FindAllString(text, -1); !slices.Equal(links, ids) {
		t.Errorf("the links %v are not the related locations %v: %q", links, ids, text)
	}
}

func TestSARIFWithoutFindings(t *testing.T) {
	run := validateSARIF(t, render(t, "sarif", &model.Report{Complete: true}, Options{}))
	if !run.Invocations[0].Successful || run.Automation != nil {
		t.Errorf("got %+v", run)
	}
}

func TestSARIFOfAnIncompleteScan(t *testing.T) {
	r := &model.Report{Problems: []model.Problem{{Source: "bad.jar", Message: "truncated"}}}
	invocation := validateSARIF(t, render(t, "sarif", r, Options{})).Invocations[0]
	if invocation.Successful || len(invocation.Execution) != 1 || invocation.Execution[0].Message.Text != "bad.jar: truncated." {
		t.Errorf("got %+v", invocation)
	}
}

func TestSARIFHasAcceptedFindingsOnlyOnRequest(t *testing.T) {
	enterCheckout(t)
	if results := validateSARIF(t, render(t, "sarif", sampleReport(), Options{})).Results; len(results) != 3 || results[0].Suppressions != nil {
		t.Errorf("by default: %+v", results)
	}
	results := validateSARIF(t, render(t, "sarif", sampleReport(), Options{Accepted: true})).Results
	if len(results) != 4 || results[0].Suppressions == nil || len(results[0].Suppressions) != 0 || len(results[3].Suppressions) != 1 {
		t.Errorf("on request: %+v", results)
	}
}

func TestSARIFKeepsTheResultsThatGitHubTakes(t *testing.T) {
	r := &model.Report{Complete: true, Findings: slices.Repeat([]model.Finding{{Severity: model.Note}}, 26_000)}
	r.Findings[0].Severity = model.Error
	log := render(t, "sarif", r, Options{})
	if strings.Count(log, `"ruleId"`) != 25_000 || !strings.Contains(log, `"level": "error"`) || !strings.Contains(log, "1,000 results") {
		t.Errorf("got %d results", strings.Count(log, `"ruleId"`))
	}
}

func TestAnchors(t *testing.T) {
	enterCheckout(t)
	outside := filepath.Join(t.TempDir(), "cached.jar")
	testkit.WriteFiles(t, ".", map[string]string{"module/classes/q/Optional.class": "", "c:d#e.jar": ""})
	if err := os.Symlink("lib", "link"); err != nil {
		t.Fatal(err)
	}
	t.Chdir("module")
	for _, c := range []struct {
		name, file, designated string
		location               *model.Location
		want                   string
	}{
		{name: "a line, in UTF-16 units and without its indent", location: &model.Location{File: "../pom.xml", Line: 2}, want: "pom.xml 2:3-44"},
		{name: "its columns", location: &model.Location{File: "../pom.xml", Line: 2, Column: 14, EndColumn: 44}, want: "pom.xml 2:14-44"},
		{name: "the designated file", file: "../" + hamcrest, designated: "../pom.xml", want: "pom.xml 1:1-10"},
		{name: "the archive, from the root", file: "../" + hamcrest, want: "lib/hamcrest%20core-1.3.jar 1:1-2"},
		{name: "through a symbolic link", file: "../link/mockito-all-1.10.19.jar", want: mockito + " 1:1-2"},
		{name: "no scheme or fragment", file: "../c:d#e.jar", want: "c%3Ad%23e.jar 1:1-2"},
		{name: "a file of a directory", file: "classes", want: "module/classes/q/Optional.class 1:1-2"},
		{name: "own code, for a jar outside", file: outside, want: "app.jar 1:1-2"},
	} {
		r := sampleReport()
		r.Findings = r.Findings[2:]
		r.Findings[0].Sources, r.Findings[0].Location = []string{"x"}, c.location
		r.Sources = map[string]model.SourceInfo{"x": {File: c.file}, "app.jar": {File: "../app.jar"}}
		at := validateSARIF(t, render(t, "sarif", r, Options{Anchor: c.designated})).Results[0].Locations[0].Physical
		if got := fmt.Sprintf("%s %d:%d-%d", at.Artifact.URI, at.Region.StartLine, at.Region.StartColumn, at.Region.EndColumn); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
