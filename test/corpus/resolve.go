package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/tools/txtar"
)

const (
	bootGroup = "org.springframework.boot"
	ownGroup  = "corpus"
	listGoal  = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list"
)

// artifact is group:id:version[:type[:classifier]].
type artifact string

func (a artifact) part(index int) string {
	if parts := strings.Split(string(a), ":"); index < len(parts) {
		return parts[index]
	}
	return ""
}

func (a artifact) id() string      { return a.part(1) }
func (a artifact) version() string { return a.part(2) }
func (a artifact) pom() artifact {
	return artifact(a.part(0) + ":" + a.id() + ":" + a.version() + ":pom")
}

// library is what the versions of an artifact share.
func (a artifact) library() string { return a.part(0) + ":" + a.id() + ":" + a.part(4) }

// pom is the project that declares the program's dependencies.
func (p *program) pom() string {
	element := func(a artifact) string {
		text := fmt.Sprintf("<groupId>%s</groupId><artifactId>%s</artifactId>", a.part(0), a.id())
		if a.version() != "" {
			text += "<version>" + a.version() + "</version>"
		}
		return text
	}
	text := "<project>\n<modelVersion>4.0.0</modelVersion>\n"
	if p.Boot != "" {
		text += "<parent>" + element(p.bootParent()) + "<relativePath/></parent>\n"
	}
	text += element(artifact(ownGroup+":"+p.Name+":1")) + "\n"
	if p.BOM != "" {
		text += "<dependencyManagement><dependencies><dependency>" + element(artifact(p.BOM)) +
			"<type>pom</type><scope>import</scope></dependency></dependencies></dependencyManagement>\n"
	}
	text += "<dependencies>\n"
	for _, need := range p.Needs {
		text += "<dependency>" + element(artifact(need)) + "</dependency>\n"
	}
	return text + "</dependencies>\n</project>\n"
}

func (p *program) bootParent() artifact {
	return artifact(bootGroup + ":spring-boot-starter-parent:" + p.Boot)
}

// section heads the program's class path in classpaths.txt, and changes with what it declares.
func (p *program) section() string { return p.Name + " " + digest(p.pom()) }

func (c *corpus) readClassPaths() error {
	archive, err := txtar.ParseFile(c.dataFile("classpaths.txt"))
	if err != nil {
		return err
	}
	pinned := map[string][]artifact{}
	for _, file := range archive.Files {
		for _, jar := range strings.Fields(string(file.Data)) {
			pinned[file.Name] = append(pinned[file.Name], artifact(jar))
		}
	}
	for _, p := range c.all() {
		p.jars = pinned[p.section()]
	}
	return nil
}

func (c *corpus) writeClassPaths() error {
	archive := txtar.Archive{Comment: []byte("The class paths that Maven resolved. Written by go run ./test/corpus -update.\n")}
	for _, p := range c.all() {
		file := txtar.File{Name: p.section()}
		for _, jar := range p.jars {
			file.Data = append(file.Data, jar+"\n"...)
		}
		archive.Files = append(archive.Files, file)
	}
	return os.WriteFile(c.dataFile("classpaths.txt"), txtar.Format(&archive), 0o644)
}

var listedJar = regexp.MustCompile(`(?m)^\s+([^:\s]+):([^:\s]+):jar:(?:([^:\s]+):)?([^:\s]+):(?:compile|runtime)`)

// resolve has one run of Maven work out the class paths that are not pinned yet.
func (c *corpus) resolve() error {
	work, err := os.MkdirTemp(c.cache, "resolve-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	var open []*program
	modules := ""
	for _, p := range c.all() {
		if len(p.jars) == 0 {
			open, modules = append(open, p), modules+"<module>"+p.Name+"</module>"
			if err := writeFile(filepath.Join(work, p.Name, "pom.xml"), []byte(p.pom())); err != nil {
				return err
			}
		}
	}
	if len(open) == 0 {
		return nil
	}
	reactor := "<project><modelVersion>4.0.0</modelVersion><groupId>" + ownGroup + "</groupId><artifactId>all</artifactId>" +
		"<version>1</version><packaging>pom</packaging><modules>" + modules + "</modules></project>"
	if err := writeFile(filepath.Join(work, "pom.xml"), []byte(reactor)); err != nil {
		return err
	}
	log.Printf("resolving %d class paths", len(open))
	// Maven's threads mostly wait for downloads.
	command := exec.Command("mvn", "--batch-mode", "--quiet", "--fail-at-end", "--threads", "6", listGoal, "-DincludeScope=runtime", "-DoutputFile=jars.txt")
	command.Dir, command.Stdout, command.Stderr = work, os.Stderr, os.Stderr
	failure := command.Run()
	for _, p := range open {
		text, err := os.ReadFile(filepath.Join(work, p.Name, "jars.txt"))
		failure = errors.Join(failure, err)
		for _, match := range listedJar.FindAllStringSubmatch(string(text), -1) {
			jar := match[1] + ":" + match[2] + ":" + match[4]
			if match[3] != "" {
				jar += ":jar:" + match[3]
			}
			p.jars = append(p.jars, artifact(jar))
		}
	}
	return errors.Join(failure, c.writeClassPaths())
}
