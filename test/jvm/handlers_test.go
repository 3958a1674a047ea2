package jvm

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// A class built for a later JDK may catch what this one lacks. javac cannot make that for a scenario.
func TestHandlersOfPlatformTypes(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		var trials []*trial
		for _, c := range []struct{ caught, throws string }{
			{"java.lang.LaterException", "NoClassDefFoundError"}, {"java.lang.Thread", "VerifyError"}, {"java.io.IOException", ""},
		} {
			d := deployment{filepath.Join(workDir(t), c.caught), flat(appJar), "p.Main"}
			cg.WriteJar(t, d.resolve(appJar), cg.New("p.Main").Main().Method(cg.Static, "never", "()V", cg.Try(c.caught)))
			trials = append(trials, &trial{deployment: d, title: c.caught, stated: &c.throws})
		}
		judge(t, java, trials)
	})
}
