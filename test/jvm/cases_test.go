//go:build oracle || field

package jvm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// fieldCase is a conflict that people met in production, with a few lines that run into it.
type fieldCase struct {
	name string
	// jars are in class-path order. The lines are compiled against the reverse.
	jars    []string
	main    string
	release int
	// throws is what the JVM does; empty if it runs clean.
	throws, on string
	// rule reports it, with this severity at most.
	rule     string
	severity model.Severity
	fix      model.Action
	// unchecked says that the fix takes away classes which reflection may need.
	unchecked bool
}

const hamcrest, protobuf = "org.hamcrest:hamcrest-core:1.3", "com.google.protobuf:protobuf-java:3.12.4"

// encodeLongString takes the path that flips a CharBuffer.
const encodeLongString = `com.google.protobuf.CodedOutputStream out = com.google.protobuf.CodedOutputStream.newInstance(java.nio.ByteBuffer.allocateDirect(64));
	out.writeStringNoTag("text"); out.flush();`

var fieldCases = []fieldCase{
	{
		name: "mockito-all embeds an old Hamcrest", jars: []string{"org.mockito:mockito-all:1.10.19", hamcrest, "junit:junit:4.12"},
		main: `try { org.junit.Assert.assertThat(1, org.hamcrest.CoreMatchers.is(2)); } catch (AssertionError expected) { }`,
		// With hamcrest-core first, one of Mockito's own matchers would lack that method.
		throws: "NoSuchMethodError", on: "describeMismatch", rule: "duplicate-class", severity: model.Error, fix: model.Remove, unchecked: true,
	},
	{
		name: "Guava hides a constructor that HBase calls",
		jars: []string{
			"com.google.guava:guava:18.0", "org.apache.hbase:hbase-client:1.1.1", "org.apache.hbase:hbase-common:1.1.1", "org.apache.hbase:hbase-protocol:1.1.1",
			"org.apache.zookeeper:zookeeper:3.4.6", "commons-logging:commons-logging:1.2", "com.google.protobuf:protobuf-java:2.5.0", "org.apache.hadoop:hadoop-common:2.5.1",
		},
		main: `new org.apache.hadoop.hbase.zookeeper.MetaTableLocator().blockUntilAvailable(blank(org.apache.hadoop.hbase.zookeeper.ZooKeeperWatcher.class), 1); }
			static <T> T blank(Class<T> type) throws Exception {
			return type.cast(sun.reflect.ReflectionFactory.getReflectionFactory().newConstructorForSerialization(type, Object.class.getConstructor()).newInstance());`,
		throws: "IllegalAccessError", on: "Stopwatch", rule: "linkage-error", severity: model.Error, fix: model.Other,
	},
	{
		name: "protobuf calls Java 9 methods", jars: []string{protobuf}, main: encodeLongString, release: 8,
		throws: "NoSuchMethodError", on: "Buffer", rule: "linkage-error", severity: model.Error, fix: model.Other,
	},
	{name: "protobuf on Java 11", jars: []string{protobuf}, main: encodeLongString, release: 11},
	{
		name: "an old servlet API hides Tomcat's",
		jars: []string{"javax.servlet:servlet-api:2.5", "org.apache.tomcat.embed:tomcat-embed-core:9.0.41", "org.apache.tomcat:tomcat-annotations-api:9.0.41"},
		main: `org.apache.catalina.startup.Tomcat tomcat = new org.apache.catalina.startup.Tomcat();
			tomcat.addContext("", null).getServletContext().getVirtualServerName();`,
		throws: "NoSuchMethodError", on: "getVirtualServerName", rule: "duplicate-class", severity: model.Error, fix: model.Remove,
	},
	{
		name:   "android-json hides org.json",
		jars:   []string{"com.vaadin.external.google:android-json:0.0.20131108.vaadin1", "org.json:json:20220924"},
		main:   `new org.json.JSONArray().isEmpty();`,
		throws: "NoSuchMethodError", on: "isEmpty", rule: "duplicate-class", severity: model.Error, fix: model.Remove,
	},
	{
		name: "JAX-RS 1 hides JAX-RS 2",
		jars: []string{
			"javax.ws.rs:jsr311-api:1.1.1", "javax.ws.rs:javax.ws.rs-api:2.0.1", "org.glassfish.jersey.core:jersey-server:2.23.2",
			"org.glassfish.jersey.core:jersey-common:2.23.2", "org.glassfish.jersey.bundles.repackaged:jersey-guava:2.23.2",
			"org.glassfish.hk2:hk2-api:2.5.0-b05", "javax.inject:javax.inject:1",
		},
		main:   `org.glassfish.jersey.server.ResourceConfig.forApplication(new javax.ws.rs.core.Application());`,
		throws: "NoSuchMethodError", on: "getProperties", rule: "duplicate-class", severity: model.Error, fix: model.Remove,
	},
	{
		name: "JDK modules own the XML APIs", jars: []string{"xml-apis:xml-apis:1.4.01", "xerces:xercesImpl:2.12.1"},
		main: `javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument();`,
		rule: "shadowed-core-class", severity: model.Warning,
	},
	{name: "module-info", jars: []string{"org.ow2.asm:asm:6.0", "org.ow2.asm:asm-tree:6.0", "org.ow2.asm:asm-util:6.0"}, main: `new org.objectweb.asm.tree.ClassNode();`},
	{name: "versioned module-info", jars: []string{"net.bytebuddy:byte-buddy:1.9.3", "net.bytebuddy:byte-buddy-agent:1.9.3"}, main: `new net.bytebuddy.ByteBuddy();`},
	{
		name: "identical copies", jars: []string{"com.sun.activation:jakarta.activation:2.0.1", "jakarta.activation:jakarta.activation-api:2.0.1"},
		main: `new jakarta.activation.MimeType("text/plain");`, rule: "duplicate-class", severity: model.Note,
	},
	{name: "MethodHandle calls", jars: []string{"org.xerial.snappy:snappy-java:1.1.8.4"}, main: `new org.xerial.snappy.PureJavaCrc32C().update(1);`},
	{name: "VarHandle calls", jars: []string{"com.github.ben-manes.caffeine:caffeine:3.1.8"}, main: `com.github.benmanes.caffeine.cache.Caffeine.newBuilder().maximumSize(9).build().put(1, 2);`},
	{name: "optional loggers", jars: []string{"io.netty:netty-common:4.1.51.Final"}, main: `io.netty.util.internal.logging.InternalLoggerFactory.getInstance("x").debug("x");`},
	{name: "no logging back end", jars: []string{"org.slf4j:slf4j-api:1.7.21"}, main: `org.slf4j.LoggerFactory.getLogger("x").info("x");`},
}

// oldReleases are the JDKs, besides 17, that this run may download for a case.
var oldReleases []int

func TestFieldCases(t *testing.T) {
	var all []string
	for _, c := range fieldCases {
		all = append(all, c.jars...)
	}
	slices.Sort(all)
	testkit.Maven(t, slices.Compact(all)...) // one run of Maven, and not one for each case
	for _, c := range fieldCases {
		if c.release != 0 && !slices.Contains(oldReleases, c.release) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.run(t, testkit.JDK(t, cmp.Or(c.release, 17)))
		})
	}
}

func (c fieldCase) run(t *testing.T, java testkit.Java) {
	dir, jars := t.TempDir(), testkit.Maven(t, c.jars...)
	reversed := slices.Clone(jars)
	slices.Reverse(reversed)
	source := "public class Main { public static void main(String[] args) throws Exception {" + c.main + "} }"
	own := java.Compile(t, filepath.Join(dir, "classes"), map[string]string{"Main.java": source}, "-nowarn", "-cp", testkit.ClassPath(reversed...))
	path := append([]string{own}, jars...)

	run := java.Run(t, dir, "-cp", testkit.ClassPath(path...), "Main")
	if (run.Exit == 0) != (c.throws == "") || !strings.Contains(run.Stderr, c.throws) || !strings.Contains(run.Stderr, c.on) {
		t.Fatalf("the JVM does not do as the case says:\n%s", run.Stderr)
	}
	args := append([]string{releaseFlag(java.Release), "--entry", "Main"}, path...)
	report, _ := testkit.Check(t, dir, args...)
	for _, f := range report.Findings {
		if f.Severity.Rank() > cmp.Or(c.severity, model.Note).Rank() {
			t.Errorf("too severe: %s", summary(&model.Report{Findings: []model.Finding{f}}))
		}
	}
	at := slices.IndexFunc(report.Findings, func(f model.Finding) bool { return f.Rule == c.rule && f.Severity == c.severity && c.isPredictedBy(f) })
	if c.rule != "" && at < 0 {
		t.Fatalf("no such finding:\n%s", summary(report))
	}
	if c.throws == "" {
		return
	}
	finding := report.Findings[at]
	if finding.Fix.Action != c.fix || finding.Fix.Verified == (c.fix == model.Other || c.unchecked) {
		t.Fatalf("the fix is %+v; notes: %q", finding.Fix, finding.Notes)
	}
	testkit.WriteFiles(t, dir, map[string]string{"trace.txt": run.Stderr})
	if explained := testkit.Run(t, dir, append([]string{"crash", "trace.txt", "--format", "json"}, args...)...); !strings.Contains(explained.Stdout, finding.Fingerprint) {
		t.Errorf("crash does not name the finding:\n%s%s", explained.Stdout, explained.Stderr)
	}
	if c.fix != model.Other {
		fixed := slices.DeleteFunc(path, func(jar string) bool { return jar == finding.Fix.Source })
		if c.fix == model.MoveFirst {
			fixed = slices.Insert(fixed, 0, finding.Fix.Source)
		}
		if after := java.Run(t, dir, "-cp", testkit.ClassPath(fixed...), "Main"); after.Exit != 0 {
			t.Errorf("after the fix %q the JVM throws\n%s", finding.Fix.Text, after.Stderr)
		}
	}
}

func (c fieldCase) isPredictedBy(finding model.Finding) bool {
	return c.throws == "" || slices.ContainsFunc(finding.Failures, func(f model.Failure) bool {
		return f.Throws == c.throws && f.Severity == model.Error && strings.Contains(f.Class+"."+f.Member, c.on) && len(f.Chain) > 0
	})
}
