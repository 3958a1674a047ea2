//go:build corpus

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

var sharedCorpus = sync.OnceValues(openCorpus)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prepare returns the case, swap or program of that name, with its files fetched.
func prepare(t *testing.T, name string) (*checker, subject) {
	t.Helper()
	c, err := sharedCorpus()
	check(t, err)
	s, err := c.swapped(name)
	if err != nil {
		s.program, err = c.named(name)
	}
	check(t, err)
	check(t, c.fetchFor(s))
	k, err := c.newChecker(testkit.Binary(t), t.TempDir())
	check(t, err)
	return k, s
}

func fail(t *testing.T, k *checker, s subject, message string) {
	t.Helper()
	args, err := k.command(s)
	check(t, err)
	t.Errorf("%s\n%s", message, strings.Join(args, " "))
}

// works returns the report on a program that works, which must have no error.
func works(t *testing.T, name string) (*checker, subject, *model.Report) {
	t.Helper()
	k, s := prepare(t, name)
	_, err := k.prove(s.program)
	check(t, err)
	report, err := k.check(s)
	check(t, err)
	for _, finding := range report.Findings {
		if finding.Severity == model.Error {
			fail(t, k, s, "false error: "+finding.Message)
		}
	}
	return k, s, report
}

func TestBrokenArrangements(t *testing.T) {
	for _, c := range []struct{ name, throws, about string }{
		{"logback-too-new", "NoClassDefFoundError", "StaticLoggerBinder"},
		{"hypersistence", "NoClassDefFoundError", "EnumValueConverter"},
		{"springfox", "TypeNotPresentException", "javax.servlet.http.HttpServletRequest"},
		{"openfeign", "NoClassDefFoundError", "ConfigurationBeanFactoryMetadata"},
		{"grpc-transport", "AbstractMethodError", "getSupportedSocketAddressTypes"},
		{"springdoc", "NoSuchMethodError", "ControllerAdviceBean"},
	} {
		t.Run(c.name, func(t *testing.T) {
			k, s := prepare(t, c.name)
			o, err := k.run(s)
			check(t, err)
			if o.linkageFailure("") == "" || !strings.Contains(o.output, c.throws) || !strings.Contains(o.output, c.about) {
				t.Fatalf("the JVM does not die of %s about %s; see %s", c.throws, c.about, o.outputFile())
			}
			report, err := k.check(s)
			check(t, err)
			if !slices.ContainsFunc(failuresOf(report), func(g graded) bool {
				return g.Severity == model.Error && strings.Contains(g.Class+" "+g.Member, c.about)
			}) {
				fail(t, k, s, "no error about "+c.about)
			}
		})
		t.Run(c.name+"-cured", func(t *testing.T) { works(t, c.name+"-cured") })
	}
}

func TestWorkingArrangements(t *testing.T) {
	for _, name := range []string{"springdoc-jar-cured", "log4j-fat-cured", "vertx", "h2", "testng", "hadoop", "grpc", "boot3-web", "micronaut"} {
		t.Run(name, func(t *testing.T) { works(t, name) })
	}
}

func TestScalaLibraryFitsTogether(t *testing.T) {
	k, s, report := works(t, "pekko")
	for _, finding := range report.Findings {
		if finding.Severity == model.Warning && slices.ContainsFunc(finding.Sources, func(name string) bool { return strings.Contains(name, "scala-library") }) {
			fail(t, k, s, "false warning: "+finding.Message)
		}
	}
}

func TestLargeServiceIsQuiet(t *testing.T) {
	k, s, report := works(t, "boot3-jpa-security")
	if notes := report.Count(model.Note); notes > len(s.jars) {
		fail(t, k, s, "more notes than libraries")
	}
	args, err := k.command(s)
	check(t, err)
	baseline := filepath.Join(t.TempDir(), "baseline.json")
	output := testkit.Tool(t, "", args[0], append(args[1:], "--cache-dir", k.parsed, "--format", "json", "--write-baseline", baseline)...)
	var written model.Report
	check(t, json.Unmarshal([]byte(output), &written))
	if slices.ContainsFunc(written.Accepted, func(a model.Accepted) bool { return a.Severity == model.Note }) {
		fail(t, k, s, "the baseline has notes")
	}
}

func expectCaught(t *testing.T, k *checker, s subject, d death) {
	t.Helper()
	if d.throwable == "" {
		t.Fatalf("%s does not die of a linkage failure; see %s", s, d.outputFile())
	}
	failures, err := k.aboutChange(s)
	check(t, err)
	if !caught(failures) {
		fail(t, k, s, s.change()+": no error, and the JVM throws "+d.throwable)
	}
}

func TestOneJarAtAnotherVersion(t *testing.T) {
	for _, name := range []string{"old-guava", "old-spring-beans", "old-spring-context", "old-jackson-core"} {
		t.Run(name, func(t *testing.T) {
			k, s := prepare(t, name)
			d, err := k.runMutant(s)
			check(t, err)
			expectCaught(t, k, s, d)
		})
	}
}

func TestEachLoadedJarDropped(t *testing.T) {
	for _, name := range []string{"hadoop", "pekko"} {
		t.Run(name, func(t *testing.T) {
			k, s := prepare(t, name)
			working, err := k.prove(s.program)
			check(t, err)
			loaded, err := k.loadedJars(s.program, working)
			check(t, err)
			deaths := 0
			for _, s.changed = range loaded {
				d, err := k.runMutant(s)
				check(t, err)
				if d.throwable != "" {
					deaths++
					expectCaught(t, k, s, d)
				}
			}
			if deaths == 0 {
				t.Error("the JVM survives every drop")
			}
		})
	}
}

// The plugin passes a class path and no Boot jar, and must come to the same verdict.
func TestMavenPluginKnowsBoot(t *testing.T) {
	k, _ := prepare(t, "springdoc")
	maven := func(dir string, args ...string) testkit.Result {
		return testkit.Command{
			Program: "mvn", Dir: dir,
			Args: append(args, "--batch-mode", "--no-transfer-progress", "-Dmaven.repo.local="+filepath.Join(filepath.Dir(k.cache), "build-tools", "maven")),
			Env:  []string{"CLDOCTOR=" + k.binary, "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", "XDG_CACHE_HOME=" + k.parsed},
		}.Run(t)
	}
	integrations := t.TempDir()
	check(t, os.CopyFS(integrations, os.DirFS(filepath.Join(k.root, "integrations"))))
	if result := maven(filepath.Join(integrations, "maven-plugin"), "install"); result.Exit != 0 {
		t.Fatal(result.Stdout)
	}
	for name, isBroken := range map[string]bool{"springdoc": true, "springdoc-cured": false} {
		_, s := prepare(t, name)
		classes, err := k.compile(s.program)
		check(t, err)
		dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"pom.xml": s.pom()})
		check(t, os.CopyFS(filepath.Join(dir, "target", "classes"), os.DirFS(classes)))
		result := maven(dir, "io.github.cldoctor:cldoctor-maven-plugin:check")
		if failed := result.Exit != 0; failed != isBroken || isBroken && !strings.Contains(result.Stdout, "ControllerAdviceBean") {
			t.Errorf("%s: exit status %d\n%s", name, result.Exit, result.Stdout)
		}
	}
}
