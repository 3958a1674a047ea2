package jvm

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestSyntaxOfServiceFiles(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		main := cg.New("p.Main").Main(
			cg.ClassLiteral("p.Svc"), cg.Invoke(cg.OnClass, "java.util.ServiceLoader", "load", "(Ljava/lang/Class;)Ljava/util/ServiceLoader;"),
			cg.Invoke(cg.Virtual, "java.util.ServiceLoader", "iterator", "()Ljava/util/Iterator;"),
			cg.Invoke(cg.ViaInterface, "java.util.Iterator", "next", "()Ljava/lang/Object;"), cg.Pop())
		provider := func(name string) *cg.Class { return cg.New(name).Implements("p.Svc").Constructor() }
		var trials []*trial
		for i, text := range []string{
			"p.B", "p.B\r\np.B$1\r\n", "p.B\rp.B$1\r", " \tp.B\t# one\n\n# two\n", "p.B\x00\n", "p.Café\n", "# caf\xe9\np.B\n",
			"\uFEFFp.B\n", "\uFEFF# licence\np.B\n", "p.B p.B$1\n", "p.B,p.B$1\n", "p.B;\n", "p/B\n", "name=p.B\n", "p.B\n// comment\n",
			"p.B\u00A0\n", "p.Caf\xe9\n", "1p.B\n", ".p.B\n", "p.B\n<<<<<<< HEAD\n", "p.Bp.B$1\n",
		} {
			d := deployment{filepath.Join(workDir(t), fmt.Sprint(i)), flat(appJar), "p.Main"}
			cg.WriteJar(t, d.resolve(appJar), main, cg.NewInterface("p.Svc"), provider("p.B"), provider("p.B$1"), provider("p.Café"), cg.Text("META-INF/services/p.Svc", text))
			trials = append(trials, &trial{deployment: d, title: fmt.Sprint(i)})
		}
		if clean := judge(t, java, trials); clean != 7 {
			t.Errorf("the JVM reads %d of the files, not the first 7", clean)
		}
	})
}
