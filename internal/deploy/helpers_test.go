package deploy

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// defaults is read before any test changes the directory.
var defaults, defaultsError = os.ReadFile("../../rules.toml")

// prepare completes a request with the config in the working directory, if there is one.
func prepare(t *testing.T, request plan.Request) plan.Request {
	t.Helper()
	file := ""
	if plan.Exists(config.DefaultFile) {
		file = config.DefaultFile
	}
	c, err := config.Load(defaults, file, []string{"duplicate-class"})
	if err = cmp.Or(defaultsError, err); err != nil {
		t.Fatal(err)
	}
	request.Config, request.Opener = c, archive.NewOpener(t.Context(), archive.Options{})
	t.Cleanup(func() { request.Opener.Close() })
	return request
}

func buildAll(t *testing.T, request plan.Request) []*model.Deployable {
	t.Helper()
	deployables, problems, err := Build(prepare(t, request))
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	return deployables
}

func buildOne(t *testing.T, request plan.Request) *model.Graph {
	t.Helper()
	deployables := buildAll(t, request)
	if len(deployables) != 1 {
		t.Fatalf("%d deployables, want one", len(deployables))
	}
	return deployables[0].Newest()
}

func inputs(paths ...string) plan.Request { return plan.Request{Inputs: paths} }

// refusal returns the error or the problems of a request that has some.
func refusal(t *testing.T, request plan.Request) string {
	t.Helper()
	_, problems, err := Build(prepare(t, request))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(problems)
}

func write(t *testing.T, entries ...classgen.Entry) { classgen.WriteDir(t, ".", entries...) }

// jar is a jar with empty classes of these names.
func jar(name string, classes ...string) classgen.File {
	var entries []classgen.Entry
	for _, class := range classes {
		entries = append(entries, classgen.New(class))
	}
	return classgen.Nested(name, entries...)
}

// sketch spells a graph's loaders as name(kind)<parent: sources. A source is
// marked ~ if it has no order, + if it is own code, and - if it is provided.
func sketch(g *model.Graph) string {
	var lines []string
	for _, l := range g.Loaders {
		line := l.Name + "(" + l.Kind.Name + ")"
		if l.Parent != nil {
			line += "<" + l.Parent.Name
		}
		line += ":"
		for _, e := range l.Path {
			line += " " + mark(e.Group != 0, "~") + mark(e.Own, "+") + mark(e.Provided, "-") + e.Source.Name[strings.LastIndexAny(e.Source.Name, `/\`)+1:]
			line += mark(e.Module != "", "="+e.Module)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func mark(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func wantSketch(t *testing.T, g *model.Graph, lines ...string) {
	t.Helper()
	if got, want := sketch(g), strings.Join(lines, "\n"); got != want {
		t.Errorf("the loaders are\n%s\nwant\n%s", got, want)
	}
}

func wantRoots(t *testing.T, g *model.Graph, want ...string) {
	t.Helper()
	var got []string
	for _, root := range g.Roots {
		got = append(got, [...]string{"entry", "component", "startup", "optional"}[root.Kind]+" "+root.Class.Binary())
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("the roots are %q, want %q", got, want)
	}
}

// wantDefects takes the kind of each.
func wantDefects(t *testing.T, g *model.Graph, want ...model.DefectKind) {
	t.Helper()
	if !slices.EqualFunc(g.Defects, want, func(d model.Defect, want model.DefectKind) bool { return d.Kind == want }) {
		t.Errorf("the defects are %+v, want the kinds %v", g.Defects, want)
	}
}

// wantLookup takes the end of the source's name, or nothing for a miss.
func wantLookup(t *testing.T, g *model.Graph, loader, class, want string) {
	t.Helper()
	got := ""
	if r := g.Lookup(g.Loader(loader), model.ClassName(class)); r.Source != nil {
		got = r.Source.Name
	}
	if !strings.HasSuffix(got, want) || want == "" && got != "" {
		t.Errorf("%s comes from %q, want %q", class, got, want)
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in: %s", part, got)
		}
	}
}

const (
	javax, jakarta          = "javax", "jakarta"
	webClasses, fragmentXML = "WEB-INF/classes/", "META-INF/web-fragment.xml"
	webLoader, jobLoader    = "webapp", "job"
)
