package report

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

func TestFormatsMatchTheirSamples(t *testing.T) {
	testdata, _ := filepath.Abs("testdata")
	enterCheckout(t)
	for format, file := range map[string]string{
		"text": "sample.txt", "json": "sample.json", "sarif": "sample.sarif",
		"markdown": "sample.md", "gitlab": "sample.gitlab.json", "github": "sample.github.txt",
	} {
		t.Run(format, func(t *testing.T) {
			testkit.Golden(t, filepath.Join(testdata, file), render(t, format, sampleReport(), Options{}))
		})
	}
	testkit.Golden(t, filepath.Join(testdata, "sample.all.txt"), render(t, "text", sampleReport(), Options{All: true, Accepted: true, Width: 80}))
}

// Every value of a report that a user has stored is still read, and written under the same name.
func TestTheStoredReportOpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/sample-1.json")
	if err != nil {
		t.Fatal(err)
	}
	testkit.ValidateReport(t, string(stored))
	var r model.Report
	var before, after any
	if err := errors.Join(json.Unmarshal(stored, &r), json.Unmarshal(stored, &before), json.Unmarshal([]byte(render(t, "json", &r, Options{})), &after)); err != nil {
		t.Fatal(err)
	}
	if !holds(after, before) {
		t.Errorf("got %v", after)
	}
}

// holds compares JSON values, of which the first may have further properties.
func holds(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		object, _ := whole.(map[string]any)
		for key, value := range part {
			if !holds(object[key], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := whole.([]any)
		return slices.EqualFunc(list, part, holds)
	}
	return whole == part
}

func TestJSONFitsTheSchema(t *testing.T) {
	compared := sampleReport()
	compared.Diff = &model.Diff{Old: "a", New: "b", Removed: compared.Findings}
	compared.Complete, compared.Problems = false, []model.Problem{{Source: "x.jar", Message: "truncated"}}
	for _, r := range []*model.Report{sampleReport(), compared, {Schema: model.ReportSchema}} {
		testkit.ValidateReport(t, render(t, "json", r, Options{}))
	}
}

func TestRenderingChangesNothing(t *testing.T) {
	r := sampleReport()
	for _, format := range Formats() {
		render(t, format, r, Options{All: true, Accepted: true})
		if !reflect.DeepEqual(r, sampleReport()) {
			t.Fatalf("%s changed the report", format)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, format := range Formats() {
		if err := Write(fullDisk{}, format, sampleReport(), Options{}); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestColourAddsOnlyStyles(t *testing.T) {
	plain, coloured := render(t, "text", sampleReport(), Options{Width: 60}), render(t, "text", sampleReport(), Options{Width: 60, Color: true})
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); stripped != plain || coloured == plain {
		t.Errorf("coloured:\n%s\nplain:\n%s", coloured, plain)
	}
}

func TestAHealthyApplicationFitsOneScreen(t *testing.T) {
	r := crowdedReport(300)
	r.Findings = r.Findings[595:] // five warnings and the notes
	text := render(t, "text", r, Options{})
	if lines := strings.Count(text, "\n"); lines > 30 || !strings.Contains(text, "5 warnings, 300 notes") {
		t.Errorf("%d lines:\n%s", lines, text)
	}
	if all := render(t, "text", r, Options{All: true}); strings.Count(all, "note[missing-class]") != 300 {
		t.Error("--all leaves out notes")
	}
}

func TestManyWarningsAboutUnreachedCodeTakeALineEach(t *testing.T) {
	for _, c := range []struct {
		warnings  int
		certainty model.Certainty
		full      int
	}{{4, model.Unreached, 0}, {3, model.Unreached, 3}, {4, model.Possible, 3}} {
		r := sampleReport()
		finding := r.Findings[0]
		finding.Severity, finding.Failures = model.Warning, []model.Failure{{Throws: "NoSuchMethodError", Class: "p.A", Certainty: c.certainty}}
		r.Findings = slices.Repeat([]model.Finding{finding}, c.warnings)
		if text := render(t, "text", r, Options{}); strings.Count(text, "  throws ") != c.full || strings.Count(text, "warning[") != c.warnings {
			t.Errorf("%+v:\n%s", c, text)
		}
	}
}

func TestWindowsPathsAreShortenedToo(t *testing.T) {
	const path = `C:\Users\someone\.m2\repository\org\hamcrest\hamcrest-core\1.3\hamcrest-core-1.3.jar`
	e := newExplainer(&model.Report{Sources: map[string]model.SourceInfo{path: {}}}, false)
	if got := e.name(path); got != "hamcrest-core-1.3.jar" {
		t.Errorf("got %s", got)
	}
}

func TestGitHubGetsFewNoticesUnlessTheyCount(t *testing.T) {
	r := sampleReport()
	r.Findings, r.Stale = slices.Repeat([]model.Finding{{Rule: "missing-class", Severity: model.Note}}, maxNotices+3), nil
	for o, want := range map[Options]int{{}: maxNotices, {All: true}: maxNotices + 3, {Notes: true}: maxNotices + 3} {
		got := render(t, "github", r, o)
		if strings.Count(got, "::notice ") != want || strings.Contains(got, "3 more notes") != (want == maxNotices) {
			t.Errorf("with %+v:\n%s", o, got)
		}
	}
}
