package buildfile

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

const libJar = "lib-1.0.jar"

// infoWith describes a module that has g:lib:1.0 on its class path, and these nodes.
func infoWith(t *testing.T, buildFile, nodes string) *Info {
	info, err := parseInfo(fmt.Sprintf(`{"schema": 1, "build_file": %q, "class_path": [{"path": %q, "coordinates": "g:lib:1.0"}], "dependencies": [%s]}`, buildFile, libJar, nodes))
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func withFix(fix model.Fix, info *Info) *model.Report {
	fix.Source = libJar
	r := &model.Report{
		Sources:  map[string]model.SourceInfo{libJar: {File: libJar, Coordinates: "g:lib:1.0"}},
		Findings: []model.Finding{{Severity: model.Error, Sources: []string{libJar}, Fix: &fix}},
	}
	Annotate(r, info)
	return r
}

func render(t *testing.T, format string, r *model.Report) string {
	var out strings.Builder
	if err := report.Write(&out, format, r, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func moving(version string, artifacts ...string) model.Fix {
	fix := model.Fix{Action: model.SetVersion}
	for _, artifact := range artifacts {
		fix.Set = append(fix.Set, model.Pin{Group: "g", Artifact: artifact, Version: version, Replaces: "1.0"})
	}
	return fix
}

// In these files, «old→new» marks what the fix changes.
func TestTheSARIFFixEditsTheBuild(t *testing.T) {
	type files = map[string]string
	const (
		direct     = `{"coordinates": "g:lib:1.0", "direct": true}`
		transitive = `{"coordinates": "g:top:5", "direct": true, "requires": ["g:lib"]}, {"coordinates": "g:lib:1.0"}`
		forced     = `{"coordinates": "g:lib:1.0", "forced": true}`
		sibling    = `, {"coordinates": "g:kin:1.0", "direct": true}`
		ofBOM      = `{"coordinates": "g:lib:1.0", "version_property": "bom"}, {"coordinates": "g:kin:1.0", "version_property": "bom"}`
		entry      = "\n\t\t\t<dependency>\n\t\t\t\t<groupId>g</groupId>\n\t\t\t\t<artifactId>lib</artifactId>\n\t\t\t\t<version>2.0</version>\n\t\t\t</dependency>"
		management = "«→\n\t<dependencyManagement>\n\t\t<dependencies>" + entry + "\n\t\t</dependencies>\n\t</dependencyManagement>»"
		exclusion  = "<exclusion>\n\t\t\t<groupId>g</groupId>\n\t\t\t<artifactId>lib</artifactId>\n\t\t</exclusion>"
	)
	pom := func(content string) files {
		return files{"pom.xml": "<project>\n\t<name>é😀</name>" + content + "\n</project>\n"}
	}
	dependency := func(artifact, rest string) string {
		return "<dependency><groupId>g</groupId><artifactId>" + artifact + "</artifactId>" + rest + "</dependency>"
	}
	list := func(items ...string) string { return "<dependencies>" + strings.Join(items, "") + "</dependencies>" }
	version := func(text string) string { return "<version>" + text + "</version>" }
	groovy := func(text string) files { return files{"build.gradle": text} }
	catalog := func(shared, own string) files {
		return files{
			"build.gradle":              "dependencies { api libs.lib; api libs.kin }",
			"gradle/libs.versions.toml": "[versions]\nv = \"" + shared + "\"\n[libraries]\nlib = { module = \"g:lib\", " + own + " }\nkin = { module = \"g:kin\", version.ref = \"v\" }\n",
		}
	}
	raise, both, remove := moving("2.0", "lib"), moving("2.0", "lib", "kin"), model.Fix{Action: model.Remove}
	add := model.Fix{Action: model.SetVersion, Set: []model.Pin{{Group: "g", Artifact: "new", Version: "3"}}}
	for _, c := range []struct {
		name, nodes string
		fix         model.Fix
		files       files
		snippet     string
	}{
		{"a new managed version", transitive, raise, pom(management), "<!-- pom.xml: in <dependencyManagement><dependencies> -->\n<dependency>"},
		{"an empty list", transitive, raise, pom("\n\t<dependencyManagement>\n\t\t«<dependencies/>→<dependencies>" + entry + "\n\t\t</dependencies>»</dependencyManagement>"), "<version>2.0"},
		{"the dependency, which beats management", direct, raise, pom("<dependencyManagement>" + list(dependency("lib", version("0.5"))) + "</dependencyManagement>" + list(dependency("lib", version("«1.0→2.0»")))), "pom.xml:2: change the line to"},
		{"not a profile", transitive, raise, pom("<profiles><profile>" + list(dependency("lib", version("1.0"))) + "</profile></profiles>" + management), ""},
		{"a property of the parent", direct + sibling, both, files{
			"pom.xml":    "<project><parent><relativePath>up</relativePath></parent>" + list(dependency("lib", version("${v}")), dependency("kin", version("${v}"))) + "</project>",
			"up/pom.xml": "<project><properties>\n<v>«1.0→2.0»</v>\n</properties></project>",
		}, "<!-- up/pom.xml:2: change the line to -->\n<v>2.0</v>"},
		{"not a property that moves more", direct + sibling, raise, pom("<properties><v>1.0</v></properties>" + list(dependency("lib", version("«${v}→2.0»")), dependency("kin", version("${v}")))), ""},
		{"the property of a BOM", ofBOM, both, pom("«→\n\t<properties>\n\t\t<bom>2.0</bom>\n\t</properties>»"), "in <properties> -->\n<bom>2.0</bom>"},
		{"not a BOM that moves more", ofBOM, raise, pom(management), ""},
		{"a missing dependency", direct, add, pom("\n\t<dependencies>«→\n\t\t<dependency>\n\t\t\t<groupId>g</groupId>\n\t\t\t<artifactId>new</artifactId>\n\t\t\t<version>3</version>\n\t\t</dependency>»</dependencies>"), "in <dependencies>"},
		{"an exclusion", transitive, remove, pom(list(dependency("top", "<exclusions>«→\n\t\t"+exclusion+"»</exclusions>"))), "in the <exclusions>"},
		{"a dependency to delete", direct, remove, pom(list(dependency("kin", ""), "«\n"+dependency("lib", "")+"→»")), "delete"},

		{"a constraint", transitive, raise, groovy("\n// é«→\n\ndependencies {\n    constraints {\n        implementation(\"g:lib:2.0\")\n    }\n}\n»"), "// at the end of build.gradle"},
		{"a candidate for the same version is lower", transitive, moving("1.0-rc1", "lib"), groovy("\n«→\ndependencies {\n    constraints {\n        implementation(\"g:lib:1.0-rc1!!\")\n    }\n}\n»"), ""},
		{"a lower version is strict", transitive, moving("0.9", "lib"), groovy("\n«→\ndependencies {\n    constraints {\n        implementation(\"g:lib:0.9!!\")\n    }\n}\n»"), ""},
		{"a rule against a rule", forced, raise, files{"build.gradle.kts": "\n«→\nconfigurations.configureEach {\n    resolutionStrategy.eachDependency {\n" +
			"        if (requested.group == \"g\" && requested.name == \"lib\") useVersion(\"2.0\")\n    }\n}\n»"}, ""},
		{"the line that forces it", forced, raise, groovy("configurations.all { resolutionStrategy.force 'g:lib:«1.0→2.0»', 'g:kin:1.0' }\n"), "'g:lib:2.0', 'g:kin:1.0'"},
		{"a variable", direct, raise, groovy("ext.v = '1.0'\ndependencies { api \"g:lib:«$v→2.0»\" }\n"), ""},
		{"a strict block", direct, raise, groovy("dependencies {\n api('g:lib') {\n version {\n strictly '«1.0→2.0»'\n } } }\n"), ""},
		{"another project", transitive, raise, files{
			"settings.gradle": "include 'core'", "build.gradle": "dependencies { api project(':core') }", "core/build.gradle": "dependencies { api 'g:lib:«1.0→2.0»!!' }",
		}, "core/build.gradle:1"},
		{"the catalog's line", direct + sibling, raise, catalog("1.0", `version = "«1.0→2.0»"`), "# gradle/libs.versions.toml:4: change the line to\nlib = "},
		{"the catalog's version", direct + sibling, both, catalog("«1.0→2.0»", `version.ref = "v"`), `v = "2.0"`},
		{"not a version that moves more", direct + sibling, raise, catalog("1.0", `«version.ref = "v"→version = "2.0"»`), ""},
		{"a missing dependency in Gradle", direct, add, groovy("\n«→\ndependencies {\n    implementation(\"g:new:3\")\n}\n»"), ""},
		{"an exclusion in Gradle", transitive, remove, groovy("\n«→\nconfigurations.named(\"implementation\") {\n    exclude group: 'g', module: 'lib'\n}\n»"), ""},
	} {
		for _, saved := range []struct{ mark, newline string }{{"", "\n"}, {"\ufeff", "\r\n"}} {
			t.Run(c.name, func(t *testing.T) {
				before, after, buildFile := files{}, files{}, ""
				for name, text := range c.files {
					before[name], after[name] = sides(saved.mark + strings.ReplaceAll(text, "\n", saved.newline))
					if name == "pom.xml" || strings.HasPrefix(name, "build.") {
						buildFile = name
					}
				}
				enter(t, before)
				r := withFix(c.fix, infoWith(t, buildFile, c.nodes))
				if snippet := r.Findings[0].Fix.Snippet; snippet == "" || !strings.Contains(snippet, c.snippet) {
					t.Errorf("the snippet lacks %q:\n%s", c.snippet, snippet)
				}
				testkit.FirstResult(t, render(t, "sarif", r)).ApplyFix(t, ".")
				for name, want := range after {
					if got, _ := os.ReadFile(name); string(got) != want {
						t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
					}
				}
			})
		}
	}
}

func sides(text string) (before, after string) {
	for text != "" {
		var same, old, changed string
		same, text, _ = strings.Cut(text, "«")
		old, text, _ = strings.Cut(text, "→")
		changed, text, _ = strings.Cut(text, "»")
		before, after = before+same+old, after+same+changed
	}
	return before, after
}

func TestAVersionCannotPutCodeInTheBuild(t *testing.T) {
	enter(t, map[string]string{"build.gradle": "dependencies { api 'g:lib:1.0' }"})
	if fix := withFix(moving("2.0", "lib"), nil).Findings[0].Fix; len(fix.Edits) != 1 {
		t.Errorf("without a plugin: %+v", fix)
	}
	if fix := withFix(moving("2'; println '", "lib"), nil).Findings[0].Fix; fix.Snippet != "" || fix.Edits != nil {
		t.Errorf("got %+v", fix)
	}
}

func TestThePathIsThatOfTheVersionThatWon(t *testing.T) {
	enter(t, map[string]string{"build.gradle": "dependencies {\napi 'g:lib:0.1'\napi 'g:near:1'\napi 'g:far:1'\n}"})
	r := withFix(model.Fix{Action: model.Other}, infoWith(t, "build.gradle", `
		{"coordinates": "g:lib:1.0", "direct": true, "asked": "0.1"},
		{"coordinates": "g:near:1", "direct": true, "requires": ["g:lib"], "declares": [{"coordinates": "g:lib:0.5"}]},
		{"coordinates": "g:far:1", "direct": true, "requires": ["g:deep"]},
		{"coordinates": "g:deep:1", "requires": ["g:lib"], "declares": [{"coordinates": "g:lib:1.0"}]}`))
	text := render(t, "text", r)
	for _, want := range []string{"via g:far:1 > g:deep:1 (build.gradle:4)", "lib 0.1 by this module", "lib 0.5 by g:near:1", "lib 1.0 by g:far:1 > g:deep:1"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}
