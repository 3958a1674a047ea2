package buildfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/report"
)

func TestCodeFlowsLeadThroughTheRepositorysSources(t *testing.T) {
	const static = classgen.Public | classgen.Static
	lines := strings.Repeat("code\n", 30)
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{
		".git/HEAD": "", "settings.gradle": "include 'app', 'my core'", "app/build.gradle": "", "my core/build.gradle": "",
		"app/src/main/java/app/Main.java": lines, "my core/src/main/kotlin/core/Work.kt": lines, "app/src/main/java/core/Work.kt": lines,
	}))
	call := func(line int, class, method string) classgen.Op {
		return classgen.Seq(classgen.Line(line), classgen.CallStatic(class, method, "()V"))
	}
	inputs := []string{
		classgen.WriteDir(t, "app/build/classes", classgen.New("app.Main").SourceFile("Main.java").Main(call(4, "lib.Relay", "rest"), call(7, "lib.Relay", "run"), call(9, "lib.Relay", "rest"))),
		classgen.WriteJar(t, "relay.jar", classgen.New("lib.Relay").SourceFile("Relay.java").Method(static, "rest", "()V").Method(static, "run", "()V", call(2, "core.WorkKt", "run"))),
		classgen.WriteJar(t, "my core/build/core.jar", classgen.New("core.WorkKt").SourceFile("Work.kt").Method(static, "run", "()V", call(20, "lib.Relay", "rest"), call(21, "lib.Relay", "gone"))),
	}
	r, err := cldoctor.Check(t.Context(), cldoctor.Options{ClassPath: inputs, Entries: []string{"app.Main"}, Release: 17, Repositories: []string{"none"}})
	if err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	if err := report.Write(&log, "sarif", r, report.Options{Anchor: "settings.gradle"}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range testkit.FirstResult(t, log.String()).CodeFlows[0].ThreadFlows[0].Locations {
		at := step.Location.PhysicalLocation
		got = append(got, fmt.Sprintf("%s:%d %s", at.ArtifactLocation.URI, at.Region.StartLine, step.Location.Message.Text))
	}
	if want := []string{
		"app/src/main/java/app/Main.java:7 app.Main.main.",
		"settings.gradle:1 lib.Relay.run.",
		"my%20core/src/main/kotlin/core/Work.kt:21 core.WorkKt.run throws NoSuchMethodError: void lib.Relay.gone().",
	}; !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
