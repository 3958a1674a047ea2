//go:build oracle || field

package gate

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// renderer runs app.Main, and writes what it throws as Log4j 2 logs it and as Tomcat shows it.
const renderer = `import jakarta.servlet.*;
import java.nio.file.*;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.core.layout.JsonLayout;
import org.apache.logging.log4j.message.SimpleMessage;

public class Render {
  public static void main(String[] args) throws Exception {
    try {
      Class.forName("app.Main").getMethod("main", String[].class).invoke(null, (Object) args);
    } catch (Exception thrown) {
      var event = Log4jLogEvent.newBuilder().setMessage(new SimpleMessage("failed")).setThrown(thrown).build();
      for (boolean compact : new boolean[] {true, false}) {
        var layout = JsonLayout.newBuilder().setCompact(compact).setIncludeStacktrace(true).build();
        Files.writeString(Path.of(compact ? "compact.json" : "indented.json"), layout.toSerializable(event));
      }
      var tomcat = new org.apache.catalina.startup.Tomcat();
      tomcat.setPort(0);
      tomcat.getConnector().setProperty("address", "127.0.0.1");
      tomcat.addContext("", null);
      tomcat.addServlet("", "failing", new GenericServlet() {
        public void service(ServletRequest request, ServletResponse response) { throw (Error) thrown.getCause(); }
      }).addMapping("/");
      tomcat.start();
      var url = new java.net.URL("http://127.0.0.1:" + tomcat.getConnector().getLocalPort());
      var connection = (java.net.HttpURLConnection) url.openConnection(java.net.Proxy.NO_PROXY);
      connection.getResponseCode();
      Files.copy(connection.getErrorStream(), Path.of("page.html"));
      System.exit(0);
    }
  }
}`

func TestCrashReadsWhatLog4jAndTomcatWrite(t *testing.T) {
	dir, args := conflict(t, "1.0")
	libraries := testkit.ClassPath(testkit.Maven(t,
		"org.apache.logging.log4j:log4j-api:2.24.3", "org.apache.logging.log4j:log4j-core:2.24.3",
		"com.fasterxml.jackson.core:jackson-core:2.17.2", "com.fasterxml.jackson.core:jackson-databind:2.17.2",
		"com.fasterxml.jackson.core:jackson-annotations:2.17.2",
		"org.apache.tomcat.embed:tomcat-embed-core:10.1.59", "org.apache.tomcat:tomcat-annotations-api:10.1.59")...)
	java := testkit.JDK(t, 17)
	classes := java.Compile(t, t.TempDir(), map[string]string{"Render.java": renderer}, "-proc:none", "-cp", libraries)
	expect(t, java.Run(t, dir, "-cp", testkit.ClassPath(with(args[2:], classes, libraries)...), "Render"), 0)
	for _, trace := range []string{"compact.json", "indented.json", "page.html"} {
		result := testkit.Run(t, dir, with([]string{"crash", trace, "--format=json"}, args...)...)
		if expect(t, result, 1, `"verdict": "predicted"`, `"member": "added()V"`, `"at": "app.Main.main"`); strings.Count(result.Stdout, `"verdict"`) != 1 {
			t.Errorf("%s:\n%s", trace, result.Stdout)
		}
	}
}

func TestCrashExplainsASignerConflict(t *testing.T) {
	dir, java := t.TempDir(), testkit.JDK(t, 17)
	classgen.WriteJar(t, filepath.Join(dir, "signed.jar"), classgen.New("p.A"), classgen.New("p.B").Constructor())
	classgen.WriteJar(t, filepath.Join(dir, "plain.jar"), classgen.New("p.C"), classgen.New("p.D").Constructor())
	store := []string{"-J-XX:TieredStopAtLevel=1", "-keystore", "keys.p12", "-storepass", "for-tests"}
	testkit.Tool(t, dir, java.Program("keytool"), with(store, "-genkeypair", "-alias", "k", "-keyalg", "EC", "-dname", "CN=test")...)
	testkit.Tool(t, dir, java.Program("jarsigner"), with(store, "signed.jar", "k")...)
	jars := []string{"app.jar", "signed.jar", "plain.jar"}
	for _, order := range [][2]string{{"p.B", "p.D"}, {"p.D", "p.B"}} {
		classgen.WriteJar(t, filepath.Join(dir, "app.jar"), classgen.New("app.Main").Main(classgen.Construct(order[0]), classgen.Construct(order[1])))
		died := java.Run(t, dir, "-cp", testkit.ClassPath(jars...), "app.Main")
		expect(t, died, 1, "signer information")
		crash := testkit.Command{Dir: dir, Stdin: died.Stderr, Args: with([]string{"crash", "-", "--entry=app.Main"}, jars...)}
		expect(t, crash.Run(t), 1, "signers of the package p differ")
	}
}
