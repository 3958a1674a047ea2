package jvm

import (
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// ordinaryNames are few, so that copies meet.
var ordinaryNames = []string{"p.A", "p.B", "p.C", "p.A$In", "p.q.D", "q.E", "q.F", "Top"}

// platformNames lie in or near the JDK's packages.
var platformNames = []string{
	"javax.xml.parsers.DocumentBuilder", "org.w3c.dom.Node", "sun.security.util.Debug", // the boot loader's
	"javax.sql.DataSource", "javax.script.Bindings", "com.sun.net.httpserver.Headers", // the platform loader's
	"com.sun.source.tree.Tree", "com.sun.jdi.Value", // the application loader's
	"org.w3c.dom.Extra", "sun.security.util.Extra", "javax.sql.Extra", "com.sun.source.tree.Extra", // only the package
	"sun.misc.BASE64Encoder", "javax.xml.bind.JAXB", "javax.annotation.Generated", // only in 8
	"javax.xml.newpkg.X", "javax.transaction.Transaction", "javafoo.X", // free
	"jdk.incubator.vector.Vector", "sun.jvm.hotspot.HSDB", // in modules that are not resolved
	"java.lang.String", "java.sql.Date", "java.lang.Extra", "java.foo.Extra",
}

// graph is a random deployment with the class names that its files may hold.
type graph struct {
	deployment
	names []string
	// listed are the names with a plain entry in a file that a loader's path lists.
	listed map[string]bool
}

type graphGenerator struct {
	*rand.Rand
	graph
	t         *testing.T
	release   int
	files     int
	jars      []string
	wildcards int
}

func randomGraph(t *testing.T, dir string, seed uint64, release int) graph {
	g := &graphGenerator{Rand: rand.New(rand.NewPCG(seed, 1)), t: t, release: release}
	g.dir, g.listed = dir, map[string]bool{}
	g.names = slices.Concat(sample(g.Rand, ordinaryNames, 5), sample(g.Rand, platformNames, 4))
	for i := range 1 + g.IntN(4) {
		g.loaders = append(g.loaders, g.loader(i))
	}
	return g.graph
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func sample(r *rand.Rand, items []string, count int) []string {
	var chosen []string
	for _, index := range r.Perm(len(items))[:count] {
		chosen = append(chosen, items[index])
	}
	return chosen
}

func (g *graphGenerator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *graphGenerator) loader(index int) loader {
	l := loader{name: fmt.Sprint("l", index), kind: "app", parent: "platform"}
	if index > 0 || g.oneIn(3) {
		l.kind = pick(g.Rand, "parent-first", "child-first", "delegate-last")
		l.parent = pick(g.Rand, "platform", "boot")
	}
	if index > 0 && !g.oneIn(4) {
		l.parent = g.loaders[g.IntN(index)].name
	}
	if (l.kind == "child-first" || l.kind == "delegate-last") && g.oneIn(3) {
		l.parentFirst = sample(g.Rand, []string{"p.", "p.q.", "p.A", "q.", "java.", "javax.", "org.w3c.", "com.sun."}, 2)
	}
	for range 1 + g.IntN(3) {
		l.path = append(l.path, g.element())
	}
	return l
}

func (g *graphGenerator) element() string {
	switch roll := g.IntN(12); {
	case roll < 2:
		return g.directory(true)
	case roll < 4 && g.wildcards == 0:
		return g.wildcard()
	case roll == 4 && len(g.jars) > 0:
		return pick(g.Rand, g.jars...)
	default:
		return g.jar(g.fresh(pick(g.Rand, "", "libs/", "my libs/"), pick(g.Rand, ".jar", ".jar", ".zip")), true)
	}
}

func (g *graphGenerator) fresh(prefix, suffix string) string {
	g.files++
	// The letter keeps the order of names from following the order of the path.
	return fmt.Sprintf("%s%c%d%s", prefix, 'a'+g.IntN(26), g.files, suffix)
}

func (g *graphGenerator) directory(listed bool) string {
	name := g.fresh("", "-classes")
	entries := g.classes(listed)
	if g.oneIn(3) && len(g.jars) > 0 {
		// Neither header counts in a directory.
		entries = append(entries, cg.Manifest("Multi-Release: true", "Class-Path: "+reference(name+"/x", pick(g.Rand, g.jars...))),
			cg.Under("META-INF/versions/9/", g.class(pick(g.Rand, g.names...))))
	}
	cg.WriteDir(g.t, filepath.Join(g.dir, name), entries...)
	return name
}

func (g *graphGenerator) wildcard() string {
	g.wildcards++
	dir := g.fresh("", "-all/")
	for range 2 + g.IntN(2) {
		g.jar(g.fresh(dir, pick(g.Rand, ".jar", ".jar", ".JAR")), true)
	}
	passedOver := g.fresh(dir+pick(g.Rand, "", "deeper/"), pick(g.Rand, ".zip", ".Jar"))
	cg.WriteJar(g.t, filepath.Join(g.dir, passedOver), g.classes(false)...)
	return dir + "*"
}

func (g *graphGenerator) jar(name string, listed bool) string {
	g.jars = append(g.jars, name)
	entries := g.classes(listed)
	var headers []string
	if g.oneIn(4) {
		headers = append(headers, pick(g.Rand, "Multi-Release: true", "Multi-Release: true", "multi-release: TRUE", "Multi-Release: false"))
		for range 1 + g.IntN(3) {
			version := pick(g.Rand, "7", "9", "09", "11", "17", "21", "25", "26")
			entries = append(entries, cg.Under("META-INF/versions/"+version+"/", g.class(pick(g.Rand, g.names...))))
		}
	}
	if g.oneIn(4) {
		headers = append(headers, pick(g.Rand, "Class-Path: ", "class-path: ")+g.classPath(name))
	}
	if g.oneIn(10) {
		// Of two entries with one name, the later wins.
		entries = append(entries, g.class(pick(g.Rand, g.names...)))
	}
	if g.oneIn(10) {
		entries = append(entries, cg.Under(pick(g.Rand, "/", "./", "WEB-INF/x/"), cg.New(pick(g.Rand, g.names...))))
	}
	if len(headers) > 0 || g.oneIn(2) {
		entries = slices.Insert(entries, pick(g.Rand, 0, 0, len(entries)), cg.Entry(cg.Manifest(headers...)))
	}
	data := cg.Jar(entries...)
	if g.oneIn(12) {
		data = append([]byte("#!/bin/sh\nexec java -jar \"$0\"\n"), data...)
	}
	cg.WriteDir(g.t, g.dir, cg.File{Name: name, Data: data})
	return name
}

func (g *graphGenerator) classPath(from string) string {
	var tokens []string
	for range 1 + g.IntN(2) {
		var target string
		switch g.IntN(6) {
		case 0:
			target = "missing.jar"
		case 1:
			target = pick(g.Rand, g.jars...) // a cycle, at times
		case 2:
			target = g.directory(false) + pick(g.Rand, "/", "/", "")
		default:
			target = g.jar(g.fresh(pick(g.Rand, "", "ext/", "my libs/"), ".jar"), false)
		}
		tokens = append(tokens, reference(from, target))
	}
	return strings.Join(tokens, " ")
}

// reference is the relative URL of target, as the jar named from would write it.
func reference(from, target string) string {
	if dir := path.Dir(from) + "/"; strings.HasPrefix(target, dir) {
		target = strings.TrimPrefix(target, dir)
	} else {
		target = strings.Repeat("../", strings.Count(from, "/")) + target
	}
	return strings.ReplaceAll(target, " ", "%20")
}

func (g *graphGenerator) classes(listed bool) []cg.Entry {
	var entries []cg.Entry
	for _, name := range sample(g.Rand, g.names, 1+g.IntN(4)) {
		entries = append(entries, g.class(name))
		g.listed[name] = g.listed[name] || listed
	}
	return entries
}

// class is one copy of a class. Most are plain, some have supertypes and some are bad.
func (g *graphGenerator) class(name string) cg.File {
	class := cg.New(name)
	switch g.IntN(16) {
	case 0:
		class.Flags(cg.Public | cg.Final | cg.Super)
	case 1:
		class.Flags(cg.Super)
	case 2, 3:
		class = cg.NewInterface(name)
	case 4, 5:
		class.Extends(pick(g.Rand, g.names[:5]...))
	case 6:
		class.Implements(pick(g.Rand, g.names[:5]...))
	case 7:
		class.Implements(pick(g.Rand, "org.w3c.dom.Node", "javax.sql.DataSource", "java.lang.Runnable"))
	}
	file := class.File()
	switch g.IntN(40) {
	case 0:
		file.Data = cg.New("p.Other").Bytes()
	case 1:
		file.Data = class.Release(g.release + 1).Bytes()
	case 2:
		file.Data = class.Version(g.release+44, pick(g.Rand, 0, 3, 0xFFFF)).Bytes()
	case 3:
		file.Data = pick(g.Rand, []byte("<html>Not found</html>"), []byte{}, append(file.Data, 0), file.Data[:len(file.Data)-3])
	}
	return file
}
