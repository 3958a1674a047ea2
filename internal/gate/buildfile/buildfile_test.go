package buildfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

const (
	jsonJar, jsonCoordinates = "target/lib/json-20220924.jar", "org.json:json:20220924"
	androidJar               = "target/lib/android-json-0.0.20131108.vaadin1.jar"
)

// The stored build-info file refers to lines 9 and 14.
const shopPOM = `<project>
  <groupId>com.acme</groupId>
  <artifactId>shop</artifactId>
  <properties><json.group>org.json</json.group></properties>
  <!-- <dependency><groupId>org.json</groupId><artifactId>json</artifactId></dependency> -->
  <dependencies>
    <dependency>
      <groupId>org.skyscreamer</groupId>
      <artifactId>jsonassert</artifactId>
      <version>1.5.1</version>
    </dependency>
    <dependency>
      <groupId>${json.group}</groupId>
      <artifactId>json</artifactId>
    </dependency>
  </dependencies>
</project>
`

func enter(t *testing.T, files map[string]string) {
	t.Chdir(testkit.WriteFiles(t, testkit.WriteFiles(t, t.TempDir(), files), map[string]string{".git/HEAD": ""}))
}

// annotated returns a report whose one finding is cured by removing the jar.
func annotated(jar, coordinates string, info *Info) *model.Report {
	r := &model.Report{
		Sources:  map[string]model.SourceInfo{jar: {File: jar, Coordinates: coordinates}},
		Findings: []model.Finding{{Sources: []string{jar}, Fix: &model.Fix{Action: model.Remove, Source: jar}}},
	}
	Annotate(r, info)
	return r
}

func where(r *model.Report) string {
	if at := r.Findings[0].Location; at != nil {
		return fmt.Sprintf("%s:%d", at.File, at.Line)
	}
	return ""
}

func TestFindsTheDeclaringLine(t *testing.T) {
	type files = map[string]string
	const dependency = "<dependencies><dependency><groupId>org.json</groupId><artifactId>json</artifactId></dependency></dependencies>"
	for _, c := range []struct {
		name, want string
		files      files
	}{
		{"a pom with a property and a comment", "pom.xml:14", files{"pom.xml": shopPOM}},
		{"a pom from Windows", "pom.xml:14", files{"pom.xml": "\ufeff" + strings.ReplaceAll(shopPOM, "\n", "\r\n")}},
		{"a pom in Latin-1", "pom.xml:15", files{"pom.xml": "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><!-- \xe9 -->\n" + shopPOM}},
		{"a module before a managed version", "mon module/pom.xml:2", files{
			"pom.xml":            "<project><modules><module>mon module</module></modules><dependencyManagement>" + dependency + "</dependencyManagement></project>",
			"mon module/pom.xml": "<project>\n" + dependency + "</project>",
		}},
		{"Groovy, and not for tests", "build.gradle:4", files{
			"build.gradle": "dependencies {\n  // implementation 'org.json:json:1'\n  testImplementation 'org.json:json:20220924'\n  implementation \"org.json:json:$v\"\n}",
		}},
		{"named arguments", "build.gradle:2", files{"build.gradle": "dependencies {\n  api group: 'org.json', name: 'json', version: '1'\n}"}},
		{"Kotlin, and not the build's own class path", "build.gradle.kts:3", files{
			"build.gradle.kts": "buildscript { dependencies { classpath(\"org.json:json:20220924\") } }\ndependencies {\n  implementation(\"org.json:json:20220924\")\n}",
		}},
		{"a version catalog", "gradle/libs.versions.toml:4", files{
			"settings.gradle.kts":       `include(":app")`,
			"app/build.gradle.kts":      "dependencies { implementation(libs.org.json) }",
			"gradle/libs.versions.toml": "[versions]\njson = \"20220924\"\n[libraries]\norg-json = { module = \"org.json:json\", version.ref = \"json\" }\n",
		}},
		{"a lockfile", "gradle.lockfile:2", files{"build.gradle": "", "gradle.lockfile": "# generated\norg.json:json:20220924=runtimeClasspath\n"}},
		{"a checked-in jar", "build.gradle:1", files{"build.gradle": "dependencies { implementation files('" + jsonJar + "') }"}},
		{"not an exclusion", "", files{"build.gradle": "dependencies { api('a:b:1') { exclude group: 'org.json', name: 'json' } }"}},
		{"not a namesake", "", files{"build.gradle": "dependencies { api 'com.other:json:20220924' }"}},
		{"a pom that is its own parent", "", files{"pom.xml": "<project><parent><relativePath>pom.xml</relativePath></parent><modules><module>.</module></modules></project>"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			enter(t, c.files)
			if got := where(annotated(jsonJar, jsonCoordinates, nil)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnlyAModuleThatSuppliesAJarIsCited(t *testing.T) {
	pom := func(name string, dependencies ...string) string {
		text := "<project><artifactId>" + name + "</artifactId><dependencies>"
		for _, dependency := range dependencies {
			artifact, scope, _ := strings.Cut(dependency, ":")
			text += "<dependency><groupId>org.json</groupId><artifactId>" + artifact + "</artifactId><scope>" + scope + "</scope></dependency>"
		}
		return text + "</dependencies></project>"
	}
	maven := func(a, c string) map[string]string {
		return map[string]string{
			"pom.xml":   "<project><modules><module>b</module><module>c</module><module>a</module></modules></project>",
			"a/pom.xml": pom("a", a), "b/pom.xml": pom("b", "json"), "c/pom.xml": pom("c", c),
		}
	}
	gradle := func(a string) map[string]string {
		return map[string]string{
			"settings.gradle": "include 'a', 'libs:b-core'", "a/build.gradle": "dependencies { " + a + " }",
			"libs/b-core/build.gradle": "dependencies { api 'org.json:json:20220924' }",
		}
	}
	for _, c := range []struct {
		name, want string
		files      map[string]string
	}{
		{"an unrelated sibling", "", maven("other", "other")},
		{"its own, though only for tests", "a/pom.xml:1", maven("json:test", "other")},
		{"a sibling that it depends on", "c/pom.xml:1", maven("c", "json")},
		{"through another sibling", "b/pom.xml:1", maven("c", "b")},
		{"a sibling for tests", "", maven("b:test", "other")},
		{"an unrelated project", "", gradle("")},
		{"a project that it depends on", "libs/b-core/build.gradle:1", gradle("implementation project(':libs:b-core')")},
	} {
		t.Run(c.name, func(t *testing.T) {
			enter(t, c.files)
			inModule := where(annotated("a/"+jsonJar, jsonCoordinates, nil))
			t.Chdir("a")
			outside := where(annotated(filepath.Join(t.TempDir(), jsonJar), jsonCoordinates, nil))
			if inModule != c.want || (outside == "") != (c.want == "") {
				t.Errorf("got %q, and %q for a jar outside; want %q", inModule, outside, c.want)
			}
		})
	}
}

func TestTheStoredBuildInfoLeadsToTheDirectDependency(t *testing.T) {
	stored, err := os.ReadFile("testdata/build-info-1.json")
	if err != nil {
		t.Fatal(err)
	}
	enter(t, map[string]string{"pom.xml": shopPOM, "target/info.json": "\ufeff" + string(stored)})
	info, err := ReadInfo("target/info.json")
	if err != nil {
		t.Fatal(err)
	}
	r := annotated(androidJar, "", info)
	const snippet = `<!-- pom.xml:9: in the <dependency> on org.skyscreamer:jsonassert -->
<exclusions>
  <exclusion>
    <groupId>com.vaadin.external.google</groupId>
    <artifactId>android-json</artifactId>
  </exclusion>
</exclusions>`
	if via := r.Sources[androidJar].Via; where(r) != "pom.xml:9" || r.Findings[0].Fix.Snippet != snippet || fmt.Sprint(via) != "[org.skyscreamer:jsonassert:1.5.1]" {
		t.Errorf("at %s via %v:\n%s", where(r), via, r.Findings[0].Fix.Snippet)
	}
}

func TestCoordinatesCannotPutCodeInASnippet(t *testing.T) {
	enter(t, map[string]string{"build.gradle": "dependencies { api 'org.json:json:1' }"})
	if got := annotated(jsonJar, jsonCoordinates, nil).Findings[0].Fix.Snippet; !strings.Contains(got, "exclude group: 'org.json', module: 'json'") {
		t.Errorf("got %q", got)
	}
	if got := annotated(jsonJar, "x'; println '1:json:1", nil).Findings[0].Fix.Snippet; got != "" {
		t.Errorf("got %q", got)
	}
}

func TestBadBuildInfo(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\n,": "line 3", `{"schema": 2, "name": []}`: "same release", `{"schema": 1}`: `"class_path" is missing`,
		`{"schema": 1, "class_path": [{"path": "a", "coordinates": "a"}]}`: "not group:artifact:version",
	} {
		if _, err := parseInfo(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzBuildFiles(f *testing.F) {
	f.Add(shopPOM)
	f.Add("ext.v = '1'\ndependencies {\n  api \"a:b:${v}\", project(':c')\n  api(group = \"a\", name = \"b\") /* c */ }")
	f.Add("[libraries]\na = \"g:a:1\"\n[bundles]\nall = [\"a\"]\n")
	f.Fuzz(func(t *testing.T, text string) {
		doc, scope := newDocument("file", text), gradleScope{map[string]string{}, map[string][]declaration{}}
		script := parseScript(doc)
		script.collectVariables(scope.variables)
		found := append(parseCatalog(doc, "libs", scope.catalog), pomDeclarations([]*pom{parsePOM(doc)})...)
		for _, d := range append(append(found, script.declarations(scope)...), parseLockfile(doc)...) {
			if column, end := d.at.columns(); d.at.line < 1 || d.at.line > len(doc.lineStarts) || end < column {
				t.Fatalf("%s is at %d:%d-%d", d.Coordinates, d.at.line, column, end)
			}
		}
	})
}
