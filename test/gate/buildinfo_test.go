package gate

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestAWarIsCheckedInPlaceOfItsClassPath(t *testing.T) {
	dir, _ := conflict(t, "1.0")
	testkit.WriteFiles(t, dir, map[string]string{
		"build.gradle": "dependencies {\n    implementation 'com.acme:modern:1.0'\n    implementation 'com.acme:starter:1.0'\n}\n",
		"info.json": `{"schema": 1, "build_file": "build.gradle",
			"class_path": [
				{"path": "app.jar", "own": true},
				{"path": "lib/legacy-1.0.jar", "coordinates": "com.acme:legacy:1.0"},
				{"path": "lib/modern-1.0.jar", "coordinates": "com.acme:modern:1.0"}],
			"dependencies": [
				{"coordinates": "com.acme:modern:1.0", "direct": true},
				{"coordinates": "com.acme:starter:1.0", "direct": true, "requires": ["com.acme:legacy"]},
				{"coordinates": "com.acme:legacy:1.0"}]}`,
	})
	classgen.WriteJar(t, filepath.Join(dir, "app.war"),
		classgen.Under("WEB-INF/classes/", classgen.New("app.Main").Main(classgen.CallStatic("p.Api", "added", "()V"))),
		classgen.Nested("WEB-INF/lib/legacy-1.0.jar", api()), classgen.Nested("WEB-INF/lib/modern-1.0.jar", api("added")))
	for deployable, inputs := range map[string][]string{"app": nil, "app.war": {"app.war"}} {
		r, exit := testkit.Check(t, dir, with(inputs, "--build-info=info.json")...)
		if exit != 1 || len(r.Findings) != 1 {
			t.Fatalf("%s: exit status %d and %+v", deployable, exit, r.Findings)
		}
		if f := r.Findings[0]; f.Deployable != deployable || f.Location == nil || f.Location.Line != 3 || f.Fix.Snippet == "" {
			t.Errorf("%s: got %+v at %+v", deployable, f, f.Location)
		}
	}
}
