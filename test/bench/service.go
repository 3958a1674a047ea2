package main

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

//go:embed testdata/service.txt
var serviceList string

// serviceJars returns the libraries of a Spring Boot service, which have about 60,000 classes.
func serviceJars() []string {
	isComment := func(line string) bool { return strings.HasPrefix(line, "#") }
	return must(fetch.Maven(slices.DeleteFunc(strings.Split(strings.TrimSpace(serviceList), "\n"), isComment)...))
}

func (b bench) service() {
	jdk, jars := must(fetch.JDK(17)), serviceJars()
	classes := b.compile(jdk, jars, "ask", "boot", "boot-ask", "entity", "boot-jpa", "boot-security")
	jdeps := b.jdeps(jdk, append([]string{classes}, jars...)).measure(3)
	row("Boot service: jdeps, class names only", jdeps, "")

	path, entries, builds := filepath.Join(b.work, "service.jar"), bootEntries(classes, jars), 0
	c := b.check("--cache-dir", filepath.Join(b.work, "service-cache"), path)
	c.prepare = func() {
		builds++
		changed := cg.Under("BOOT-INF/classes/", cg.New(fmt.Sprint("app.Build", builds)).Constructor())
		mustDo(os.WriteFile(path, cg.Jar(append(entries, changed)...), 0o644))
	}
	c.run()
	cached := c.measure(7)
	faster, _ := jdeps.over(cached)
	row("Boot service: again, with its own classes changed", cached, fmt.Sprintf("%.1f× as fast as jdeps", faster))
}

// compile returns a directory with the classes and resources of some of the corpus's sources.
func (b bench) compile(jdk string, jars []string, sources ...string) string {
	classes := must(os.MkdirTemp(b.work, "classes-"))
	javac := []string{filepath.Join(jdk, "bin", "javac"), "-g", "-parameters", "-proc:none", "-d", classes, "-cp", testkit.ClassPath(jars...)}
	for _, name := range sources {
		for _, file := range must(txtar.ParseFile(filepath.Join(must(fetch.Root()), "test", "corpus", "testdata", "sources", name+".txtar"))).Files {
			path := filepath.Join(classes, file.Name)
			if strings.HasSuffix(path, ".java") {
				path = filepath.Join(b.work, filepath.Base(path))
				javac = append(javac, path)
			}
			mustDo(os.WriteFile(path, file.Data, 0o644))
		}
	}
	command{dir: b.work, args: javac}.run()
	return classes
}

// bootEntries are those of the jar that Spring Boot's plugin would make.
func bootEntries(classes string, jars []string) []cg.Entry {
	unzip := func(data []byte) fs.FS { return must(zip.NewReader(bytes.NewReader(data), int64(len(data)))) }
	tools := unzip(must(os.ReadFile(must(fetch.Maven("org.springframework.boot:spring-boot-loader-tools:3.3.5"))[0])))
	entries := slices.Concat(
		[]cg.Entry{cg.Manifest("Main-Class: org.springframework.boot.loader.launch.JarLauncher", "Start-Class: app.Main", "Spring-Boot-Version: 3.3.5")},
		tree(unzip(must(fs.ReadFile(tools, "META-INF/loader/spring-boot-loader.jar"))), ""), tree(os.DirFS(classes), "BOOT-INF/classes/"))
	for _, jar := range jars {
		if !strings.HasPrefix(filepath.Base(jar), "spring-boot-starter") {
			entries = append(entries, cg.File{Name: "BOOT-INF/lib/" + filepath.Base(jar), Data: must(os.ReadFile(jar)), Stored: true})
		}
	}
	return entries
}

// tree returns the folders and the files but for a manifest, under a prefix.
func tree(files fs.FS, prefix string) (entries []cg.Entry) {
	mustDo(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		folder := strings.TrimSuffix(prefix+name+"/", "./")
		switch {
		case err != nil:
		case entry.IsDir() && folder != "":
			entries = append(entries, cg.File{Name: folder})
		case !entry.IsDir() && name != "META-INF/MANIFEST.MF":
			entries = append(entries, cg.File{Name: prefix + name, Data: must(fs.ReadFile(files, name))})
		}
		return err
	}))
	return entries
}
