package evidence

import (
	"testing"

	"github.com/cldoctor/cldoctor/model"
)

// Coordinates and packages come from the inputs, in any shape.
func FuzzResemblance(f *testing.F) {
	for _, group := range []string{"", ".", "io", "io.github", "org.pear", "9"} {
		for _, artifact := range []string{"", "-", "a", "2", "pear-json"} {
			for _, pkg := range []string{"", "/", "io", "io/github", "shaded/x", "org/pear/json"} {
				f.Add(group, artifact, pkg)
			}
		}
	}
	f.Fuzz(func(t *testing.T, group, artifact, pkg string) {
		c := model.Coordinates{Group: group, Artifact: artifact}
		library, name := parseLibrary(c), parsePackage(pkg)
		if like := library.resemblance(name); like.strict && !like.plausible || library.isNamesake(name) != (like.strict && !like.relocated) {
			t.Errorf("%s and %q: %+v", c, pkg, like)
		}
	})
}
