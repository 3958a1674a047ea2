//go:build oracle || field

package containers

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func jettyArtifacts(version string, more ...string) []string {
	for _, module := range []string{"http", "io", "jmx", "security", "server", "util", "xml"} {
		more = append(more, "org.eclipse.jetty:jetty-"+module+":"+version)
	}
	return more
}

func classicJetty(version string, more ...string) []string {
	return jettyArtifacts(version, append(more, "org.eclipse.jetty:jetty-servlet:"+version, "org.eclipse.jetty:jetty-webapp:"+version)...)
}

// installedPath returns the class path of an installation whose jars are in one directory, sorted, and the probe.
func installedPath(t testing.TB, dir string) string {
	jars, _ := filepath.Glob(filepath.Join(dir, "*.jar"))
	slices.Sort(jars)
	return testkit.ClassPath(append(jars, probeClasses(t))...)
}

// jettyFeatures are the classes by which Jetty knows that a feature is installed, and applies its rules for it.
var jettyFeatures = classes(
	"org.eclipse.jetty.jaas.JAASLoginService", "org.eclipse.jetty.jndi.InitialContextFactory",
	"org.eclipse.jetty.ee10.servlets.DoSFilter", "org.eclipse.jetty.ee10.jsp.JettyJspServlet")

// noDefaults keeps Jetty from starting servlets and listeners of its own, which the fixture replaces.
const noDefaults = "defaults.xml"

// everyPairContested returns libraries of which each two share a class, so that the rows tell their whole order.
func everyPairContested(names ...string) []classgen.Entry {
	var jars []classgen.Entry
	for i, name := range names {
		var shared []string
		for j := range names {
			shared = append(shared, fmt.Sprintf("order.Of%dAnd%d", min(i, j), max(i, j)))
		}
		jars = append(jars, classgen.Nested("WEB-INF/lib/"+name+".jar", classes(shared...)...))
	}
	return jars
}

func TestJetty(t *testing.T) {
	t.Parallel()
	const slf4j, classic, ee10 = "org.slf4j:slf4j-api:2.0.17", "org.eclipse.jetty.webapp.WebAppContext", "org.eclipse.jetty.ee10.webapp.WebAppContext"
	jetty9 := classicJetty("9.4.57.v20241219", "javax.servlet:javax.servlet-api:3.1.0")
	jetty10 := classicJetty("10.0.26", slf4j, "org.eclipse.jetty.toolchain:jetty-servlet-api:4.0.6")
	jetty11 := classicJetty("11.0.26", slf4j, "org.eclipse.jetty.toolchain:jetty-jakarta-servlet-api:5.0.2")
	jetty12 := jettyArtifacts("12.1.15", slf4j, "jakarta.servlet:jakarta.servlet-api:6.0.0", "org.eclipse.jetty:jetty-session:12.1.15",
		"org.eclipse.jetty.ee10:jetty-ee10-servlet:12.1.15", "org.eclipse.jetty.ee10:jetty-ee10-webapp:12.1.15",
		"org.eclipse.jetty.ee:jetty-ee-webapp:12.1.15")
	const ee8 = "org.eclipse.jetty.ee8.webapp.WebAppContext"
	bothEnvironments := jettyArtifacts("12.0.16", slf4j, "jakarta.servlet:jakarta.servlet-api:6.0.0", "org.eclipse.jetty.toolchain:jetty-servlet-api:4.0.6",
		"org.eclipse.jetty:jetty-session:12.0.16", "org.eclipse.jetty:jetty-ee:12.0.16")
	for _, module := range []string{"nested", "security", "servlet", "webapp"} {
		bothEnvironments = append(bothEnvironments, "org.eclipse.jetty.ee8:jetty-ee8-"+module+":12.0.16")
	}
	for _, test := range []struct {
		name, context, namespace string
		jars                     []string
		parentFirst              bool
	}{
		{"9", classic, "javax", jetty9, false},
		{"10", classic, "javax", jetty10, false},
		{"11", classic, "jakarta", jetty11, false},
		{"12", ee10, "jakarta", jetty12, false},
		{"12 ee8", ee8, "javax", bothEnvironments, false},
		{"9 parent first", classic, "javax", jetty9, true},
		{"12 parent first", ee10, "jakarta", jetty12, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			home, jars := t.TempDir(), artifacts(t, test.jars...)
			c := newConflicts(t, jars...)
			classgen.WriteDir(t, home, copies(t, "lib/", jars...)...)
			classgen.WriteJar(t, filepath.Join(home, "lib", "parent.jar"), c.parent...)
			classgen.WriteJar(t, filepath.Join(home, "lib", "features.jar"), jettyFeatures...)
			testkit.WriteFiles(t, home, map[string]string{noDefaults: "<web-app/>"})
			first := "Z-first.jar"
			if test.context != classic {
				first = "a-second.jar"
			}
			winner, more := first, everyPairContested("ab-1.0", "a-c-1.0", "ab_1.0", "ab.1", "AB-1.1", "Ac-1.0", "ab-api-1.0", "ab-1.0.1", "ab1.0", "ab+1")
			if test.parentFirst {
				winner = "parent.jar"
				more = append(more, classgen.Text("WEB-INF/jetty-web.xml", `<?xml version="1.0"?>
<!DOCTYPE Configure PUBLIC "-//Jetty//Configure//EN" "configure_9_3.dtd">
<Configure class="`+test.context+`"><Set name="parentLoaderPriority">true</Set></Configure>`))
			}
			classgen.WriteJar(t, filepath.Join(home, "app.war"), c.war(test.namespace, more...)...)
			rows := comparison{
				home, []string{"--container-home", ".", "app.war"},
				[]string{"-cp", installedPath(t, filepath.Join(home, "lib")), "probe.Launch", "jetty", test.context, filepath.Join(home, "app.war"), noDefaults}, "webapp,server",
			}.agree(t)
			wantSource(t, rows, "webapp", "p.Everywhere", winner)
			wantSource(t, rows, "webapp", "p.Twice", first)
			wantSource(t, rows, "webapp", "p.Zip", "other.zip")
		})
	}
}
