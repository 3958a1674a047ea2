package analyzers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/cli/crash"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

const loggingService = "org.slf4j.spi.SLF4JServiceProvider"

func providing(class string, more ...cg.Entry) []cg.Entry {
	return append(more, cg.New(class).Constructor().Implements(loggingService), cg.Service(loggingService, class))
}

// fat is the libraries in one jar, where the first copy of each file wins unless another is given.
func fat(files []cg.Entry, releases ...release) jars {
	files = append(files, cg.Manifest("Main-Class: app.Main"), app())
	for _, r := range releases {
		for _, e := range r.files() {
			if !slices.ContainsFunc(files, func(kept cg.Entry) bool { return kept.File().Name == e.File().Name }) {
				files = append(files, e)
			}
		}
	}
	return jars{"app.jar": files}
}

func TestConflictsInWhichNoLinkBreaks(t *testing.T) {
	api := []cg.Entry{cg.NewInterface(loggingService)}
	binding, bridge := cg.New("org.apache.logging.slf4j.Log4jLoggerFactory"), cg.New("org.apache.logging.slf4j.SLF4JLoggerContextFactory")
	resolver := func(id, class, conf string) release {
		return released(id, cg.New(class).Constructor(), cg.Service("java.lang.Object", class), cg.Text("reference.conf", conf))
	}
	unix, dns := resolver("io.net:net-unix:1.0", "io.net.unix.Unix", "# defaults\na = 1\n"), resolver("io.net:net-dns:1.0", "io.net.dns.Dns", "b = 2\n")
	services, conf := cg.Service("java.lang.Object", "io.net.unix.Unix", "io.net.dns.Dns"), cg.Text("reference.conf", "a = 1\nb = 2\n")
	junit := func(name, version string) release {
		return released("org.junit.platform:junit-platform-"+name+":"+version, cg.New("org.junit.platform."+name+".Part"))
	}
	for _, c := range []struct {
		name string
		jars jars
		// want has the message, the notes and the fix. A throwable from thrower is put down to it.
		want, thrower string
	}{
		{name: "one provider", jars: jars{"api.jar": api, "a.jar": providing("a.A")}},
		{name: "providers of a service that is absent", jars: jars{"a.jar": {cg.New("a.A"), cg.Service(loggingService, "a.A")}, "b.jar": {cg.New("b.B"), cg.Service(loggingService, "b.B")}}},
		{
			name: "two providers", jars: jars{"api.jar": api, "a.jar": providing("a.A"), "b.jar": providing("b.B")}, thrower: "a.A",
			want: loggingService + " takes one provider, and that of a.jar wins over b.jar; keep only one of a.jar, b.jar",
		},
		{name: "one bridge", jars: jars{"a.jar": {binding}}},
		{name: "two bridges", jars: jars{"a.jar": {binding}, "b.jar": {bridge}}, want: "a.jar and b.jar feed each other; keep only the bridge that leads to the library which you configure"},
		{
			name: "a provider that is a bridge", jars: jars{"api.jar": api, "a.jar": providing("a.A", binding), "b.jar": providing("b.B"), "c.jar": {bridge}},
			want: loggingService + " takes one provider, and that of a.jar wins over b.jar; where a.jar wins, a.jar and c.jar feed each other; remove a.jar",
		},
		{name: "files that were merged", jars: fat([]cg.Entry{services, conf}, unix, dns)},
		{
			name: "a service file that was not", jars: fat([]cg.Entry{conf}, unix, dns), thrower: "io.net.Channel",
			want: "META-INF/services/java.lang.Object in app.jar has lost the part of net-dns 1.0; in the jar but unlisted: io.net.dns.Dns; " +
				"merge the copies of META-INF/services/java.lang.Object when the jar is built: use Shade's ServicesResourceTransformer, or Shadow's mergeServiceFiles()",
		},
		{
			name: "defaults that were not", jars: fat([]cg.Entry{services}, unix, dns),
			want: "reference.conf in app.jar has lost the part of net-dns 1.0; merge the copies of reference.conf when the jar is built",
		},
		{name: "a family that differs by a patch", jars: program("", junit("engine", "1.12.0"), junit("launcher", "1.12.2"))},
		{
			name: "a family at two versions", jars: program("", junit("commons", "1.12.0"), junit("engine", "1.12.0"), junit("launcher", "1.11.4")),
			thrower: "org.junit.platform.engine.Part",
			want: "junit-platform-launcher 1.11.4 and junit-platform-commons 1.12.0 are released together, and have different versions; " +
				"set org.junit.platform:junit-platform-launcher to 1.12.0",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := repository(t, unix, dns)
			r := check(t, c.jars, "", options)
			var got []string
			for _, f := range r.Findings {
				if f.Severity != model.Note {
					got = append(append(append(got, f.Message), f.Notes...), f.Fix.Text)
				}
			}
			if strings.Join(got, "; ") != c.want {
				t.Fatalf("got  %s\nwant %s", strings.Join(got, "; "), c.want)
			}
			if c.thrower == "" {
				return
			}
			for name := range c.jars {
				options.Inputs = append(options.Inputs, name)
			}
			scan, err := cldoctor.Open(t.Context(), options)
			if err != nil {
				t.Fatal(err)
			}
			defer scan.Close()
			trace := "java.lang.IllegalStateException: ours\n\tat app.Main.main(Main.java:1)\n" +
				"java.lang.IllegalArgumentException: theirs\n\tat " + c.thrower + ".start(Unknown Source)\n"
			if d := crash.Explain(crash.Others(trace), r, scan.Deployables); len(d) != 1 || d[0].Throws != "IllegalArgumentException" || d[0].Verdict != crash.Likely {
				t.Errorf("%+v", d)
			}
		})
	}
}
