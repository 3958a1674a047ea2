package main

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/tools/txtar"
)

//go:embed testdata/*.toml testdata/sources
var tableFiles embed.FS

// form is how a program is packaged.
type form string

const (
	onClassPath form = ""
	fatJar      form = "fat"
	bootJar     form = "boot"
	war         form = "war"
)

// program is an entry of the tables in testdata.
type program struct {
	Name string
	Form form
	// Unmerged makes a fat jar without transformers, so that the first copy of every file wins.
	Unmerged bool

	// Needs are the dependencies that its POM declares. Boot or BOM may supply their versions.
	Needs []string
	// Boot is the version of Spring Boot's parent POM. With it, "starter-web" names a starter.
	Boot string
	BOM  string

	// Sources name archives in testdata/sources. A file under work/ goes to the
	// working directory of the run; the rest are compiled, or are resources.
	Sources []string
	// Release is the Java release to compile for, if a framework cannot read the classes of 17.
	Release string
	// Processor and Container name tools: an annotation processor, and what runs a war.
	Processor, Container string

	Main          string
	Options, Args []string
	// A run works if it exits with 0, and writes the file or else prints the text.
	Writes, Prints string

	// Reach asks for the share of executed methods that cldoctor reaches.
	Reach bool
	// Aside says that nobody has tuned the verdict to it.
	Aside bool

	files []txtar.File
	// jars is the class path that Maven resolved.
	jars []artifact
}

// swap is a field case that is a program with one jar at another version.
type swap struct {
	Name, Program string
	With          artifact
}

type table struct {
	Programs []*program `toml:"program"`
	Cases    []*program `toml:"case"`
	Tools    []*program `toml:"tool"`
	Donors   []*program `toml:"donor"`
	Swaps    []swap     `toml:"swap"`
}

func readTable() (*table, error) {
	var t table
	for _, name := range []string{"programs", "cases", "support"} {
		meta, err := toml.DecodeFS(tableFiles, "testdata/"+name+".toml", &t)
		if err != nil {
			return nil, fmt.Errorf("%s.toml: %w", name, err)
		}
		if unknown := meta.Undecoded(); len(unknown) > 0 {
			return nil, fmt.Errorf("%s.toml: unknown key %s", name, unknown[0])
		}
	}
	for _, p := range t.all() {
		if p.Main == "" {
			p.Main = "app.Main"
		}
		if p.Prints == "" && p.Writes == "" {
			p.Prints = "all done"
		}
		if err := p.readSources(); err != nil {
			return nil, err
		}
		for i, need := range p.Needs {
			if !strings.Contains(need, ":") {
				p.Needs[i] = bootGroup + ":spring-boot-" + need
			}
		}
	}
	return &t, nil
}

func (t *table) all() []*program { return slices.Concat(t.Programs, t.Cases, t.Tools, t.Donors) }

func (t *table) named(name string) (*program, error) {
	for _, p := range t.all() {
		if p.Name == name {
			return p, nil
		}
	}
	return nil, fmt.Errorf("no program is named %s", name)
}

func (p *program) readSources() error {
	for _, name := range p.Sources {
		text, err := tableFiles.ReadFile("testdata/sources/" + name + ".txtar")
		if err != nil {
			return err
		}
		p.files = append(p.files, txtar.Parse(text).Files...)
	}
	return nil
}
