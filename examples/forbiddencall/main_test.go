package main

import (
	"path/filepath"
	"strings"
	"testing"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestOnlyACallThatCanRunFails(t *testing.T) {
	const static = cg.Public | cg.Static
	library := cg.New("p.Lib").Method(static, "work", "()V").Method(static, "quit", "()V", cg.CallStatic("java.lang.System", "exit", "(I)V"))
	for called, wantPassed := range map[string]bool{"work": true, "quit": false} {
		jar := cg.WriteJar(t, filepath.Join(t.TempDir(), "app.jar"), cg.Manifest("Main-Class: app.Main"), library,
			cg.New("app.Main").Main(cg.CallStatic("p.Lib", called, "()V")))
		var out strings.Builder
		passed, err := check("java.lang.System.exit", []string{jar}, &out)
		shown := strings.Contains(strings.Join(strings.Fields(out.String()), " "), "app.Main.main([Ljava/lang/String;)V > p.Lib.quit()V")
		if err != nil || passed != wantPassed || shown == wantPassed {
			t.Errorf("%s: passed is %v, error %v\n%s", called, passed, err, &out)
		}
	}
}
