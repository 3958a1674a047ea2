package jvm

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

var hierarchyCount = flag.Int("hierarchies", 4000, "the number of random class hierarchies")

func TestResolutionAndSelection(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		const perDeployment = 500
		all := make([]*hierarchy, *hierarchyCount)
		for i := range all {
			all[i] = randomHierarchy(i, *seed)
		}
		seen := map[string]int{}
		for some := range slices.Chunk(all, perDeployment) {
			compareHierarchies(t, java, some, seen)
		}
		t.Logf("by outcome: %v", seen)
		for _, outcome := range []string{"", "AbstractMethodError", "IllegalAccessError", "IncompatibleClassChangeError", "NoSuchFieldError", "NoSuchMethodError", "VerifyError"} {
			if seen[outcome] == 0 {
				t.Errorf("no hierarchy has the outcome %q", outcome)
			}
		}
	})
}

func compareHierarchies(t *testing.T, java testkit.Java, hierarchies []*hierarchy, seen map[string]int) {
	d := deployment{dir: workDir(t), loaders: flat("a.jar", "b.jar")}
	var q questions
	q.deploy(d)
	var jars [2][]cg.Entry
	args := []string{"--no-cache", releaseFlag(java.Release), "a.jar", "b.jar"}
	for _, h := range hierarchies {
		jars[0], jars[1] = append(jars[0], h.entries[0]...), append(jars[1], h.entries[1]...)
		args = append(args, "--entry", h.main())
		q.question("run", "app", h.main())
	}
	cg.WriteJar(t, filepath.Join(d.dir, "a.jar"), jars[0]...)
	cg.WriteJar(t, filepath.Join(d.dir, "b.jar"), jars[1]...)
	q.ask(t, java)

	report, _ := testkit.Check(t, d.dir, args...)
	errors := map[string][]model.Failure{}
	for _, finding := range report.Findings {
		for _, f := range finding.Failures {
			if root, _, _ := strings.Cut(f.From, "."); f.Severity == model.Error {
				errors[root] = append(errors[root], f)
			}
		}
	}
	for i, h := range hierarchies {
		run, predicted := q.answers[i], errors[h.root]
		seen[run.throws]++
		if run.throws == "" && len(predicted) > 0 || run.throws != "" && !slices.ContainsFunc(predicted, func(f model.Failure) bool { return f.Throws == run.throws }) {
			var text string
			for _, f := range predicted {
				text += fmt.Sprintf("%s (%s) ", f.Throws, f.Reason)
			}
			t.Errorf("%sthe JVM: %q\ncldoctor: %s", &h.listing, run.head(), text)
		}
	}
}
