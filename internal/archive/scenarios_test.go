package archive_test

import (
	"archive/zip"
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// scenario is a class path of x.jar and then later.jar, which has a copy of
// p.A. Its files must include x.jar; the JVM says what should come of it.
type scenario struct {
	name    string
	files   []classgen.Entry
	classes string // loaded in turn; p.A by default
}

func one(name string, files ...classgen.Entry) scenario { return scenario{name, files, "p.A"} }

var (
	own    = marked("p.A", "own")
	script = []byte("#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n")
)

func zipScenarios(t *testing.T) []scenario {
	plain := jar("x.jar", own)
	withNote := jar("x.jar", own, classgen.Text("note.txt", "a note"))
	adjusted := rezip(t, own, func(w *zip.Writer, _ *zip.FileHeader) { w.SetOffset(int64(len(script))) })
	commented := func(comment string) classgen.File {
		return joined("x.jar", rezip(t, own, func(w *zip.Writer, _ *zip.FileHeader) { check(t, w.SetComment(comment)) }))
	}
	withExtra := func(extra ...byte) classgen.File {
		return joined("x.jar", rezip(t, own, func(_ *zip.Writer, h *zip.FileHeader) { h.Extra = extra }))
	}
	sizes64 := le.AppendUint64([]byte{1, 0, 8, 0}, uint64(len(own.Bytes())))
	stored := own.File()
	stored.Stored = true
	return []scenario{
		one("plain", plain),
		one("stored", jar("x.jar", stored)),
		one("script", joined("x.jar", script, plain.Data)),
		one("script, offsets adjusted", joined("x.jar", script, adjusted)),
		one("zip64", joined("x.jar", asZip64(plain.Data, 0))),
		one("zip64 after a script", joined("x.jar", script, asZip64(plain.Data, 0))),
		one("zip64 after a script, offsets adjusted", joined("x.jar", script, asZip64(adjusted, len(script)))),
		one("zip64 size of an entry", patched(withExtra(sizes64...), central, 24, 0xff, 0xff, 0xff, 0xff)),
		one("two zips joined", joined("x.jar", classgen.Jar(marked("p.A", "front")), plain.Data)),
		one("repeated name", jar("x.jar", marked("p.A", "first"), marked("p.A", "middle"), marked("p.A", "last"))),
		one("backslash", jar("x.jar", at(`p\A.class`, own))),
		one("leading slash", jar("x.jar", at("/p/A.class", own))),
		one("leading dot", jar("x.jar", at("./p/A.class", own))),
		one("other case", jar("x.jar", at("p/A.CLASS", own))),
		one("trailing slash", patched(jar("x.jar", at("p/A.class_", own)), central, 46+9, '/')),
		one("trailing slash and none", patched(jar("x.jar", own, at("p/A.class_", marked("p.A", "slash"))), central, 46+9, '/')),
		one("folder named as the class", jar("x.jar", classgen.File{Name: "p/A.class/"})),
		one("comment", commented("caf\xe9 \xff")),
		one("long comment", commented(strings.Repeat("x", 60_000))),
		one("end signature in the comment", commented("a "+end+strings.Repeat("z", 40))),
		one("comment past the end", patched(plain, end, 20, 9)),
		one("junk after the end", joined("x.jar", plain.Data, []byte("junk"))),
		one("junk after a script and a zip", joined("x.jar", script, plain.Data, []byte("junk"))),
		one("junk after a script, offsets adjusted", joined("x.jar", script, adjusted, []byte("junk"))),
		one("junk after zip64", joined("x.jar", asZip64(plain.Data, 0), []byte("junk"))),
		one("wrong CRC", patched(plain, central, 16, 1, 2, 3, 4)),
		one("other local name", patched(plain, local, 30, 'q')),
		one("no count", patched(withNote, end, 8, 0, 0, 0, 0)),
		one("count too high", patched(withNote, end, 8, 3, 0, 3, 0)),
		one("bad local header", patched(plain, local, 0, 'X')),
		one("damaged data", patched(plain, local, 30+9, 0xff)),
		one("stated size too small", patched(plain, central, 24, byte(len(own.Bytes())-5))),
		one("stated size too large", patched(plain, central, 24, byte(len(own.Bytes())+5))),
		one("no entries", jar("x.jar")),
		one("no bytes", joined("x.jar")),
		one("truncated", joined("x.jar", plain.Data[:len(plain.Data)-30])),
		one("another entry encrypted", patched(withNote, central, 8, 1)),
		one("another entry in bzip2", patched(withNote, central, 10, 12)),
		one("another name not UTF-8", patched(withNote, central, 46, 0xe9)),
		one("extra field overruns", withExtra(0x34, 0x12, 9, 0, 1)),
		one("extra field padded", withExtra(0, 0, 0)),
		one("nested jar", jar("x.jar", classgen.Nested("lib/in.jar", own))),
		one("wrong name", jar("x.jar", at("p/A.class", marked("q.B", "own")))),
		one("wrong magic", jar("x.jar", classgen.Text("p/A.class", "this is no class file"))),
		one("extra bytes", jar("x.jar", joined("p/A.class", own.Bytes(), []byte{0}))),
		one("truncated class", jar("x.jar", joined("p/A.class", own.Bytes()[:40]))),
		one("empty class", jar("x.jar", joined("p/A.class"))),
		{"names beyond ASCII", []classgen.Entry{jar("x.jar", marked("p.Café", "own"))}, "p.Café"},
	}
}

func rawManifest(text string) classgen.File { return classgen.Text("META-INF/MANIFEST.MF", text) }

func multiReleaseScenarios() []scenario {
	on := classgen.Manifest("Multi-Release: true")
	with := func(name string, manifest classgen.File, versions ...string) scenario {
		entries := []classgen.Entry{manifest, own}
		for _, version := range versions {
			entries = append(entries, at("META-INF/versions/"+version+"/p/A.class", marked("p.A", "v"+version)))
		}
		return one("multi-release "+name, jar("x.jar", entries...))
	}
	return []scenario{
		with("highest", on, "21", "9", "99", "17", "11", "12"),
		with("8", on, "8"),
		with("7", on, "7"),
		with("09", on, "09"),
		with("+9", on, "+9"),
		with("undeclared", classgen.Manifest(), "9"),
		with("false", classgen.Manifest("Multi-Release: false"), "9"),
		with("in other case", classgen.Manifest("MULTI-release: TRUE"), "9"),
		with("with a space", classgen.Manifest("Multi-Release: true "), "9"),
		with("wrapped", rawManifest("Multi-Release: tr\n ue\n"), "9"),
		with("without a newline", rawManifest("A: b\nMulti-Release: true"), "9"),
		with("in a section", classgen.Manifest("", "Name: p/", "Multi-Release: true"), "9"),
		with("before a fault", rawManifest("Multi-Release: true\n\nno header\n"), "9"),
		one("multi-release with no base", jar("x.jar", on, at("META-INF/versions/11/p/A.class", own))),
		one("multi-release directory", classgen.Under("x.jar/", on), classgen.Under("x.jar/", own),
			at("x.jar/META-INF/versions/9/p/A.class", marked("p.A", "v9"))),
	}
}

func classPathScenarios() []scenario {
	targets := []classgen.Entry{
		jar("b.jar", marked("p.A", "b")), jar("b c+d.jar", marked("p.A", "spaced")), jar("lib/c.jar", marked("p.A", "c")),
		classgen.Under("dir/", marked("p.A", "dir")),
		jar("lib/hop.jar", classgen.Manifest("Class-Path: ../x.jar hop.jar c.jar")),
	}
	with := func(name string, entries ...classgen.Entry) scenario {
		x := jar("x.jar", append(entries, marked("q.Own", "own"), marked("Top", "own"))...)
		return scenario{name, append([]classgen.Entry{x}, targets...), "p.A q.Own Top"}
	}
	var scenarios []scenario
	for _, value := range []string{
		"b.jar", "missing.jar b.jar", "lib/c.jar  b.jar", "missing.jar\tb.jar", "b.jar,lib/c.jar", "lib/hop.jar b.jar",
		"./lib/../b.jar", "missing/../b.jar", "file:b.jar", "b%20c+d.jar", "b.jar#part", "dir/", "dir", "dir/.", "b.jar/", "lib/*", `lib\c.jar`,
		"foo:bar b.jar", "b.jar C:/x.jar", "x.jar", "",
	} {
		scenarios = append(scenarios, with("Class-Path "+value, classgen.Manifest("Class-Path: "+value)))
	}
	for _, text := range []string{
		"Class-Path: b.j\n ar\n", "Class-Path: b.jar\n lib/c.jar\n", "Class-Path: b.j\r\n ar\r\n", "Class-Path: b.jar\rA: b\n\n", "A: b\nClass-Path: b.jar",
		"Class-Path: b.jar\n  lib/c.jar", "CLASS-PATH: b.jar\n", "Class-Path:b.jar\n", "A: b\n\nClass-Path: b.jar\n", "no header\n", " A: b\n",
		"\ufeffManifest-Version: 1.0\n", "\ufeffA: b\nClass-Path: b.jar\n", "", "\n\nName: p/\n", "A: b\n\nName: p/\nClass-Path: b.jar\n", "A b: c\n", "A:\n", "A: \n",
		"A: caf\xe9\nClass-Path: b.jar\n", strings.Repeat("N", 70) + ": b\n", strings.Repeat("N", 71) + ": b\n",
	} {
		scenarios = append(scenarios, with(fmt.Sprintf("manifest %q", text), rawManifest(text)))
	}
	for _, length := range []int{510, 511, 512, 600} {
		for _, ending := range []string{"\n", "\r\n"} {
			line := fmt.Sprintf("%-*s%s", length, "Class-Path: b.jar", ending)
			scenarios = append(scenarios, with(fmt.Sprintf("line of %d and %q", length, ending), rawManifest(line+"A: b\n")))
		}
	}
	index := classgen.Text("META-INF/INDEX.LIST", "JarIndex-Version: 1.0\n\nx.jar\nq\nTop.class\n\nlib/c.jar\np\n\n")
	return append(scenarios,
		with("manifest in lower case", classgen.Text("meta-inf/manifest.mf", "Class-Path: b.jar\n")),
		with("two manifests", rawManifest("Class-Path: b.jar\n"), rawManifest("Class-Path: lib/c.jar\n")),
		with("index", classgen.Manifest("Class-Path: b.jar"), index),
		one("Class-Path of a directory", classgen.Under("x.jar/", classgen.Manifest("Class-Path: ../b.jar b.jar")), targets[0]),
	)
}

// sealingScenarios load p.B from x.jar, and then p.A from the other jar.
func sealingScenarios() []scenario {
	var scenarios []scenario
	for _, text := range []string{
		"", "Sealed: true\n", "sealed: TRUE\n", "Sealed: yes\n", "\nName: p/\nSealed: true\n", "\nName: p\nSealed: true\n", "\nName: q/\nSealed: true\n",
		"Sealed: true\n\nName: p/\nSealed: false\n", "Sealed: true\n\nName: p/\nA: b\n", "\nName: p/\nSealed: true\n\nName: p/\nA: b\n",
	} {
		x := jar("x.jar", rawManifest("A: b\n"+text), marked("p.B", "own"))
		scenarios = append(scenarios, scenario{fmt.Sprintf("sealing %q", cmp.Or(text, "none")), []classgen.Entry{x}, "p.B p.A"})
	}
	return scenarios
}
