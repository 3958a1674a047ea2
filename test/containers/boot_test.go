//go:build oracle || field

package containers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

var bootVersions = []string{"2.7.18", "3.5.16", "4.2.0"}

// bootProject is a module that Spring Boot's Maven plugin packages.
type bootProject struct {
	name, version, packaging, layout string
	main                             string
	classes                          []classgen.Entry
	jars                             []string
}

func (p bootProject) file(dir string) string {
	return filepath.Join(dir, p.name, "target", "app."+p.packaging)
}

func (p bootProject) pom() string {
	var dependencies strings.Builder
	for _, jar := range p.jars {
		fmt.Fprintf(&dependencies, `<dependency><groupId>test</groupId><artifactId>%s</artifactId><version>1</version>
			<scope>system</scope><systemPath>%s</systemPath></dependency>`, strings.TrimSuffix(filepath.Base(jar), ".jar"), jar)
	}
	return fmt.Sprintf(`<project><modelVersion>4.0.0</modelVersion>
		<groupId>test</groupId><artifactId>%s</artifactId><version>1</version><packaging>%s</packaging>
		<properties><maven.test.skip>true</maven.test.skip></properties>
		<dependencies>%s</dependencies>
		<build><finalName>app</finalName><plugins>
			<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
			<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
			<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
			<plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
			<plugin><artifactId>maven-war-plugin</artifactId><version>3.4.0</version>
				<configuration><failOnMissingWebXml>false</failOnMissingWebXml></configuration></plugin>
			<plugin><groupId>org.springframework.boot</groupId><artifactId>spring-boot-maven-plugin</artifactId><version>%s</version>
				<configuration><mainClass>%s</mainClass><layout>%s</layout><includeSystemScope>true</includeSystemScope></configuration>
				<executions><execution><goals><goal>repackage</goal></goals></execution></executions></plugin>
		</plugins></build></project>`, p.name, p.packaging, dependencies.String(), p.version, p.main, p.layout)
}

// packageAll builds the projects in dir, with one run of Maven.
func packageAll(t testing.TB, dir string, projects ...bootProject) {
	modules := ""
	for _, p := range projects {
		artifacts(t, "org.springframework.boot:spring-boot-maven-plugin:"+p.version)
		classgen.WriteDir(t, filepath.Join(dir, p.name, "target", "classes"), p.classes...)
		testkit.WriteFiles(t, dir, map[string]string{p.name + "/pom.xml": p.pom()})
		modules += "<module>" + p.name + "</module>"
	}
	testkit.WriteFiles(t, dir, map[string]string{"pom.xml": `<project><modelVersion>4.0.0</modelVersion>
		<groupId>test</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging>
		<modules>` + modules + `</modules></project>`})
	runMaven(t, dir)
}

// mavenRuns keeps two builds from filling Maven's repository at once.
var mavenRuns sync.Mutex

func runMaven(t testing.TB, dir string) {
	t.Helper()
	mavenRuns.Lock()
	defer mavenRuns.Unlock()
	result := testkit.Command{
		Program: "mvn", Args: []string{"--batch-mode", "--quiet", "package"}, Dir: dir,
		Env: []string{"JAVA_HOME=" + java(t).Home, "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"},
	}.Run(t)
	if result.Exit != 0 {
		t.Fatalf("mvn package: exit status %d\n%s%s", result.Exit, result.Stdout, result.Stderr)
	}
}

func TestSpringBoot(t *testing.T) {
	t.Parallel()
	dir, c := t.TempDir(), newConflicts(t)
	jars := []string{
		classgen.WriteJar(t, filepath.Join(dir, "zeta.jar"), c.first...),
		classgen.WriteJar(t, filepath.Join(dir, "alpha.jar"), c.second...),
		classgen.WriteJar(t, filepath.Join(dir, "versioned.jar"),
			classgen.Manifest("Multi-Release: true"), classgen.Under("META-INF/versions/11/", classgen.New("p.Versioned"))),
	}
	own := append(classes("p.InClasses", "p.AtRoot"), probeClass(t))
	var projects []bootProject
	for _, version := range bootVersions {
		for _, layout := range []string{"JAR", "WAR"} {
			projects = append(projects, bootProject{layout + "-" + version, version, strings.ToLower(layout), layout, "probe.Probe", own, jars})
		}
	}
	withProperties := bootProject{"ZIP", "3.5.16", "jar", "ZIP", "probe.Probe", append(own, classgen.Text("loader.properties", "loader.path=ext")), jars}
	// The jar mode needs these.
	spring := artifacts(t, "org.springframework:spring-core:6.2.1", "org.springframework:spring-jcl:6.2.1")
	probed := bootProject{"probed", "3.5.16", "jar", "JAR", "probe.Probe", own, slices.Concat(jars, spring)}
	gated := bootProject{"gated", "3.5.16", "jar", "JAR", "p.Main", []classgen.Entry{program()},
		append(spring, classgen.WriteJar(t, filepath.Join(dir, "library.jar"), library(false)))}
	packageAll(t, dir, append(projects, withProperties, probed, gated)...)
	t.Run("extracted", func(t *testing.T) {
		t.Parallel()
		compareExtracted(t, probed.file(dir), gated.file(dir))
	})

	for _, p := range projects {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			compareBoot(t, p, entriesOf(t, p.file(dir)))
		})
	}
	t.Run("loader.path", func(t *testing.T) {
		target := filepath.Dir(withProperties.file(dir))
		classgen.WriteJar(t, filepath.Join(target, "ext", "ext.jar"), classes("p.InClasses", "p.Outside")...)
		rows := comparison{target, []string{"app.jar"}, []string{"-jar", "app.jar"}, bootLoaders}.agree(t)
		wantSource(t, rows, "spring-boot", "p.InClasses", "ext.jar")
	})
}

const bootLoaders = "spring-boot,app"

// compareBoot compares an archive as it was built, and as people are known to change it.
func compareBoot(t *testing.T, p bootProject, files []classgen.File) {
	dir, name := t.TempDir(), "app."+p.packaging
	position := func(prefix string) int {
		return slices.IndexFunc(files, func(f classgen.File) bool { return strings.HasPrefix(filepath.Base(f.Name), prefix) })
	}
	zeta, alpha := position("zeta"), position("alpha")
	first, second := lastElement(files[min(zeta, alpha)].Name), lastElement(files[max(zeta, alpha)].Name)
	packaged := func(files []classgen.File) comparison {
		classgen.WriteJar(t, filepath.Join(dir, name), asEntries(files)...)
		return comparison{dir, []string{name}, []string{"-jar", name}, bootLoaders}
	}

	rows := packaged(files).agree(t)
	wantSource(t, rows, "spring-boot", "p.Twice", first)
	wantSource(t, rows, "spring-boot", "p.InClasses", "classes")

	// The index still has the old order.
	swapped := append(slices.Clone(files), classgen.New("p.AtRoot").File())
	swapped[zeta], swapped[alpha] = swapped[alpha], swapped[zeta]
	rows = packaged(swapped).agree(t)
	wantSource(t, rows, "spring-boot", "p.Twice", second)
	wantSource(t, rows, "spring-boot", "p.AtRoot", name)

	unlisted := classgen.Nested(strings.Replace(files[alpha].Name, "alpha", "unlisted", 1), classes("p.Second")...)
	classgen.WriteDir(t, filepath.Join(dir, "exploded"), asEntries(append(swapped, unlisted))...)
	launcher := strings.Fields(strings.SplitAfter(string(files[position("MANIFEST.MF")].Data), "Main-Class:")[1])[0]
	rows = comparison{dir, []string{"exploded"}, []string{"-cp", "exploded", launcher}, bootLoaders}.agree(t)
	wantSource(t, rows, "spring-boot", "p.Second", lastElement(unlisted.Name))

	deflated := slices.Clone(files)
	deflated[alpha].Stored = false
	compressed := packaged(deflated)
	report, exit := testkit.Check(t, dir, name, "--only", "unloadable-code")
	if len(report.Findings) != 1 || !strings.Contains(report.Findings[0].Message, "alpha") {
		t.Errorf("findings for a compressed jar: %+v", report.Findings)
	}
	if p.version != "2.7.18" {
		wantSource(t, compressed.agree(t), "spring-boot", "p.Second", "ClassNotFoundException")
	} else if result := java(t).Run(t, dir, compressed.java...); exit != 1 || !strings.Contains(result.Stderr, "without compression") {
		t.Errorf("exit status %d for a jar that starts so:\n%s", exit, result.Stderr)
	}
}

func asEntries(files []classgen.File) []classgen.Entry {
	entries := make([]classgen.Entry, len(files))
	for i, file := range files {
		entries[i] = file
	}
	return entries
}
