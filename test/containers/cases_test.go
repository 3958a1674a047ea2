//go:build oracle || field

package containers

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// The conflicts in this file were met in production. Each first fails on the real runtime.

func wantThrown(t *testing.T, result testkit.Result, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(result.Stdout+result.Stderr, part) {
			t.Fatalf("the runtime did not say %q:\n%s%s", part, result.Stdout, result.Stderr)
		}
	}
}

// wantError returns the error of the rule that has a failure with that throwable and class or member.
func wantError(t *testing.T, dir, rule, throws, subject string, args ...string) model.Finding {
	t.Helper()
	report, exit := testkit.Check(t, dir, args...)
	fits := func(f model.Failure) bool {
		return f.Throws == throws && strings.Contains(f.Class+"."+f.Member, subject)
	}
	for _, f := range report.Findings {
		if exit == 1 && f.Rule == rule && f.Severity == model.Error && slices.ContainsFunc(f.Failures, fits) {
			t.Log(testkit.Run(t, dir, args...).Stdout)
			return f
		}
	}
	t.Fatalf("exit status %d, and no %s with a %s for %s:\n%s", exit, rule, throws, subject, testkit.Run(t, dir, args...).Stdout)
	return model.Finding{}
}

// wantPass holds a deployment to the gate, and returns the text report.
func wantPass(t *testing.T, dir string, args ...string) string {
	t.Helper()
	result := testkit.Run(t, dir, args...)
	if result.Exit != 0 {
		t.Errorf("cldoctor %s: exit status %d\n%s%s", strings.Join(args, " "), result.Exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// compile returns the classes of one source file as entries under a folder.
func compile(t *testing.T, folder, file, source string, classPath ...string) []classgen.Entry {
	out := java(t).Compile(t, t.TempDir(), map[string]string{file: source}, "-nowarn", "-cp", testkit.ClassPath(classPath...))
	classFiles, _ := filepath.Glob(filepath.Join(out, filepath.Dir(file), "*.class"))
	return copies(t, folder+filepath.Dir(file)+"/", classFiles...)
}

func TestOldServletAPIInABootJar(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	jars := artifacts(t, "javax.servlet:servlet-api:2.5", "org.apache.tomcat.embed:tomcat-embed-core:9.0.41", "org.apache.tomcat:tomcat-annotations-api:9.0.108")
	own := compile(t, "", "app/Main.java", `package app;
		import org.apache.catalina.startup.Tomcat;
		public class Main {
			public static void main(String[] args) throws Exception {
				Tomcat tomcat = new Tomcat(); // with no connector
				tomcat.addContext("", null).getPipeline().addValve(new org.apache.catalina.authenticator.NonLoginAuthenticator());
				try { tomcat.start(); } finally { tomcat.stop(); tomcat.destroy(); }
			}
		}`, jars[1])
	broken := bootProject{"broken", "2.7.18", "jar", "JAR", "app.Main", own, jars}
	cured := bootProject{"cured", "2.7.18", "jar", "JAR", "app.Main", own, jars[1:]}
	packageAll(t, dir, broken, cured)

	wantThrown(t, java(t).Run(t, dir, "-jar", broken.file(dir)), "NoSuchMethodError", "ServletContext.getVirtualServerName()")
	f := wantError(t, dir, "duplicate-class", "NoSuchMethodError", "ServletContext.getVirtualServerName", broken.file(dir))
	if f.Fix == nil || f.Fix.Action != model.Remove || !strings.Contains(f.Fix.Source, "servlet-api") {
		t.Errorf("the fix is %+v, want to remove the old API", f.Fix)
	}
	if result := java(t).Run(t, dir, "-jar", cured.file(dir)); result.Exit != 0 {
		t.Fatal(result.Stderr)
	}
	wantPass(t, dir, cured.file(dir))
}

// inTomcat deploys a war whose listener runs app.Main.run, and returns what Tomcat printed.
func inTomcat(t *testing.T, home string, entries ...classgen.Entry) testkit.Result {
	classgen.WriteJar(t, filepath.Join(home, "webapps", "app.war"), append(starter("javax", "app.Main", "run"), entries...)...)
	return java(t).Run(t, home, startTomcat(t, home, home)...)
}

func TestTwoVersionsOfJAXRSInAWar(t *testing.T) {
	t.Parallel()
	jars := artifacts(t, "javax.ws.rs:jsr311-api:1.1.1", "javax.ws.rs:javax.ws.rs-api:2.0.1",
		"org.glassfish.jersey.core:jersey-server:2.23.2", "org.glassfish.jersey.core:jersey-common:2.23.2",
		"org.glassfish.jersey.bundles.repackaged:jersey-guava:2.23.2", "org.glassfish.hk2:hk2-api:2.5.0-b05",
		"org.glassfish.hk2:hk2-utils:2.5.0-b05", "org.glassfish.hk2.external:javax.inject:2.5.0-b05")
	own := compile(t, "WEB-INF/classes/", "app/Main.java", `package app;
		public class Main {
			public static void run() {
				org.glassfish.jersey.server.ResourceConfig.forApplication(new javax.ws.rs.core.Application());
				System.out.println("it works");
			}
		}`, jars[1:]...)
	// Tomcat goes by the order of a directory listing, so the two jars swap names: one of the two ways must fail.
	var output string
	for _, names := range [][]string{{"one.jar", "two.jar"}, {"two.jar", "one.jar"}} {
		home := t.TempDir()
		tomcatHome(t, home, "9.0.108")
		api := map[string][]byte{names[0]: read(t, jars[0]), names[1]: read(t, jars[1])}
		result := inTomcat(t, home, slices.Concat(own, copies(t, "WEB-INF/lib/", jars[2:]...), []classgen.Entry{
			classgen.File{Name: "WEB-INF/lib/one.jar", Data: api["one.jar"]}, classgen.File{Name: "WEB-INF/lib/two.jar", Data: api["two.jar"]},
		})...)
		output += result.Stdout + result.Stderr
		f := wantError(t, home, "duplicate-class", "NoSuchMethodError", "Application.getProperties", "webapps/app.war")
		if f.Winner != nil || len(f.Hidden) != 2 {
			t.Errorf("the contest is %+v, want two candidates and no winner", f.Contest)
		}
	}
	wantThrown(t, testkit.Result{Stdout: output}, "NoSuchMethodError", "Application.getProperties()", "it works")
}

func TestLoggingAPIInTomcatAndInTheWar(t *testing.T) {
	t.Parallel()
	home, jars := t.TempDir(), artifacts(t, "org.slf4j:slf4j-api:1.7.36", "org.slf4j:slf4j-simple:1.7.36")
	tomcatHome(t, home, "9.0.108")
	classgen.WriteDir(t, home, copies(t, "lib/", jars...)...)
	own := compile(t, "WEB-INF/classes/", "app/Main.java", `package app;
		public class Main {
			public static void run() { org.slf4j.LoggerFactory.getLogger("app").info("it works"); }
		}`, jars[0])
	args := []string{"--container-home", ".", "webapps/app.war"}

	wantThrown(t, inTomcat(t, home, own...), "it works")
	wantPass(t, home, args...)

	home = t.TempDir()
	tomcatHome(t, home, "9.0.108")
	classgen.WriteDir(t, home, copies(t, "lib/", jars...)...)
	wantThrown(t, inTomcat(t, home, append(own, copies(t, "WEB-INF/lib/", jars[0])...)...), "LinkageError", "ILoggerFactory")
	if f := wantError(t, home, "delegate-last-override", "LinkageError", "org.slf4j.ILoggerFactory", args...); f.Difference != model.Identical {
		t.Errorf("the copies are %s, want identical", f.Difference)
	}
}

func TestKafkaClientsInFlinkAndInTheJob(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	jars := artifacts(t, "org.apache.kafka:kafka-clients:2.4.1", "org.apache.flink:flink-connector-kafka_2.11:1.13.5",
		"org.apache.flink:flink-core:1.13.5", "org.apache.flink:flink-shaded-guava:18.0-13.0", "org.slf4j:slf4j-api:1.7.36")
	classgen.WriteDir(t, dir, copies(t, "flink/lib/", jars...)...)
	own := append(compile(t, "", "app/Job.java", `package app;
		import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
		import org.apache.kafka.clients.consumer.OffsetResetStrategy;
		public class Job {
			public static void main(String[] args) {
				OffsetsInitializer.earliest(); // as KafkaSource.builder does: it loads the parent's copy
				OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST);
				System.out.println("it works");
			}
		}`, jars...), classgen.Manifest("Main-Class: app.Job"))
	classgen.WriteJar(t, filepath.Join(dir, "thin.jar"), own...)
	classgen.WriteJar(t, filepath.Join(dir, "job.jar"), append(asEntries(entriesOf(t, jars[0])), own...)...)
	run := func(job string) testkit.Result {
		return java(t).Run(t, dir, "-cp", installedPath(t, filepath.Join(dir, "flink", "lib")), "-Dmain=app.Job", "probe.Launch", "flink-1.13", job)
	}

	wantThrown(t, run("job.jar"), "LinkageError", "OffsetResetStrategy")
	wantError(t, dir, "delegate-last-override", "LinkageError", "OffsetResetStrategy", "--container-home", "flink", "job.jar")
	wantThrown(t, run("thin.jar"), "it works")
	wantPass(t, dir, "--container-home", "flink", "thin.jar")
}

func TestLoggingAPIInASparkJobThatComesFirst(t *testing.T) {
	t.Parallel()
	dir, jars := t.TempDir(), artifacts(t, append(spark312, "log4j:log4j:1.2.17")...)
	classgen.WriteDir(t, dir, copies(t, "spark/jars/", jars...)...)
	// These two methods are what the Scala compiler adds to a class that mixes in the trait.
	own := compile(t, "", "app/Job.java", `package app;
		import org.slf4j.Logger;
		public class Job implements org.apache.spark.internal.Logging {
			private Logger log = org.slf4j.helpers.NOPLogger.NOP_LOGGER;
			public Logger org$apache$spark$internal$Logging$$log_() { return log; }
			public void org$apache$spark$internal$Logging$$log__$eq(Logger value) { log = value; }
			public static void main(String[] args) {
				new Job().isTraceEnabled();
				System.out.println("it works");
			}
		}`, jars...)
	classgen.WriteJar(t, filepath.Join(dir, "job.jar"), append(asEntries(entriesOf(t, jars[2])), own...)...)
	run := func(loader string) testkit.Result {
		return java(t).Run(t, dir, "-cp", installedPath(t, filepath.Join(dir, "spark", "jars")), "-Dmain=app.Job", "probe.Launch", "spark", loader, "job.jar")
	}
	args := []string{"--container-home", "spark", "--entry", "app.Job", "job.jar", "--container"}

	wantThrown(t, run("ChildFirstURLClassLoader"), "LinkageError", "org.slf4j.Logger")
	wantError(t, dir, "delegate-last-override", "LinkageError", "org.slf4j.Logger", append(args, "spark-user-first")...)
	wantThrown(t, run("MutableURLClassLoader"), "it works")
	// This Spark lacks Hadoop and Guava, which any job without a logger of its own would miss.
	report, _ := testkit.Check(t, dir, append(args, "spark")...)
	for _, f := range report.Findings {
		if f.Severity == model.Error && (f.Rule != "missing-class" || !strings.HasPrefix(f.Message, "spark-core")) {
			t.Errorf("the cured job has the error %s", f.Message)
		}
	}
}

func TestOnePackageInTwoAutomaticModules(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := testkit.ClassPath(artifacts(t, "com.google.code.findbugs:jsr305:3.0.2", "org.apache.tomcat:annotations-api:6.0.53")...)
	wantThrown(t, java(t).Run(t, dir, "-p", path, "--add-modules", "ALL-MODULE-PATH", "-version"), "ResolutionException", "javax.annotation")
	report, exit := testkit.Check(t, dir, "--module-path", path)
	isSplit := func(f model.Finding) bool {
		return f.Rule == "split-package" && f.Severity == model.Error && strings.Contains(f.Message, "javax.annotation")
	}
	if exit != 1 || !slices.ContainsFunc(report.Findings, isSplit) {
		t.Errorf("exit status %d with %+v", exit, report.Findings)
	}
	wantPass(t, dir, "--classpath", path, "--fail-on", "warning")
}
