package pom

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cldoctor/cldoctor/model"
)

func id(artifact, version string) string {
	return "<groupId>g</groupId><artifactId>" + artifact + "</artifactId><version>" + version + "</version>"
}

func parent(artifact string) string { return "<parent>" + id(artifact, "7") + "</parent>" }

func list(lines ...string) string {
	return "<dependencies><dependency>" + strings.Join(lines, "</dependency><dependency>") + "</dependency></dependencies>"
}

func managed(lines ...string) string {
	return "<dependencyManagement>" + list(lines...) + "</dependencyManagement>"
}

func bom(artifact string) string { return id(artifact, "1") + "<type>pom</type><scope>import</scope>" }

func parse(t *testing.T, body string) *File {
	t.Helper()
	file, err := Parse([]byte("<project>" + body + "</project>"))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func resolve(t *testing.T, body string, others map[string]string) *Project {
	return parse(t, body).Resolve(func(c model.Coordinates) *File {
		if other, found := others[c.Artifact]; found {
			return parse(t, other)
		}
		return nil
	})
}

func expect(t *testing.T, p *Project, want ...string) {
	t.Helper()
	var got []string
	for _, d := range p.Dependencies {
		got = append(got, fmt.Sprint(d.Coordinates, " ", d.Required()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParentsAndBOMs(t *testing.T) {
	child := parent("p") + "<artifactId>me</artifactId><properties><v>2</v></properties>" +
		list(id("a", ""), id("b", ""), id("${project.artifactId}-api", "${project.version}"), id("d", "${w}")+"<optional>${maybe}</optional>")
	p := resolve(t, child, map[string]string{
		"p": "<properties><v>1</v><w>${v}.1</w><maybe>true</maybe></properties>" +
			managed(id("a", "${v}")+"<scope>provided</scope>", bom("bom")) + list(id("e", "5")),
		"bom": "<properties><v>9</v></properties>" + managed(id("a", "8"), id("b", "${v}")),
	})
	expect(t, p, "g:a:2 false", "g:b:9 true", "g:me-api:7 true", "g:d:2.1 false", "g:e:5 true")
	alone := resolve(t, child, nil)
	expect(t, alone, "g:a true", "g:b true", "g:me-api:7 true", "g:d true")
	if !p.Complete || alone.Complete {
		t.Errorf("complete with its parent: %v, and without: %v", p.Complete, alone.Complete)
	}
}

func TestProfiles(t *testing.T) {
	expect(t, resolve(t, "<profiles><profile><activation><activeByDefault>true</activeByDefault></activation>"+list(id("a", "1"))+
		"</profile><profile>"+list(id("b", "1"))+"</profile></profiles>", nil), "g:a:1 true")
}

func TestCyclesEnd(t *testing.T) {
	loop := parent("p") + managed(bom("p"), bom("q"))
	p := resolve(t, loop+"<properties><x>${y}</x><y>${x}</y></properties>"+list(id("a", "${x}"), id("b", "")), map[string]string{"p": loop, "q": loop})
	expect(t, p, "g:a true", "g:b true")
}

func TestPropertiesThatMultiply(t *testing.T) {
	var properties strings.Builder
	for i := range 60 {
		fmt.Fprintf(&properties, "<p%d>${p%d}${p%[2]d}</p%[1]d>", i, i+1)
	}
	expect(t, resolve(t, "<properties>"+properties.String()+"<p60>x</p60></properties>"+list(id("a", "${p0}")), nil), "g:a true")
}

func TestEncodings(t *testing.T) {
	body := "\r\n<project xmlns=\"http://maven.apache.org/POM/4.0.0\"><name>Zo\xeb &oslash; & co</name>" + list(id(" a ", "1")) + "</project>"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + body)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{`<?xml version="1.0" encoding="ISO-8859-1"?>` + body, "\uFEFF" + body, wide} {
		file, err := Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, file.Resolve(func(model.Coordinates) *File { return nil }), "g:a:1 true")
	}
}

func TestWhatIsNoPOM(t *testing.T) {
	for _, text := range []string{"", "<html></html>", "<project><dependencies>", "<project>" + strings.Repeat(" ", Largest) + "</project>"} {
		if _, err := Parse([]byte(text)); err == nil {
			t.Errorf("%.30q was taken for a POM", text)
		}
	}
}

func TestWhatSurroundsTheDependenciesHidesNone(t *testing.T) {
	const other = "<dependencies><dependency><groupId>g</groupId><artifactId>other</artifactId></dependency></dependencies>"
	for _, before := range []string{
		"<build/>", "<build />", "<build ></build\n>", "<!-- <build> -->", "<!-- " + other + " -->", "<name><![CDATA[<build><!--]]></name>",
		"<build><!-- </build> --><plugins><plugin>" + other + "</plugin></plugins></build>",
		"<build><a><build>1</build><reporting/></a></build>", `<build><a><build id="1">1</build></a></build>`, `<build><a if="1 > 0"/></build>`,
	} {
		file, err := Parse([]byte("<project>" + before + "<dependencies><dependency><groupId>g</groupId><artifactId>a<!-- b -->c</artifactId></dependency></dependencies></project>"))
		if err != nil {
			t.Errorf("%s: %v", before, err)
		} else if got := file.Resolve(nil).Dependencies; len(got) != 1 || got[0].Artifact != "ac" {
			t.Errorf("%s: got %v", before, got)
		}
	}
}
