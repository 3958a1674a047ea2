package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// fetchFiles puts the artifacts in the repository, and their paths in c.paths.
func (c *corpus) fetchFiles(artifacts []artifact) error {
	var names []string
	for _, a := range slices.Compact(slices.Sorted(slices.Values(artifacts))) {
		if c.paths[a] == "" {
			names = append(names, string(a))
		}
	}
	if len(names) == 0 {
		return nil
	}
	paths, err := fetch.Maven(names...)
	for i, path := range paths {
		c.paths[artifact(names[i])] = path
	}
	return err
}

// fetchFor fetches all that it takes to build, run and check the subjects.
func (c *corpus) fetchFor(subjects ...subject) error {
	var files, poms []artifact
	for _, s := range subjects {
		if len(s.jars) == 0 {
			return fmt.Errorf("%s has no pinned class path; run go run ./test/corpus -update", s.Name)
		}
		for _, jar := range slices.Concat(s.jars, s.classPath()) {
			files, poms = append(files, jar), append(poms, jar.pom())
		}
		if s.Boot != "" {
			poms = append(poms, s.bootParent().pom())
		}
		if s.BOM != "" {
			poms = append(poms, artifact(s.BOM).pom())
		}
		if s.Form == bootJar {
			files = append(files, s.bootTools())
		}
		for _, name := range []string{s.Processor, s.Container, s.compiler()} {
			if name != "" {
				tool, err := c.named(name)
				if err != nil {
					return err
				}
				files = append(files, tool.jars...)
			}
		}
	}
	if err := c.fetchFiles(slices.Concat(files, poms)); err != nil {
		return err
	}
	return c.fetchAncestry(poms)
}

// pomFile is the part of a POM that names other POMs.
type pomFile struct {
	Parent     pomReference `xml:"parent"`
	Properties struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
	Managed []pomReference `xml:"dependencyManagement>dependencies>dependency"`
}

type pomReference struct {
	Group   string `xml:"groupId"`
	ID      string `xml:"artifactId"`
	Version string `xml:"version"`
	Scope   string `xml:"scope"`
}

func (r pomReference) pom() artifact {
	return artifact(strings.Join(strings.Fields(r.Group+":"+r.ID+":"+r.Version+":pom"), ""))
}

// fetchAncestry adds the parents and BOMs of POMs, as Maven leaves them in a user's
// repository. Each round fetches what the one before has named.
func (c *corpus) fetchAncestry(poms []artifact) error {
	wanted := map[artifact]bool{}
	for _, pom := range poms {
		wanted[pom] = true
	}
	for {
		var missing []artifact
		before := len(wanted)
		for _, pom := range slices.Collect(maps.Keys(wanted)) {
			imports, absent, err := c.importsOf(pom)
			if err != nil {
				return err
			}
			for _, bom := range imports {
				wanted[bom] = true
			}
			missing = slices.Concat(missing, imports, absent)
		}
		missing = slices.DeleteFunc(missing, func(a artifact) bool { return c.paths[a] != "" })
		if len(missing) == 0 && len(wanted) == before {
			return nil
		}
		if err := c.fetchFiles(missing); err != nil {
			return err
		}
	}
}

var propertyUse = regexp.MustCompile(`\$\{[^}]+\}`)

// importsOf returns the BOMs that a POM and its parents import, or else the parent that is still absent.
func (c *corpus) importsOf(pom artifact) (imports, absent []artifact, err error) {
	properties := map[string]string{"${project.version}": pom.version(), "${project.groupId}": pom.part(0)}
	define := func(name, value string) {
		properties["${"+name+"}"] = cmp.Or(properties["${"+name+"}"], strings.TrimSpace(value))
	}
	for {
		if c.paths[pom] == "" {
			return nil, []artifact{pom}, nil
		}
		file, err := c.readPOM(pom)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", c.paths[pom], err)
		}
		define("project.parent.version", file.Parent.Version)
		for _, property := range file.Properties.All {
			define(property.XMLName.Local, property.Value)
		}
		for _, managed := range file.Managed {
			if managed.Scope == "import" {
				imports = append(imports, managed.pom())
			}
		}
		if file.Parent.ID == "" {
			break
		}
		pom = file.Parent.pom()
	}
	const deepestProperty = 5
	for i := range imports {
		for range deepestProperty {
			imports[i] = artifact(propertyUse.ReplaceAllStringFunc(string(imports[i]), func(use string) string { return cmp.Or(properties[use], use) }))
		}
	}
	return imports, nil, nil
}

func (c *corpus) readPOM(pom artifact) (*pomFile, error) {
	if file := c.poms[pom]; file != nil {
		return file, nil
	}
	text, err := os.ReadFile(c.paths[pom])
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(name string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	c.poms[pom] = &pomFile{}
	return c.poms[pom], decoder.Decode(c.poms[pom])
}

func (c *corpus) pathsOf(artifacts []artifact) []string {
	paths := make([]string, len(artifacts))
	for i, a := range artifacts {
		paths[i] = c.paths[a]
	}
	return paths
}

var versionedPrefix = regexp.MustCompile(`^META-INF/versions/\d+/`)

// owners maps the binary name of each class in the jars to the first that has it.
func (c *corpus) owners(jars ...artifact) (map[string]artifact, error) {
	owners := map[string]artifact{}
	for _, jar := range slices.Backward(jars) {
		reader, err := zip.OpenReader(c.paths[jar])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", jar, err)
		}
		for _, file := range reader.File {
			if name, isClass := strings.CutSuffix(file.Name, ".class"); isClass {
				owners[strings.ReplaceAll(versionedPrefix.ReplaceAllString(name, ""), "/", ".")] = jar
			}
		}
		reader.Close()
	}
	return owners, nil
}
