package evidence_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// lib is a library to generate.
type lib struct {
	// id is group:artifact:version.
	id      string
	classes []string
	// xml goes into its POM, which the jar embeds unless it is bare.
	xml   string
	bare  bool
	extra []classgen.Entry
}

func (l lib) coordinates() model.Coordinates {
	parts := strings.Split(l.id, ":")
	return model.Coordinates{Group: parts[0], Artifact: parts[1], Version: parts[2]}
}

func (l lib) stem() string { return l.coordinates().Artifact + "-" + l.coordinates().Version }

func xmlOf(id string) string {
	c := lib{id: id}.coordinates()
	return fmt.Sprintf("<groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>", c.Group, c.Artifact, c.Version)
}

func (l lib) pom() string { return "<project>" + xmlOf(l.id) + l.xml + "</project>" }

func (l lib) entries() []classgen.Entry {
	var entries []classgen.Entry
	for _, class := range l.classes {
		entries = append(entries, classgen.New(class))
	}
	if c := l.coordinates(); !l.bare {
		entries = append(entries, classgen.Pom(c.Group, c.Artifact, c.Version),
			classgen.Text("META-INF/maven/"+c.Group+"/"+c.Artifact+"/pom.xml", l.pom()))
	}
	return append(entries, l.extra...)
}

func (l lib) declaring(dependencies ...string) lib {
	l.xml += "<dependencies>" + strings.Join(dependencies, "") + "</dependencies>"
	return l
}

func (l lib) withoutPOM() lib {
	l.bare = true
	return l
}

func (l lib) with(extra ...classgen.Entry) lib {
	l.extra = extra
	return l
}

func library(id string, classes ...string) lib { return lib{id: id, classes: classes} }

const (
	optional = "<optional>true</optional>"
	provided = "<scope>provided</scope>"
)

func on(id string, more ...string) string {
	return "<dependency>" + xmlOf(id) + strings.Join(more, "") + "</dependency>"
}

func excluding(group, artifact string) string {
	return "<exclusions><exclusion><groupId>" + group + "</groupId><artifactId>" + artifact + "</artifactId></exclusion></exclusions>"
}

// publish puts libraries into a Maven repository, and returns the last one's jar.
func publish(t *testing.T, repository string, libs ...lib) (jar string) {
	for _, l := range libs {
		c := l.coordinates()
		dir := filepath.Join(repository, strings.ReplaceAll(c.Group, ".", "/"), c.Artifact, c.Version)
		classgen.WriteDir(t, dir, classgen.Text(l.stem()+".pom", l.pom()))
		jar = classgen.WriteJar(t, filepath.Join(dir, l.stem()+".jar"), l.entries()...)
	}
	return jar
}

// copies writes the jars to a folder that says nothing about them.
func copies(t *testing.T, libs ...lib) (paths []string) {
	dir := t.TempDir()
	for _, l := range libs {
		paths = append(paths, classgen.WriteJar(t, filepath.Join(dir, l.stem()+".jar"), l.entries()...))
	}
	return paths
}

// deployment is a graph with its evidence.
type deployment struct {
	*evidence.Evidence
	graph *model.Graph
}

func deploy(t *testing.T, options cldoctor.Options, info *buildfile.Info, repositories ...string) deployment {
	t.Helper()
	options.Release = 17
	scan, err := cldoctor.Open(t.Context(), options)
	check(t, err)
	t.Cleanup(scan.Close)
	r, err := evidence.OpenRepositories(repositories)
	check(t, err)
	g := scan.Deployables[0].Newest()
	return deployment{evidence.NewRun(r, info).Of(g), g}
}

func (d deployment) find(class string) model.Resolution {
	return d.graph.Lookup(d.graph.Loaders[len(d.graph.Loaders)-1], model.ClassName(class))
}

// judge asks about a reference that fails, be the class absent or at fault.
func (d deployment) judge(from, class string) evidence.Verdict {
	target := d.find(class)
	return d.Judge(evidence.Reference{
		From: model.ClassName(from), Source: d.find(from).Source, Class: model.ClassName(class),
		Target: target.Source, OnPlatform: target.Tier != model.NoTier, MissingClass: !target.Found(),
	})
}

func (d deployment) owns(class string) bool {
	return d.IsOwn(d.find(class).Source, model.ClassName(class))
}

// expect takes "differs", "shipped" or "excluded", then a colon and a part of the reason.
func expect(t *testing.T, v evidence.Verdict, want string) {
	t.Helper()
	got := map[[2]bool]string{{true, false}: "differs", {false, false}: "shipped", {false, true}: "excluded"}[[2]bool{v.Differs, v.Excluded}]
	if verdict, reason, _ := strings.Cut(want, ": "); got != verdict || !strings.Contains(v.Reason, reason) {
		t.Errorf("got %s: %s\nwant %s", got, v.Reason, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
