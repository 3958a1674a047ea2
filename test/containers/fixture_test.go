//go:build oracle || field

package containers

import (
	"archive/zip"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// jdkNames are classes of each of the JDK's three loaders, and additions to their packages.
var jdkNames = []string{
	"java.util.Stack", "java.util.Added", "java.sql.Date", "java.nowhere.Added", "javax.sql.RowSet", "javax.sql.Added",
	"javax.xml.XMLConstants", "javax.xml.Added", "javax.smartcardio.Card", "org.w3c.dom.Notation", "org.w3c.dom.Added",
	"org.ietf.jgss.Oid", "sun.misc.Signal", "sun.misc.Added", "com.sun.net.httpserver.Filter",
	"com.sun.source.tree.Tree", "com.sun.source.tree.Added",
}

// conflicts is a fixture's classes, by where they go.
type conflicts struct {
	parent, first, second []classgen.Entry
}

// newConflicts contests every name that any loader kind treats specially, so that
// each container also meets the near misses of the others. From each package of the
// container's own jars it bundles one class, which shows a rule that rules.toml lacks.
func newConflicts(t testing.TB, containerJars ...string) conflicts {
	real := map[string]bool{}
	bundled := map[string]string{}
	for _, class := range classesIn(t, containerJars...) {
		real[class] = true
		if pkg := path.Dir(strings.ReplaceAll(class, ".", "/")); !strings.Contains(class, "$") {
			bundled[pkg] = max(bundled[pkg], class)
		}
	}
	both, childOnly := []string{"p.Everywhere"}, slices.Concat(jdkNames, slices.Collect(maps.Values(bundled)))
	for _, pattern := range specialNames(t) {
		if name, isWhole := strings.CutSuffix(pattern, ";"); real[name] {
			childOnly = append(childOnly, name)
		} else if isWhole {
			both = append(both, strings.Replace(name, "*", "Both", 1))
		} else {
			both, childOnly = append(both, pattern+"Both", strings.TrimSuffix(pattern, ".")+"x.Both"), append(childOnly, pattern+"Child")
		}
	}
	return conflicts{
		parent: classes(append(both, "p.ParentOnly")...),
		first:  classes(slices.Concat(both, childOnly, []string{"p.Twice"})...),
		second: classes("p.Everywhere", "p.Twice", "p.Second", "p.InClasses"),
	}
}

func specialNames(t testing.TB) []string {
	c, err := config.Load(read(t, filepath.Join(testkit.Root(t), "rules.toml")), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, kind := range c.Kinds {
		for _, exception := range kind.Exceptions {
			for _, name := range exception.Names {
				// The one segment that varies is Jetty's environment.
				names = append(names, strings.Replace(strings.TrimPrefix(name, "-"), ".*.", ".ee10.", 1))
			}
		}
	}
	return names
}

func classes(names ...string) []classgen.Entry {
	var entries []classgen.Entry
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		entries = append(entries, classgen.New(name).Constructor())
	}
	return entries
}

func classesIn(t testing.TB, jars ...string) []string {
	var names []string
	for _, jar := range jars {
		for _, file := range openZip(t, jar).File {
			if name, isClass := strings.CutSuffix(file.Name, ".class"); isClass && !strings.Contains(name, "-") {
				names = append(names, strings.ReplaceAll(name, "/", "."))
			}
		}
	}
	return names
}

func openZip(t testing.TB, name string) *zip.ReadCloser {
	t.Helper()
	reader, err := zip.OpenReader(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close() })
	return reader
}

// starter is a listener, and its web.xml, that calls a static method when the container makes it.
func starter(namespace, class, method string) []classgen.Entry {
	const inClasses = "WEB-INF/classes/"
	return []classgen.Entry{
		classgen.Text("WEB-INF/web.xml", "<web-app><listener><listener-class>web.Start</listener-class></listener></web-app>"),
		classgen.Under(inClasses, classgen.New("web.Start").Implements(namespace+".servlet.ServletContextListener").
			Constructor(classgen.CallStatic(class, method, "()V"))),
	}
}

// war returns the entries of a war that has the conflicts, and calls the probe, which the container must have.
func (c conflicts) war(namespace string, more ...classgen.Entry) []classgen.Entry {
	return slices.Concat(starter(namespace, "probe.Probe", "run"), more, []classgen.Entry{
		classgen.Under("WEB-INF/classes/", classgen.New("p.InClasses")),
		classgen.Nested("WEB-INF/lib/a-second.jar", append(c.second, classgen.Manifest("Class-Path: ../extra/named.jar"))...),
		classgen.Nested("WEB-INF/lib/Z-first.jar", c.first...),
		classgen.Nested("WEB-INF/lib/versioned.jar",
			classgen.Manifest("Multi-Release: true"), classgen.Under("META-INF/versions/11/", classgen.New("p.Versioned"))),
		classgen.Nested("WEB-INF/lib/upper.JAR", classgen.New("p.Upper")),
		classgen.Nested("WEB-INF/lib/other.zip", classgen.New("p.Zip")),
		classgen.Nested("WEB-INF/lib/deeper/deep.jar", classgen.New("p.Deep")),
		classgen.Nested("WEB-INF/extra/named.jar", classgen.New("p.ParentOnly")),
	})
}
