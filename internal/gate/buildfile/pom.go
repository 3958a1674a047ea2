package buildfile

import (
	"encoding/xml"
	"io"
	"strings"
)

// pom is what matters here of a pom.xml, with its properties not yet expanded.
type pom struct {
	doc *document
	// properties also holds project.groupId and the like.
	properties   map[string]string
	dependencies []declaration
	modules      []string
	// parentPath is where Maven looks for the parent first; empty for nowhere.
	parentPath string
}

type pomXML struct {
	pomSection
	GroupID    string `xml:"groupId"`
	ArtifactID string `xml:"artifactId"`
	Version    string `xml:"version"`
	Parent     *struct {
		GroupID      string  `xml:"groupId"`
		Version      string  `xml:"version"`
		RelativePath *string `xml:"relativePath"`
	} `xml:"parent"`
	Profiles []pomSection `xml:"profiles>profile"`
}

// pomSection is what a project and a profile have in common.
type pomSection struct {
	Properties struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
	Modules      []string        `xml:"modules>module"`
	Subprojects  []string        `xml:"subprojects>subproject"`
	Dependencies []pomDependency `xml:"dependencies>dependency"`
	Managed      []pomDependency `xml:"dependencyManagement>dependencies>dependency"`
}

type pomDependency struct {
	GroupID    string     `xml:"groupId"`
	ArtifactID placedText `xml:"artifactId"`
	Version    string     `xml:"version"`
	Scope      string     `xml:"scope"`
	SystemPath string     `xml:"systemPath"`
	Exclusions *struct{}  `xml:"exclusions"`
}

// placedText is an element's text with the offsets after its two tags.
type placedText struct {
	text           string
	opened, closed int
}

// UnmarshalXML implements xml.Unmarshaler.
func (t *placedText) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	t.opened = int(decoder.InputOffset())
	err := decoder.DecodeElement(&t.text, &start)
	t.closed = int(decoder.InputOffset())
	return err
}

func newXMLDecoder(doc *document) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(doc.text))
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	decoder.Entity = xml.HTMLEntity
	return decoder
}

// parsePOM keeps what stands before a syntax error.
func parsePOM(doc *document) *pom {
	var project pomXML
	_ = newXMLDecoder(doc).Decode(&project)

	p := &pom{doc: doc, properties: map[string]string{}}
	p.define("project.groupId", project.GroupID)
	p.define("project.artifactId", project.ArtifactID)
	p.define("project.version", project.Version)
	if parent := project.Parent; parent != nil {
		for _, prefix := range []string{"project.", "project.parent."} {
			p.define(prefix+"groupId", parent.GroupID)
			p.define(prefix+"version", parent.Version)
		}
		p.parentPath = "../pom.xml"
		if parent.RelativePath != nil {
			p.parentPath = strings.TrimSpace(*parent.RelativePath)
		}
	}
	p.addSection(doc, &project.pomSection, shipped)
	for i := range project.Profiles {
		p.addSection(doc, &project.Profiles[i], unshipped)
	}
	return p
}

// define sets a property unless it has a value.
func (p *pom) define(name, value string) {
	if p.properties[name] == "" {
		p.properties[name] = strings.TrimSpace(value)
	}
}

func (p *pom) addSection(doc *document, section *pomSection, most strength) {
	for _, property := range section.Properties.All {
		p.define(property.XMLName.Local, property.Value)
	}
	for _, module := range append(section.Modules, section.Subprojects...) {
		p.modules = append(p.modules, strings.TrimSpace(module))
	}
	for _, dependency := range section.Dependencies {
		p.addDependency(doc, dependency, most)
	}
	for _, dependency := range section.Managed {
		p.addDependency(doc, dependency, managed)
	}
}

// addDependency places it on its artifactId: of a dependency's lines, that is
// the one which a diff always shows as added.
func (p *pom) addDependency(doc *document, dependency pomDependency, most strength) {
	id := dependency.ArtifactID
	if id.opened == 0 {
		return
	}
	d := declaration{
		Coordinates: Coordinates{
			Group:    strings.TrimSpace(dependency.GroupID),
			Artifact: strings.TrimSpace(id.text),
			Version:  strings.TrimSpace(dependency.Version),
		},
		strength:      most,
		at:            doc.span(strings.LastIndexByte(doc.text[:id.opened], '<'), id.closed),
		hasExclusions: dependency.Exclusions != nil,
	}
	if scope := strings.TrimSpace(dependency.Scope); scope == "test" || scope == "provided" {
		d.strength = min(most, unshipped)
	}
	p.dependencies = append(p.dependencies, d)
	if file := strings.TrimSpace(dependency.SystemPath); file != "" {
		d.jar = jarName(file)
		p.dependencies = append(p.dependencies, d)
	}
}

// pomDeclarations expands the dependencies of a pom and of its ancestors, which
// follow it, with the properties that hold in the first.
func pomDeclarations(lineage []*pom) []declaration {
	lookup := func(name string) (string, bool) {
		for _, p := range lineage {
			if value := p.properties[name]; value != "" {
				return value, true
			}
		}
		return "", false
	}
	var declarations []declaration
	for _, p := range lineage {
		for _, d := range p.dependencies {
			d.Coordinates = Coordinates{expand(d.Group, lookup), expand(d.Artifact, lookup), expand(d.Version, lookup)}
			if d.Artifact != "" {
				declarations = append(declarations, d)
			}
		}
	}
	return declarations
}
