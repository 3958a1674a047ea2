package analyzers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// loud gives the severity and the message of each finding that is more than a note.
func loud(t *testing.T, files jars) string {
	var lines []string
	for _, f := range check(t, files, "", cldoctor.Options{Release: 17, Repositories: []string{"none"}}).Findings {
		if f.Severity != model.Note {
			lines = append(lines, fmt.Sprintf("%s: %s", f.Severity, f.Message))
		}
	}
	return strings.Join(lines, "\n")
}

func expectLoud(t *testing.T, name, got string, want ...string) {
	t.Helper()
	lines := strings.FieldsFunc(got, func(r rune) bool { return r == '\n' })
	for i := range max(len(lines), len(want)) {
		if len(lines) != len(want) || !strings.HasPrefix(lines[i], want[i]) {
			t.Errorf("%s: got\n%s\nwant %q", name, got, want)
			return
		}
	}
}

func TestCallerThatFitsSeveralLibrariesBadlyIsTheOddOne(t *testing.T) {
	with := func(names ...string) []release {
		var calls []cg.Op
		var all []release
		for _, name := range names {
			calls = append(calls, cg.Sometimes(run("org."+name+".Api")))
			all = append(all, released("org."+name+":"+name+":2.0", cg.New("org."+name+".Api")))
		}
		return append(all, released("net.aged:aged:1.0", runs("net.aged.Aged", calls...)))
	}
	expectLoud(t, "three", loud(t, program("", with("fig", "lime", "pear")...)), "warning: aged 1.0 does not fit fig 2.0, lime 2.0")
	expectLoud(t, "two", loud(t, program("", with("fig", "lime")...)), "warning", "warning")
	expectLoud(t, "errors are cured one by one", loud(t, program("net.aged.Aged", with("fig", "lime", "pear")...)), "error", "error", "error")
}

func TestInternalClassWhoseFailureTheLibraryForesees(t *testing.T) {
	for wrapper, want := range map[string]string{"java.io.IOException": "warning", "java.lang.IllegalStateException": "error"} {
		rethrow := cg.Seq(cg.Pop(), cg.Instance(wrapper), cg.Raw(0xBF))
		keys := runs("org.keys.Keys", cg.Catching("java.lang.Throwable", rethrow, cg.Construct("sun.security.x509.X509CertInfo")))
		expectLoud(t, wrapper, loud(t, program("org.keys.Keys", released("org.keys:keys:1", keys))), want)
	}
}

func TestRemovedAPIOfALibraryThatAnotherVouchesFor(t *testing.T) {
	packing := released("net.aged:aged:1.0", runs("net.aged.Aged", cg.Sometimes(cg.CallStatic("java.util.jar.Pack200", "newPacker", "()V"))))
	for java, want := range map[int]string{17: "warning", 11: "error"} {
		tool := released("org.tool:tool:1", runs("org.tool.Tool", run("net.aged.Aged")).Release(java), cg.Text("META-INF/LICENSE", "")).needing(packing.id)
		expectLoud(t, fmt.Sprint("Java ", java), loud(t, program("org.tool.Tool", tool, packing)), want)
	}
}

func TestUsingAPlatformInterfaceLeadsToItsProviders(t *testing.T) {
	driver := released("org.db:db:1", cg.New("org.db.Driver").Implements("java.sql.Driver").Constructor(run("org.base.Util")), cg.Service("java.sql.Driver", "org.db.Driver"))
	for used, want := range map[string]string{"java.sql.Statement": "error", "java.io.Closeable": "warning"} {
		files := program("", driver, base1)
		files["main.jar"] = []cg.Entry{app(cg.Call(cg.Opaque(used), cg.ViaInterface, used, "close", "()V"))}
		expectLoud(t, used, loud(t, files), want)
	}
}

func TestBuiltInFrameworks(t *testing.T) {
	made := func() *cg.Class { return cg.New("org.part.Part").Constructor(run("org.base.Util")) }
	for _, c := range []struct{ starter, file, text, want string }{
		{"org.apache.camel.impl.engine.AbstractCamelContext", "META-INF/services/org/apache/camel/dataformat/part", "# made\nclass=org.part.Part\n", "error"},
		{"org.apache.camel.impl.engine.AbstractCamelContext", "META-INF/services/org/apache/camel/dev-console/part", "class=org.part.Part\n", "warning"},
		{"io.dropwizard.core.Application", "META-INF/services/io.dropwizard.core.server.ServerFactory", "org.part.Part\n", "error"},
		{"io.dropwizard.core.Other", "META-INF/services/io.dropwizard.core.server.ServerFactory", "org.part.Part\n", "warning"},
	} {
		files := program(c.starter, released("org.host:host:1", runs(c.starter)), released("org.part:part:1", made(), cg.Text(c.file, c.text)), base1)
		expectLoud(t, c.starter+" "+c.file, loud(t, files), c.want)
	}
	for annotation, want := range map[string]string{"picocli.CommandLine$Command": "error", "picocli.CommandLine$Other": "warning"} {
		files := program("picocli.CommandLine", released("org.host:host:1", runs("picocli.CommandLine")))
		files["main.jar"] = append(files["main.jar"], cg.New("app.Sub").Annotated(annotation).Method(cg.Private, "use", "(Lapp/Gone;)V"))
		if got := loud(t, files); strings.HasPrefix(got, "error") != (want == "error") {
			t.Errorf("%s: got %s", annotation, got)
		}
	}
}
