package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func (b bench) wars() {
	libraries := warLibraries("boot3-jpa-security")
	var wars []string
	for i := range 50 {
		wars = append(wars, b.war(fmt.Sprint("service", i), append(libraries, ownLibrary(i))))
	}
	for _, cache := range [][2]string{{"`--no-cache`", "--no-cache"}, {"cached", "--cache-dir=" + filepath.Join(b.work, "war-cache")}} {
		check := func(wars []string) command { return b.check(append([]string{cache[1], "--format=json"}, wars...)...) }
		check(wars[:5]).run()
		b.compare("5 wars of 46 MB that share most jars, "+cache[0], check(wars[:5]), "50 such wars", check(wars))
	}

	wars = nil
	for _, program := range []string{"boot3-jpa-security", "boot2-jpa", "boot3-webflux", "boot3-aws", "hadoop", "dropwizard", "jena", "camel", "kotlin-ktor", "scala-pekko-http"} {
		wars = append(wars, b.war(program, warLibraries(program)))
	}
	b.compare("A war of Spring Boot with JPA", b.check("--no-cache", wars[0]), "That and 9 wars with other jars", b.check(append([]string{"--no-cache"}, wars...)...))

	for _, shape := range []struct {
		work   string
		input  func(megabytes int) []byte
		larger int
	}{{"A war with three compressed jars of %d MB each", nestedBomb, 1000}, {"A jar with a resource of %d MB", largeResource, 2000}} {
		check := func(megabytes int) command {
			path := filepath.Join(b.work, fmt.Sprint("large", megabytes, ".jar"))
			mustDo(os.WriteFile(path, shape.input(megabytes), 0o644))
			return b.check("--no-cache", path)
		}
		b.compare(fmt.Sprintf(shape.work, shape.larger/10), check(shape.larger/10), fmt.Sprintf(shape.work, shape.larger), check(shape.larger))
	}
}

func nestedBomb(megabytes int) []byte {
	var jars []cg.Entry
	for i := range 3 {
		name := fmt.Sprint("lib", i)
		jars = append(jars, cg.Padded("WEB-INF/lib/"+name+".jar", megabytes, cg.New(name+".A")))
	}
	return cg.Jar(jars...)
}

func largeResource(megabytes int) []byte {
	return cg.Jar(cg.New("p.A"), cg.Zeros("data.bin", megabytes))
}

func (b bench) compare(smallWork string, small command, largeWork string, large command) {
	less, more := small.measure(3), large.measure(1)
	times, memory := more.over(less)
	row(smallWork, less, "")
	row(largeWork, more, fmt.Sprintf("%.1f× the time, %.1f× the memory", times, memory))
}

// warLibraries returns the jars of one of the corpus's programs, but for an embedded Tomcat, compressed as in a war.
func warLibraries(program string) (libraries []cg.Entry) {
	paths := must(txtar.ParseFile(filepath.Join(must(fetch.Root()), "test", "corpus", "testdata", "classpaths.txt"))).Files
	at := slices.IndexFunc(paths, func(file txtar.File) bool { return strings.HasPrefix(file.Name, program+" ") })
	for _, jar := range must(fetch.Maven(strings.Fields(string(paths[at].Data))...)) {
		if name := filepath.Base(jar); !strings.HasPrefix(name, "tomcat-embed") {
			libraries = append(libraries, cg.File{Name: "WEB-INF/lib/" + name, Data: must(os.ReadFile(jar))}.Compressed())
		}
	}
	return slices.Clip(libraries)
}

// ownLibrary is a jar that no other war has.
func ownLibrary(number int) cg.Entry {
	var classes []cg.Entry
	for i := range 500 {
		classes = append(classes, cg.New(fmt.Sprintf("domain%d.C%d", number, i)).Constructor())
	}
	return cg.File{Name: fmt.Sprintf("WEB-INF/lib/domain%d.jar", number), Data: cg.Jar(classes...)}
}

func (b bench) war(name string, libraries []cg.Entry) string {
	path := filepath.Join(b.work, name+".war")
	mustDo(os.WriteFile(path, cg.Jar(append(libraries, cg.Under("WEB-INF/classes/", cg.New("app.Main").Main()))...), 0o644))
	return path
}
