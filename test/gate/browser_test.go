//go:build field

package gate

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func browse(t *testing.T, report, class string) {
	chromium, err := exec.LookPath("chromium")
	check(t, err)
	testkit.Tool(t, "", "node", "testdata/browse.mjs", testkit.NPM(t, "playwright-core@1.64.1"), testkit.NPM(t, "axe-core@4.10.3"), chromium, report, class)
}

func TestHTMLOfHostileNames(t *testing.T) {
	dir, args := hostileConflict(t)
	classgen.WriteJar(t, filepath.Join(dir, "other.jar"), classgen.New("q.A").Extends("r.Missing"))
	expect(t, testkit.Run(t, dir, with(args, "other.jar", "--output=html=report.html")...), 2)
	browse(t, filepath.Join(dir, "report.html"), "p/A<script>alert(1)")
}

func TestHTMLAndSARIFOfSpark(t *testing.T) {
	dir := t.TempDir()
	expect(t, testkit.Run(t, dir, filepath.Join(testkit.SparkJars(t), "*"), "--fail-on=never", "--output=html=report.html", "--output=sarif=report.sarif"), 0)
	browse(t, filepath.Join(dir, "report.html"), "org.apache.spark.unused.UnusedStubClass")
	if found := objections(t, dir, "report.sarif"); len(found) > 0 {
		t.Errorf("%s", found)
	}
}
