package evidence_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

var bareWeb = web.withoutPOM().declaring(on(json1.id))

// expectPOM checks whether the POM of bareWeb is found.
func expectPOM(t *testing.T, found bool, jar string, repositories ...string) {
	t.Helper()
	d := deploy(t, cldoctor.Options{Inputs: []string{jar}}, nil, repositories...)
	if withPOM, jars := d.Counts(); (withPOM == 1) != found || jars != 1 {
		t.Errorf("a POM for %d of %d jars", withPOM, jars)
	}
	expect(t, d.judge(caller, "org/pear/json/Reader"), map[bool]string{true: "differs: requires", false: "shipped: no POM"}[found])
}

func cacheForGradle(t *testing.T, home string, l lib) (jar string) {
	c := l.coordinates()
	dir := filepath.Join(home, "caches/modules-2/files-2.1", c.Group, c.Artifact, c.Version)
	classgen.WriteDir(t, dir, classgen.Text("0a1b/"+l.stem()+".pom", l.pom()))
	return classgen.WriteJar(t, filepath.Join(dir, "ffee", l.stem()+".jar"), l.entries()...)
}

func newHome(t *testing.T) string {
	home := filepath.Join(t.TempDir(), "Zoë B")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("GRADLE_USER_HOME", "")
	t.Setenv(evidence.Variable, "")
	return home
}

func TestLocalCaches(t *testing.T) {
	jar := copies(t, bareWeb)[0]
	for name, fill := range map[string]func(t *testing.T, home string){
		"Maven":  func(t *testing.T, home string) { publish(t, filepath.Join(home, ".m2/repository"), bareWeb) },
		"Gradle": func(t *testing.T, home string) { cacheForGradle(t, filepath.Join(home, ".gradle"), bareWeb) },
		"settings.xml": func(t *testing.T, home string) {
			t.Setenv("JARS", "my jars")
			publish(t, filepath.Join(home, "my jars"), bareWeb)
			classgen.WriteDir(t, home, classgen.Text(".m2/settings.xml",
				"\uFEFF<settings>\r\n<!-- <localRepository>/no</localRepository> -->\r\n<localRepository> ${user.home}/${env.JARS} </localRepository></settings>"))
		},
		evidence.Variable: func(t *testing.T, home string) {
			publish(t, home, bareWeb)
			t.Setenv(evidence.Variable, t.TempDir()+string(os.PathListSeparator)+home)
		},
		"GRADLE_USER_HOME": func(t *testing.T, home string) {
			t.Setenv("GRADLE_USER_HOME", filepath.Join(home, "elsewhere"))
			cacheForGradle(t, filepath.Join(home, "elsewhere"), bareWeb)
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := newHome(t)
			expectPOM(t, false, jar)
			fill(t, home)
			expectPOM(t, true, jar)
			expectPOM(t, false, jar, evidence.None)
			expectPOM(t, false, jar, t.TempDir())
		})
	}
}

func TestAJarInsideAnUnnamedRepository(t *testing.T) {
	newHome(t)
	for _, jar := range []string{publish(t, t.TempDir(), bareWeb), cacheForGradle(t, t.TempDir(), bareWeb)} {
		expectPOM(t, true, jar)
		expectPOM(t, false, jar, evidence.None)
	}
}

func TestCoordinatesOfABareJar(t *testing.T) {
	for file, id := range map[string]string{
		"acme-web-1.0.jar":          "com.acme:acme-web:1.0",
		"acme-web.jar":              "com.acme.web:acme-web:1.0",
		"io.x.acme-web-1.0.jar":     "io.x:acme-web:1.0",
		"acme-web-2.1-api-1.0.jar":  "com.acme.labs.http:acme-web-2.1-api:1.0",
		"acme-web_2.13-1.0-RC1.jar": "org.projectacme:acme-web_2.13:1.0-RC1",
	} {
		t.Run(file, func(t *testing.T) {
			l, maven, gradle := bareWeb, t.TempDir(), t.TempDir()
			l.id = id
			publish(t, maven, l)
			cacheForGradle(t, gradle, l)
			jar := classgen.WriteJar(t, filepath.Join(t.TempDir(), file), l.entries()...)
			expectPOM(t, true, jar, maven)
			expectPOM(t, true, jar, t.TempDir(), gradle)
		})
	}
}

func TestAJarInsideABootJar(t *testing.T) {
	repository := t.TempDir()
	// The packager leaves out a jar that only brings in others.
	starter := library("com.acme:starter:1").declaring(on(web.id), on(tokens.id))
	publish(t, repository, bareWeb, starter)
	app := library("com.shop:shop:1").declaring(on(starter.id)).entries()
	boot := classgen.WriteJar(t, filepath.Join(t.TempDir(), "app.jar"),
		classgen.Manifest("Main-Class: org.springframework.boot.loader.JarLauncher", "Start-Class: com.shop.app.Main"),
		classgen.New("org/springframework/boot/loader/JarLauncher").Main(),
		classgen.Text("BOOT-INF/classes/", ""), app[0], app[1],
		classgen.Under("BOOT-INF/classes/", classgen.New(mainClass).Main()),
		classgen.Nested("BOOT-INF/lib/acme-web-1.0.jar", bareWeb.entries()...))
	d := deploy(t, cldoctor.Options{Inputs: []string{boot}}, nil, repository)
	expect(t, d.judge(caller, "org/pear/json/Reader"), "differs: requires")
	expect(t, d.judge(caller, "org/plum/tokens/Token"), "differs: starter 1 requires")
	expect(t, d.judge(mainClass, "org/plum/Token"), "differs: own code")
}

func TestCoordinatesDoNotLeadOutOfTheRepository(t *testing.T) {
	top := t.TempDir()
	repository := filepath.Join(top, "repository")
	check(t, os.MkdirAll(filepath.Join(repository, "a"), 0o755))
	parent := lib{id: "a:p:1"}.declaring(on(json1.id))
	classgen.WriteDir(t, top, classgen.Text("..-...pom", parent.pom()), classgen.Text("repository/a/p/1/p-1.pom", parent.pom()))
	for id, want := range map[string]string{"a:p:1": "differs", "a:..:..": "shipped", "a:p/../p:1": "shipped"} {
		child := web
		child.xml = "<parent>" + xmlOf(id) + "</parent>"
		expect(t, deploy(t, cldoctor.Options{Inputs: copies(t, child)}, nil, repository).judge(caller, "org/pear/json/Reader"), want)
	}
}

func TestLibrariesThatRequireEachOther(t *testing.T) {
	repository := t.TempDir()
	publish(t, repository, tokens.declaring(on(json1.id)), json1.declaring(on(tokens.id), on(web.id)))
	d := deploy(t, cldoctor.Options{Inputs: copies(t, web.declaring(on(json1.id)))}, nil, repository)
	expect(t, d.judge(caller, "org/plum/tokens/Token"), "differs: absent")
}

func TestAFailedDownloadIsNoEvidence(t *testing.T) {
	repository := t.TempDir()
	jar := publish(t, repository, web.declaring(on(json1.id)), json1)
	check(t, os.WriteFile(jar, []byte("<html>"), 0o644))
	classgen.WriteDir(t, repository, classgen.Text("com/acme/acme-web/1.0/acme-web-1.0.pom", "<html>Not found</html>"))
	d := deploy(t, cldoctor.Options{Inputs: copies(t, web.declaring(on(json1.id)))}, nil, repository)
	expect(t, d.judge(caller, "org/pear/json/Reader"), "differs: absent")
}

func TestBadRepositories(t *testing.T) {
	for want, dirs := range map[string][]string{"nowhere: not a directory": {"nowhere"}, "cannot go with": {evidence.None, "."}} {
		if _, err := evidence.OpenRepositories(dirs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", dirs, err, want)
		}
	}
}
