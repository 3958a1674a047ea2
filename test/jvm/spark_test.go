//go:build field

package jvm

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

func TestSpark(t *testing.T) {
	dir := testkit.SparkJars(t)
	jars, err := filepath.Glob(filepath.Join(dir, "*.jar"))
	if err != nil {
		t.Fatal(err)
	}
	report, _ := testkit.Check(t, dir, append([]string{"--release=17", "--no-cache"}, jars...)...)
	loud := report.Count(model.Error) + report.Count(model.Warning)
	t.Logf("%d errors, %d warnings, %d notes", report.Count(model.Error), report.Count(model.Warning), report.Count(model.Note))
	if loud > 35 {
		t.Errorf("%d findings at warning or above", loud)
	}
	java := testkit.JDK(t, 17)
	t.Run("winners", func(t *testing.T) { checkWinners(t, java, report, jars) })
	t.Run("failures", func(t *testing.T) { checkResolution(t, java, report, jars) })
	t.Run("jobs", func(t *testing.T) {
		run := func(flags ...string) string {
			return testkit.Run(t, dir, slices.Concat([]string{"check", "--format=json", "*"}, flags)...).Stdout
		}
		if first := run("--jobs=1", "--no-cache"); first == "" || first != run("--jobs=7") || first != run("--jobs=2") {
			t.Error("the report depends on --jobs or on the cache")
		}
	})
}

func checkWinners(t *testing.T, java testkit.Java, report *model.Report, jars []string) {
	winners, findings := map[string]string{}, 0
	for _, f := range report.Findings {
		if f.Rule == "duplicate-class" {
			findings++
			for _, class := range f.Classes {
				winners[class] = *f.Winner
			}
		}
	}
	t.Logf("%d duplicated names in %d findings", len(winners), findings)
	if findings > 12 {
		t.Errorf("%d duplicate-class findings", findings)
	}
	var q questions
	answers := lookups{}
	answers.add(&q, deployment{loaders: []loader{{name: "app", kind: "launcher"}}}, slices.Sorted(maps.Keys(winners)))
	q.launch(t, java, jars...)
	for key, outcomes := range answers {
		if got := outcomes[0]; got.source != winners[key.class] && got.definedBy != winners[key.class] {
			t.Errorf("%s: cldoctor says %s, and the JVM %+v", key.class, winners[key.class], *got)
		}
	}
}

func checkResolution(t *testing.T, java testkit.Java, report *model.Report, jars []string) {
	// Each question stands for the failures that name it.
	asked, reportedFrom := map[string]int{}, map[string]bool{}
	for _, finding := range report.Findings {
		for _, f := range finding.Failures {
			switch f.Throws {
			case "NoClassDefFoundError", "ClassNotFoundException":
				asked["class "+f.Class]++
			case "NoSuchMethodError", "NoSuchFieldError":
				question := "member " + f.Class + " " + strings.NewReplacer("(", " (", ":", " ").Replace(f.Member)
				asked[question]++
				reportedFrom[f.From+" "+question] = true
			}
		}
	}
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"asked": strings.Join(slices.Sorted(maps.Keys(asked)), "\n")})
	resolver := java.CompileFiles(t, t.TempDir(), []string{filepath.Join(testkit.Root(t), "test/jvm/testdata/resolver/Resolver.java")})
	// Without verification, a class that names an optional library can still be asked for its members.
	output := testkit.Tool(t, dir, java.Program("java"), "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
		"-cp", testkit.ClassPath(append(slices.Clone(jars), resolver)...), "Resolver", "asked")
	confirmed, found, reported := map[string]bool{}, 0, 0
	for line := range strings.SplitSeq(output, "\n") {
		switch verdict, question, _ := strings.Cut(line, " "); {
		case verdict == "confirmed":
			confirmed[question] = true
		case verdict == "found" && reportedFrom[question]:
			found, reported = found+1, reported+1
		case verdict == "found":
			found++
			t.Log("not reported:", question)
		}
	}
	requireShare(t, "missing members that the JVM finds are reported", reported, found, 0.98)
	for kind, least := range map[string]float64{"class": 0.995, "member": 0.99} {
		right, all := 0, 0
		for question, failures := range asked {
			if !strings.HasPrefix(question, kind) {
				continue
			}
			if all += failures; confirmed[question] {
				right += failures
			} else {
				t.Log("not confirmed:", question)
			}
		}
		requireShare(t, "missing-"+kind+" failures are confirmed", right, all, least)
	}
}

func requireShare(t *testing.T, what string, part, whole int, least float64) {
	t.Helper()
	t.Logf("%d of %d %s", part, whole, what)
	if whole == 0 || float64(part) < least*float64(whole) {
		t.Errorf("that is less than %.1f%%", 100*least)
	}
}
