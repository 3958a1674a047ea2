package evidence_test

import (
	"fmt"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestFurtherGraphsReadNoJarAgain(t *testing.T) {
	const libraries = 50
	merged := web
	for i := range libraries {
		merged.extra = append(merged.extra, classgen.Pom("org.pear", fmt.Sprint("pear-", i), "1.0"))
		merged = merged.declaring(on(fmt.Sprintf("org.plum:plum%d:1", i), optional))
		for k := range 20 {
			merged.extra = append(merged.extra, classgen.New(fmt.Sprintf("com/acme/shaded/org/pear/p%d/q%d/C", i, k)))
		}
	}
	d := deploy(t, cldoctor.Options{Inputs: copies(t, merged)}, nil, evidence.None)
	allocations := testing.AllocsPerRun(3, func() {
		if got := d.Of(new(*d.graph)).Libraries(); len(got) != 1 {
			t.Errorf("%d libraries", len(got))
		}
	})
	if allocations > 50*libraries {
		t.Errorf("%v allocations for each graph", allocations)
	}
}
