//go:build oracle || field

package containers

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

const debianTomcat = "/usr/share/tomcat10"

// serverXML has neither a connector nor a shutdown port, and no thread that keeps the process alive.
const serverXML = `<Server port="-1" utilityThreadsAsDaemon="true"><Service name="Catalina"><Engine name="Catalina" defaultHost="localhost">
<Host name="localhost" appBase="webapps" autoDeploy="false"/></Engine></Service></Server>`

const catalinaProperties = `common.loader="${catalina.home}/lib","${catalina.home}/lib/*.jar"
shared.loader="${catalina.base}/shared, too/*.jar",\
  ${catalina.base}/absent.jar
tomcat.util.scan.StandardJarScanFilter.jarsToSkip=*.jar
`

// tomcatHome lays out the jars of an embedded Tomcat as its distribution does, and returns them.
func tomcatHome(t *testing.T, home, version string) []string {
	jars := artifacts(t, "org.apache.tomcat.embed:tomcat-embed-core:"+version, "org.apache.tomcat:tomcat-annotations-api:"+version)
	classgen.WriteDir(t, home, copies(t, "lib/", jars...)...)
	// Bootstrap must not see the rest of Tomcat, which is for the loaders that it makes.
	var bootstrap []classgen.Entry
	for _, file := range entriesOf(t, jars[0]) {
		for _, prefix := range []string{
			"juli/", "catalina/startup/Bootstrap", "catalina/startup/CatalinaProperties", "catalina/startup/ClassLoaderFactory",
			"catalina/security/SecurityClassLoad", "catalina/startup/Constants", "tomcat/util/buf/UriUtil",
		} {
			if strings.HasPrefix(file.Name, "org/apache/"+prefix) {
				bootstrap = append(bootstrap, file)
			}
		}
	}
	classgen.WriteJar(t, filepath.Join(home, "bin", "bootstrap.jar"), bootstrap...)
	testkit.WriteFiles(t, home, map[string]string{"conf/server.xml": serverXML, "conf/catalina.properties": catalinaProperties})
	return jars
}

func entriesOf(t testing.TB, archive string) []classgen.File {
	var files []classgen.File
	for _, file := range openZip(t, archive).File {
		reader, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(reader)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, classgen.File{Name: file.Name, Data: data, Stored: file.Method == 0})
	}
	return files
}

// startTomcat returns the arguments of java that start the Tomcat in home, with the applications of base.
func startTomcat(t testing.TB, home, base string) []string {
	return []string{
		"-cp", testkit.ClassPath(filepath.Join(home, "bin", "bootstrap.jar"), filepath.Join(home, "bin", "tomcat-juli.jar"), probeClasses(t)),
		"-Dcatalina.home=" + home, "-Dcatalina.base=" + base,
		// This command starts the server and does not wait for a shutdown.
		"org.apache.catalina.startup.Bootstrap", "startd",
	}
}

func TestTomcat(t *testing.T) {
	t.Parallel()
	const child, parent = "Z-first.jar", "parent.jar"
	for _, test := range []struct{ name, version, namespace, context, winner string }{
		{"9", "9.0.108", "javax", "", child},
		{"10", "10.1.59", "jakarta", "", child},
		{"11", "11.0.29", "jakarta", "", child},
		{"delegating loader", "9.0.108", "javax", `<Context><Loader delegate="true"/></Context>`, parent},
		{"delegating context", "11.0.29", "jakarta", `<Context delegate="true"/>`, parent},
		{"loader overrules context", "10.1.59", "jakarta", `<Context delegate="true"><Loader/></Context>`, child},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			c := newConflicts(t, tomcatHome(t, home, test.version)...)
			classgen.WriteJar(t, filepath.Join(home, "lib", parent), c.parent...)
			classgen.WriteDir(t, filepath.Join(home, "lib"), classgen.New("p.Loose"))
			classgen.WriteJar(t, filepath.Join(home, "shared, too", "shared.JAR"), classes("p.Shared", "p.Loose", "p.Second")...)
			var more []classgen.Entry
			if test.context != "" {
				more = append(more, classgen.Text("META-INF/context.xml", test.context))
			}
			classgen.WriteJar(t, filepath.Join(home, "webapps", "app.war"), c.war(test.namespace, more...)...)
			rows := comparison{
				home, []string{"--container-home", ".", "webapps/app.war"}, startTomcat(t, home, home), "webapp,shared,common,system",
			}.agree(t)
			wantSource(t, rows, "webapp", "scala.Both", test.winner)
			wantSource(t, rows, "webapp", test.namespace+".servlet.Both", parent)
			wantSource(t, rows, "webapp", "p.Shared", "shared.JAR")
		})
	}
}

// debianBase returns a directory for the applications of Debian's Tomcat. It has no
// catalina.properties, so Tomcat goes by its built-in one.
func debianBase(t *testing.T) string {
	if _, err := os.Stat(debianTomcat); err != nil {
		t.Fatalf("install tomcat10-common: %v", err)
	}
	return testkit.WriteFiles(t, t.TempDir(), map[string]string{"conf/server.xml": serverXML})
}

func TestDebianTomcat(t *testing.T) {
	t.Parallel()
	base := debianBase(t)
	jars, _ := filepath.Glob(filepath.Join(debianTomcat, "lib", "*.jar"))
	classgen.WriteJar(t, filepath.Join(base, "webapps", "app.war"), newConflicts(t, jars...).war("jakarta")...)
	rows := comparison{
		base, []string{"--container-home", debianTomcat, "webapps/app.war"}, startTomcat(t, debianTomcat, base), "webapp,common,system",
	}.agree(t)
	wantSource(t, rows, "webapp", "jakarta.servlet.Servlet", "tomcat10-servlet-api.jar")
}
