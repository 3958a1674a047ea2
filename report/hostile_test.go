package report

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/cldoctor/cldoctor/model"
)

var hostileNames = []string{
	"<script>alert(1)</script>", "x\n::error file=a::forged", "x\r::stop-commands::a", " ::error::forged", "##[error]forged",
	"`` ` <img src=x> `", "\x1b[2J\x1b]0;title\a", "\u009b2J\u202e\u2028", "[link](https://example.com) ![i](x) https://example.com www.example.com",
	"**bold** _it_ ~~s~~ | # h", "\n```\n<b>", "%0A::error::forged,line=9", "{0} [a](1) \\", "\xff\xfe", "a@example.com &lt;b&gt;",
	`" onclick="alert(1)`, "</title></svg><!--", strings.Repeat("{long}", 2000),
}

// hostileReport adds a name to every text of the sample that an input can reach.
func hostileReport(name string) *model.Report {
	r := sampleReport()
	r.Complete, r.Problems = false, []model.Problem{{Source: "bad.jar", Message: "truncated"}}
	r.Diff = &model.Diff{Old: "old", New: "new", Removed: sampleReport().Findings}
	taint(reflect.ValueOf(r).Elem(), name)
	return r
}

func taint(v reflect.Value, name string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.String() != "" && !strings.HasSuffix(v.String(), name) {
			v.SetString(v.String() + name)
		}
	case reflect.Pointer:
		taint(v.Elem(), name)
	case reflect.Slice:
		for i := range v.Len() {
			taint(v.Index(i), name)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !slices.Contains([]string{"Rules", "Rule", "Fingerprint", "Version"}, v.Type().Field(i).Name) {
				taint(v.Field(i), name)
			}
		}
	case reflect.Map:
		tainted := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			copied := reflect.New(value.Type()).Elem()
			copied.Set(value)
			taint(copied, name)
			tainted.SetMapIndex(reflect.ValueOf(key.String()+name), copied)
		}
		v.Set(tainted)
	}
}

func eachHostileReport(t *testing.T, format string, judge func(name, output string)) {
	enterCheckout(t)
	for _, name := range hostileNames {
		for _, o := range []Options{{}, {All: true, Accepted: true, Width: 40}} {
			judge(name, render(t, format, hostileReport(name), o))
		}
	}
}

func TestNoFormatDrivesATerminalOrARunner(t *testing.T) {
	command := regexp.MustCompile(`(?m)^\s*::.*|##[a-z]*\[`)
	for _, format := range []string{"text", "json", "sarif", "html", "markdown", "gitlab"} {
		eachHostileReport(t, format, func(name, output string) {
			if strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
				t.Errorf("%s with %.40q has a control character", format, name)
			}
			if found := command.FindString(output); found != "" {
				t.Errorf("%s with %.40q has the command %q", format, name, found)
			}
		})
	}
}

func TestGitHubGetsOnlyOurCommands(t *testing.T) {
	ours := regexp.MustCompile(`^(::(error|warning|notice) (file=[^,:]+,line=\d+,)?title=cldoctor[a-z -]*::|cldoctor: )\PC+$`)
	eachHostileReport(t, "github", func(name, output string) {
		lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
		// A problem, three findings, a stale entry and the summary.
		if len(lines) != 6 || slices.ContainsFunc(lines, func(line string) bool { return !ours.MatchString(line) }) {
			t.Errorf("with %.40q:\n%s", name, output)
		}
		if strings.Contains(output, "##[") || strings.Contains(output, "%0A::") {
			t.Errorf("with %.40q a command is left:\n%s", name, output)
		}
	})
}

func TestMarkdownGetsNoElementFromAName(t *testing.T) {
	elements := func(markdown string) []string {
		var page bytes.Buffer
		converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
		if err := converter.Convert([]byte(markdown), &page); err != nil {
			t.Fatal(err)
		}
		tags := regexp.MustCompile(`<[^>]*>`).FindAllString(page.String(), -1)
		slices.Sort(tags)
		return slices.Compact(tags)
	}
	allowed := elements(render(t, "markdown", hostileReport("harmless"), Options{All: true, Accepted: true}))
	eachHostileReport(t, "markdown", func(name, output string) {
		for _, tag := range elements(output) {
			if !slices.Contains(allowed, tag) {
				t.Errorf("%.40q makes the element %s", name, tag)
			}
		}
	})
}

func TestHTMLGetsNoElementOrAttributeFromAName(t *testing.T) {
	// tags returns each kind of tag, with the names of its attributes.
	tags := func(page string) []string {
		found, value := regexp.MustCompile(`<[^<>]*>|[<>]`).FindAllString(page, -1), regexp.MustCompile(`"[^"]*"`)
		for i := range found {
			found[i] = value.ReplaceAllString(found[i], "")
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
	allowed := tags(render(t, "html", hostileReport("harmless"), Options{}) + render(t, "html", sampleReport(), Options{}))
	eachHostileReport(t, "html", func(name, output string) {
		for _, tag := range tags(output) {
			if !slices.Contains(allowed, tag) {
				t.Errorf("%.40q makes the tag %s", name, tag)
			}
		}
		if strings.Count(output, "<script") != 1 {
			t.Errorf("%.40q makes a script", name)
		}
	})
}

func TestJSONKeepsNamesExactly(t *testing.T) {
	eachHostileReport(t, "json", func(name, output string) {
		var r model.Report
		if err := json.Unmarshal([]byte(output), &r); err != nil {
			t.Fatal(err)
		}
		if got, want := r.Findings[0].Classes[0], "org.hamcrest.BaseMatcher"+string([]rune(name)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestSARIFStaysValidWithAnyName(t *testing.T) {
	eachHostileReport(t, "sarif", func(_, output string) { validateSARIF(t, output) })
}
