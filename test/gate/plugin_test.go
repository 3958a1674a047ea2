//go:build oracle || field

package gate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
	"github.com/cldoctor/cldoctor/internal/testkit/sarifschema"
)

// A build is testdata/shop under one build tool. There jsonassert brings in
// android-json, which hides the org.json that the module core needs.
type build struct {
	dir string
	// reports and buildFile are those of the module app, in which line declares jsonassert.
	reports, buildFile string
	line               int
	release            string

	verify, writeBaseline func() testkit.Result
	// withThirdCopy returns the build file with one more library that has org.json.
	withThirdCopy func(text string) string
}

func copyOf(t *testing.T, source string) string {
	dir := filepath.Join(t.TempDir(), "my project")
	check(t, os.CopyFS(dir, os.DirFS(source)))
	return testkit.WriteFiles(t, dir, map[string]string{".git/HEAD": ""})
}

// toolHome keeps what a build tool downloads and installs out of the user's own folders.
func toolHome(t *testing.T, name string) string {
	cache, err := fetch.CacheDir()
	check(t, err)
	return filepath.Join(cache, "build-tools", name)
}

// runApp runs the application on the class path that the plugin handed over.
func (b build) runApp(t *testing.T) testkit.Result {
	info, err := buildfile.ReadInfo(filepath.Join(b.dir, b.reports, "build-info.json"))
	check(t, err)
	var paths []string
	for _, entry := range info.ClassPath {
		paths = append(paths, entry.Path)
	}
	return testkit.JDK(t, 17).Run(t, b.dir, "-cp", testkit.ClassPath(paths...), "shop.Main")
}

// adopt does what a new user would.
func (b build) adopt(t *testing.T) {
	original := read(t, b.dir, b.buildFile)
	edit := func(text string) { testkit.WriteFiles(t, b.dir, map[string]string{b.buildFile: text}) }

	expect(t, b.verify(), 1, "error[duplicate-class]", "JSONArray.isEmpty()", "via org.skyscreamer:jsonassert:1.5.1", "on jdk "+b.release)
	expect(t, b.runApp(t), 1, "NoSuchMethodError")
	log := read(t, b.dir, b.reports, "report.sarif")
	check(t, sarifschema.Validate(log))
	if got, want := firstLocation(t, log), fmt.Sprintf("%s:%d", b.buildFile, b.line); got != want {
		t.Errorf("the SARIF points at %s, want %s", got, want)
	}

	testkit.FirstResult(t, log).ApplyFix(t, b.dir)
	expect(t, b.verify(), 0)
	expect(t, b.runApp(t), 0, "no orders")
	b.checkDeclarations(t)

	edit(original)
	expect(t, b.writeBaseline(), 0)
	expect(t, b.verify(), 0, "in the baseline")
	edit(b.withThirdCopy(original))
	expect(t, b.verify(), 1, "json-1.8.jar")
}

// checkDeclarations looks at what the plugin says once android-json is excluded.
func (b build) checkDeclarations(t *testing.T) {
	info, err := buildfile.ReadInfo(filepath.Join(b.dir, b.reports, "build-info.json"))
	check(t, err)
	exclusions, requests := info.Exclusions, []string{}
	for _, node := range info.Dependencies {
		exclusions = append(exclusions, node.Exclusions...)
		for _, request := range node.Declares {
			requests = append(requests, node.Coordinates.Artifact+" asks for "+request.Coordinates.String())
		}
	}
	if !slices.Contains(exclusions, "com.vaadin.external.google:android-json") {
		t.Errorf("the exclusions are %q", exclusions)
	}
	if !slices.ContainsFunc(requests, func(r string) bool { return strings.HasPrefix(r, "core asks for org.json:json:2") }) {
		t.Errorf("the declarations are %q", requests)
	}
}

func firstLocation(t *testing.T, log string) string {
	var parsed struct {
		Runs []struct {
			Results []struct {
				Locations []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	check(t, json.Unmarshal([]byte(log), &parsed))
	at := parsed.Runs[0].Results[0].Locations[0].PhysicalLocation
	return fmt.Sprintf("%s:%d", at.ArtifactLocation.URI, at.Region.StartLine)
}

func testMavenPlugin(t *testing.T, program string) {
	binary := testkit.Binary(t)
	maven := func(dir, variable string, args ...string) testkit.Result {
		return testkit.Command{
			Program: program, Dir: dir, Args: with(args, "--batch-mode", "--no-transfer-progress", "-Dmaven.repo.local="+toolHome(t, "maven")),
			Env: []string{"CLDOCTOR=" + variable, "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", "XDG_CACHE_HOME=" + toolHome(t, "cache")},
		}.Run(t)
	}
	expect(t, maven(filepath.Join(copyOf(t, "../../integrations"), "maven-plugin"), "", "install"), 0)
	dir := copyOf(t, "testdata/shop")
	expect(t, maven(dir, binary, "verify", "-Dcldoctor.executable=not-installed"), 1, "Cannot find the program not-installed", "make plugins")
	build{
		dir: dir, reports: "app/target/cldoctor", buildFile: "app/pom.xml", line: 12, release: "11",
		verify:        func() testkit.Result { return maven(dir, binary, "verify") },
		writeBaseline: func() testkit.Result { return maven(dir, binary, "verify", "-Dcldoctor.writeBaseline") },
		withThirdCopy: func(text string) string {
			const third = "<dependency><groupId>com.tdunning</groupId><artifactId>json</artifactId><version>1.8</version></dependency>"
			return strings.Replace(text, "</dependencies>", third+"</dependencies>", 1)
		},
	}.adopt(t)

	testkit.WriteFiles(t, dir, map[string]string{"cldoctor.toml": ignoreEntry + "reason = \"known\"\n"})
	expect(t, maven(filepath.Join(dir, "core"), binary, "cldoctor:check"), 0, "cldoctor.toml:1: this ignore entry")

	const plugins = `<build><plugins>
<plugin><groupId>org.codehaus.mojo</groupId><artifactId>flatten-maven-plugin</artifactId><version>1.6.0</version>
  <configuration><outputDirectory>${project.build.directory}</outputDirectory></configuration>
  <executions><execution><phase>process-resources</phase><goals><goal>flatten</goal></goals></execution></executions></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId>
  <executions><execution><id>default-compile</id><configuration><release>17</release></configuration></execution></executions></plugin>
</plugins></build></project>`
	dir = copyOf(t, "testdata/shop")
	testkit.WriteFiles(t, dir, map[string]string{"app/pom.xml": strings.Replace(read(t, dir, "app/pom.xml"), "</project>", plugins, 1)})
	expect(t, maven(dir, binary, "verify", "-Dcldoctor.writeBaseline"), 0, "flatten", "on jdk 17")
	check(t, os.RemoveAll(filepath.Join(dir, "app/target")))
	expect(t, maven(dir, binary, "verify"), 0, "in the baseline")
}

func TestMavenPlugin(t *testing.T) { testMavenPlugin(t, "mvn") }
