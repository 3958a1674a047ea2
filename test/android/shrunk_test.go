package android

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// R8 writes int.class so, where javac reads Integer.TYPE.
func TestLiteralOfAPrimitive(t *testing.T) {
	w := newWorkspace(t)
	w.zip("app.apk", apk(t, manifest{}, w.smali(mainRunning("const-class v0, I", "invoke-virtual {v0}, Ljava/lang/Class;->getName()Ljava/lang/String;"))))
	w.check("app.apk")
}

func TestEverySentenceHasOriginalNames(t *testing.T) {
	w := newWorkspace(t)
	w.zip("app.apk", apk(t, manifest{}, w.smali(
		mainRunning("new-instance v0, Lzz/qa;", "invoke-direct {v0}, Lzz/qa;-><init>()V", "invoke-virtual {v0}, Lzz/qa;->qx()V"),
		wholeClass("zz/qa", javaObject, voidMethod("qx()V", "new-instance v0, Lzz/qc;", "invoke-direct {v0}, Lzz/qc;-><init>()V", "invoke-virtual {v0}, Lzz/qb;->qy()V", loading("codec"))),
		wholeClass("abstract zz/qb", javaObject, ".method public abstract qy()V\n.end method"), wholeClass("zz/qc", "zz/qb"),
	)))
	w.write("mapping.txt", "org.chart.Painter -> zz.qa:\n    void paint() -> qx\norg.chart.Shape -> zz.qb:\n    void draw() -> qy\norg.chart.Circle -> zz.qc:\n")
	w.check("--mapping mapping.txt app.apk",
		want{rule: "linkage-error", severity: model.Error, failure: "AbstractMethodError", says: []string{"all artifacts of the library behind org.chart", "-keep class org.chart."}},
		unsatisfied(model.Error, "org.chart.Painter loads"),
	)
	for _, format := range []string{"text", "json", "html"} {
		output := testkit.Run(t, w.dir, "check", "--all", "--format", format, "--mapping", "mapping.txt", "app.apk").Stdout
		if leak := regexp.MustCompile(`.{0,60}\b(zz|q[abcxy])\b.{0,60}`).FindString(output); leak != "" || !strings.Contains(output, "Painter.paint") {
			t.Errorf("%s lacks an original name, or has a shrunk one in %q", format, leak)
		}
	}
}
