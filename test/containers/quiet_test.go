//go:build oracle || field

package containers

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// wantQuiet holds a deployment that works to notes at most, on one screen of 80 by 24.
func wantQuiet(t *testing.T, dir string, args ...string) {
	t.Helper()
	text := wantPass(t, dir, append([]string{"--fail-on=warning"}, args...)...)
	rows := 0
	for line := range strings.Lines(text) {
		rows += 1 + max(len(line)-2, 0)/80
	}
	if t.Logf("%d rows:\n%s", rows, text); rows > 24 {
		t.Error("the report does not fit on one screen")
	}
}

// The applications that the Tomcat project publishes, as Debian ships them.
func TestPublishedWarsAreQuiet(t *testing.T) {
	t.Parallel()
	base := debianBase(t)
	classgen.WriteDir(t, base, copies(t, "webapps/", "/usr/share/tomcat10-docs/docs/appdev/sample/sample.war")...)
	testkit.Tool(t, base, java(t).Program("jar"), "cf", "webapps/examples.war", "-C", "/usr/share/tomcat10-examples/examples", ".")
	testkit.WriteFiles(t, base, map[string]string{"conf/web.xml": `<web-app><servlet><servlet-name>jsp</servlet-name>
		<servlet-class>org.apache.jasper.servlet.JspServlet</servlet-class></servlet></web-app>`})
	result := java(t).Run(t, base, append([]string{"-Duser.language=en"}, startTomcat(t, debianTomcat, base)...)...)
	if strings.Count(result.Stderr, ".war] has finished") != 2 || strings.Contains(result.Stderr, "SEVERE") {
		t.Fatalf("Tomcat does not deploy them:\n%s", result.Stderr)
	}
	for _, war := range []string{"sample.war", "examples.war"} {
		wantQuiet(t, filepath.Join(base, "webapps"), war)
		wantQuiet(t, filepath.Join(base, "webapps"), war, "--container-home", debianTomcat)
	}
}
