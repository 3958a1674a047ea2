//go:build corpus

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
	"golang.org/x/tools/txtar"
)

// judgeShipped starts what is in home, as it is and with another version in the place of one jar. The gate must agree both times.
func judgeShipped(t *testing.T, home, prints, jar, replacement string, command ...string) {
	start := testkit.Command{Program: command[0], Args: command[1:], Dir: home, Env: []string{"JAVA_HOME=" + testkit.JDK(t, 17).Home}}
	errorsOf := func() (messages []string) {
		report, _ := testkit.Check(t, "", home)
		if !report.Complete {
			t.Fatal(report.Problems)
		}
		for _, finding := range report.Findings {
			if finding.Severity == model.Error {
				messages = append(messages, finding.Message)
			}
		}
		return messages
	}
	if run := start.Run(t); run.Exit != 0 || !strings.Contains(run.Stdout, prints) {
		t.Fatalf("it does not work:\n%s%s", run.Stdout, run.Stderr)
	}
	if found := errorsOf(); len(found) > 0 {
		t.Errorf("false errors: %q", found)
	}
	other, err := os.ReadFile(testkit.Maven(t, replacement)[0])
	check(t, err)
	if !exists(filepath.Join(home, jar)) {
		t.Fatalf("there is no %s", jar)
	}
	check(t, writeFile(filepath.Join(home, jar), other))
	if run := start.Run(t); run.Exit == 0 || !linkageLine.MatchString(run.Stdout+run.Stderr) {
		t.Fatalf("with %s it does not die of a linkage failure:\n%s%s", replacement, run.Stdout, run.Stderr)
	}
	if found := errorsOf(); len(found) == 0 {
		t.Errorf("no error with %s", replacement)
	}
}

func TestPublishedDistributions(t *testing.T) {
	for _, test := range []struct{ archive, home, command, prints, jar, replacement string }{
		{"com.github.spotbugs:spotbugs:4.8.6:tgz", "spotbugs-4.8.6", "bin/spotbugs -textui -xml lib/jcip-annotations-1.0-1.jar", "<BugCollection",
			"lib/bcel-6.9.0.jar", "org.apache.bcel:bcel:5.2"},
		{"org.apache.maven:apache-maven:3.9.9:tar.gz:bin", "apache-maven-3.9.9", "bin/mvn --version", "Apache Maven 3.9.9",
			"lib/maven-shared-utils-3.4.2.jar", "org.apache.maven.shared:maven-shared-utils:3.0.0"},
	} {
		t.Run(test.home, func(t *testing.T) {
			dir, packed := t.TempDir(), testkit.Maven(t, test.archive, test.replacement)[0]
			if gate := testkit.Run(t, dir, "check", packed); gate.Exit != 0 {
				t.Errorf("the archive as it is published has exit status %d\n%s%s", gate.Exit, gate.Stdout, gate.Stderr)
			}
			testkit.Tool(t, dir, "tar", "xzf", packed)
			judgeShipped(t, filepath.Join(dir, test.home), test.prints, test.jar, test.replacement, strings.Fields("sh "+test.command)...)
		})
	}
}

func TestQuarkusService(t *testing.T) {
	// Maven resolves the libraries, so one checksum pins them all.
	const libraries = "4187d312ba132a674b7ab10966aa986f6f3ecd3db5419e582c554679ecd23cf2"
	text, err := tableFiles.ReadFile("testdata/sources/quarkus.txtar")
	check(t, err)
	c, err := sharedCorpus()
	check(t, err)
	built, err := c.cached("quarkus", digest(text), func(dir string) error {
		for _, file := range txtar.Parse(text).Files {
			check(t, writeFile(filepath.Join(dir, file.Name), file.Data))
		}
		build := testkit.Command{Program: "mvn", Args: []string{"--batch-mode", "--quiet", "package"}, Dir: dir, Env: []string{"JAVA_HOME=" + c.jdk}}
		if result := build.Run(t); result.Exit != 0 {
			return fmt.Errorf("mvn package:\n%s%s", result.Stdout, result.Stderr)
		}
		return nil
	})
	check(t, err)
	home := filepath.Join(t.TempDir(), "quarkus-app")
	check(t, os.CopyFS(home, os.DirFS(filepath.Join(built, "target", "quarkus-app"))))
	jars, err := filepath.Glob(filepath.Join(home, "lib", "*", "*.jar"))
	check(t, err)
	sum := sha256.New()
	for _, jar := range jars {
		data, err := os.ReadFile(jar)
		check(t, err)
		sum.Write(data)
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != libraries {
		t.Errorf("the libraries have SHA-256 %s, but their pin is %s", got, libraries)
	}
	judgeShipped(t, home, "all done", "lib/main/com.fasterxml.jackson.core.jackson-core-2.17.2.jar", "com.fasterxml.jackson.core:jackson-core:2.12.7",
		filepath.Join(c.jdk, "bin", "java"), "-jar", "quarkus-run.jar")
}
