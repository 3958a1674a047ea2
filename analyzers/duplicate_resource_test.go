package analyzers_test

import (
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestResourcesMayBeListedByAGlob(t *testing.T) {
	files := jars{"a.jar": {lib(), cg.Text("x.conf", "a"), cg.Text("d/y.conf", "a")}, "b.jar": {cg.Text("x.conf", "b"), cg.Text("d/y.conf", "b")}}
	report := check(t, files, "[lists.first-wins-resources]\nadd = [\"*.conf\"]", cldoctor.Options{Inputs: []string{"a.jar", "b.jar"}})
	if got, want := outline(report), "warning duplicate-resource winner=a.jar"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
