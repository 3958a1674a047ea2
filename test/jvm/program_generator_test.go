package jvm

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

// program is a scenario, reached by a route, in an arrangement.
type program struct {
	scenario
	route       route
	arrangement arrangement
	// plain says that it must do what the scenario states.
	plain bool
	// root is its own package, so that one run of javac compiles all programs.
	root string
}

func (p program) title() string {
	return fmt.Sprintf("%s,%s,%s,%s", p.root, p.name, p.route.name, p.arrangement.name)
}

// randomPrograms returns each scenario in its plain form, then random ones up to count.
func randomPrograms(scenarios []scenario, count int, seed uint64) []program {
	r := rand.New(rand.NewPCG(seed, 2))
	named := func(name string) arrangement {
		return arrangements[slices.IndexFunc(arrangements, func(a arrangement) bool { return a.name == name })]
	}
	programs := make([]program, count)
	for i := range programs {
		s := scenarios[i%len(scenarios)]
		usual := "new-alone"
		if s.hasHost() {
			usual = "new-overrides-host"
		}
		p := program{s, direct, named(cmp.Or(s.meets, usual)), i < len(scenarios), fmt.Sprint("p", i)}
		if !p.plain {
			if r.IntN(5) < 2 {
				p.arrangement = pick(r, arrangements...)
			}
			p.route = pick(r, openRoutes...)
			if r.IntN(5) == 0 {
				p.route = pick(r, guardedRoutes...)
			}
		}
		programs[i] = p
	}
	return programs
}

// conceivableFixes are the single changes to a program that has both versions of the library.
func (p program) conceivableFixes() (findings []model.Finding) {
	loaders := p.arrangement.loaders
	if !slices.ContainsFunc(loaders, func(l loader) bool { return slices.Contains(l.path, oldJar) || slices.Contains(l.path, "lib/*") }) {
		return nil
	}
	for _, jar := range []string{oldJar, newJar} {
		findings = append(findings, model.Finding{Fix: &model.Fix{Action: model.Remove, Source: jar}}, model.Finding{Fix: &model.Fix{Action: model.MoveFirst, Source: jar}})
	}
	return append(findings, model.Finding{Loader: loaders[len(loaders)-1].name, Fix: &model.Fix{Action: model.ParentFirst, Packages: []string{p.root + ".lib."}}})
}

func (p program) allParts() []part {
	main := fmt.Sprintf("public class Main { public static void main(String[] args) throws Exception { %s } %s }", p.route.main, p.route.members)
	parts := slices.Concat(p.parts, p.route.parts, []part{
		{role: "lib", text: "public class Library { }"},
		{role: "host", text: "public class Host { }"},
		{role: "app", text: strings.ReplaceAll(main, "USE", p.use)},
		{role: "app", text: "public class Use { public static void go() { " + p.use + " } }"},
	})
	for i := range parts {
		parts[i].name = strings.ReplaceAll(parts[i].name, "%", p.root)
		parts[i].text = strings.ReplaceAll(parts[i].text, "%", p.root)
	}
	return parts
}

// roles says where each kind of part goes.
var roles = map[string]struct {
	pkg     string
	imports []string
	jars    []string
}{
	"old":  {"lib", nil, []string{oldJar}},
	"new":  {"lib", nil, []string{newJar}},
	"lib":  {"lib", nil, []string{oldJar, newJar}},
	"host": {"host", []string{"lib"}, []string{hostJar}},
	"app":  {"app", []string{"lib", "host"}, []string{appJar}},
	"peer": {"lib", nil, []string{appJar}},
}

var typeName = regexp.MustCompile(`(?:class|interface|enum) (\w+)`)

// stem is the path of the part's source or class file, without the suffix.
func (p program) stem(declaration part) string {
	return p.root + "/" + roles[declaration.role].pkg + "/" + typeName.FindStringSubmatch(declaration.text)[1]
}

func (p program) source(declaration part) string {
	role := roles[declaration.role]
	text := fmt.Sprintf("package %s.%s;\n", p.root, role.pkg)
	for _, pkg := range role.imports {
		text += fmt.Sprintf("import %s.%s.*;\n", p.root, pkg)
	}
	return text + declaration.text + "\n"
}

// buildPrograms compiles the programs, and writes the jars of each to a directory of root.
func buildPrograms(t *testing.T, java testkit.Java, root string, programs []program) []deployment {
	t.Helper()
	// Version 2 of the libraries is compiled apart from everything else.
	sources := map[bool]map[string]string{false: {}, true: {}}
	for _, p := range programs {
		for _, declaration := range p.allParts() {
			for _, jar := range roles[declaration.role].jars {
				if declaration.name == "" {
					sources[jar == newJar][p.stem(declaration)+".java"] = p.source(declaration)
				}
			}
		}
	}
	options := []string{"-nowarn", "-XDignore.symbol.file"}
	if java.Release > 8 {
		options = append(options, "--add-exports=java.base/sun.security.util=ALL-UNNAMED", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED")
	}
	classes := map[bool]func() string{}
	for isNew := range sources {
		classes[isNew] = sync.OnceValue(func() string { return java.Compile(t, t.TempDir(), sources[isNew], options...) })
	}

	deployments := make([]deployment, len(programs))
	for i, p := range programs {
		deployments[i] = deployment{filepath.Join(root, p.root), p.arrangement.loaders, p.root + ".app.Main"}
		p.writeJars(t, deployments[i].dir, classes)
	}
	return deployments
}

func (p program) writeJars(t *testing.T, dir string, classes map[bool]func() string) {
	t.Helper()
	jars := map[string][]part{}
	var listing strings.Builder
	for _, item := range p.allParts() {
		fmt.Fprintln(&listing, item.role, item.name, item.text)
		for _, jar := range roles[item.role].jars {
			jars[jar] = append(jars[jar], item)
		}
	}
	for name, parts := range jars {
		data := recording.Output(t, recording.Key("javac", p.root, listing.String())+"/"+name, func() []byte {
			var entries []cg.Entry
			for _, item := range parts {
				if item.name != "" {
					entries = append(entries, cg.File{Name: item.name, Data: []byte(item.text + "\n"), Stored: true})
				} else {
					entries = append(entries, classFiles(t, classes[name == newJar](), p.stem(item))...)
				}
			}
			return cg.Jar(entries...)
		})
		cg.WriteDir(t, dir, cg.File{Name: name, Data: data})
	}
	cg.WriteDir(t, dir, cg.Text("source.txt", listing.String()))
}

// classFiles returns a compiled class with those nested in it. They are stored, so that a recording compresses well.
func classFiles(t *testing.T, dir, stem string) []cg.Entry {
	t.Helper()
	nested, err := filepath.Glob(filepath.Join(dir, stem+"$*.class"))
	if err != nil {
		t.Fatal(err)
	}
	var entries []cg.Entry
	for _, path := range append(nested, filepath.Join(dir, stem+".class")) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, cg.File{Name: filepath.ToSlash(path[len(dir)+1:]), Data: data, Stored: true})
	}
	return entries
}
