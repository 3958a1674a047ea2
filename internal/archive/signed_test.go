package archive_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
)

// signer runs the JDK's keytool and jarsigner on a key store of its own.
type signer struct {
	*testing.T
	dir string
}

func (s signer) run(tool string, args ...string) {
	options := []string{"-J-XX:TieredStopAtLevel=1", "-keystore", "keys.p12", "-storepass", "for-tests"}
	testkit.Tool(s, s.dir, testkit.JDK(s, 17).Program(tool), append(options, args...)...)
}

// sign returns the entries of the signed jar.
func (s signer) sign(entries []classgen.Entry, args ...string) (signed []classgen.File) {
	path := classgen.WriteJar(s, filepath.Join(s.dir, "signed.jar"), entries...)
	s.run("jarsigner", append([]string{path}, args...)...)
	data, err := os.ReadFile(path)
	check(s, err)
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(s, err)
	for _, f := range r.File {
		entry, err := f.Open()
		check(s, err)
		data, err := io.ReadAll(entry)
		check(s, err)
		signed = append(signed, classgen.File{Name: f.Name, Data: data})
	}
	return signed
}

// edited replaces text in the entry whose name has the suffix. With no text it deletes the entry.
func edited(entries []classgen.Entry, suffix string, oldNew ...string) []classgen.Entry {
	i := slices.IndexFunc(entries, func(e classgen.Entry) bool { return strings.HasSuffix(e.File().Name, suffix) })
	if len(oldNew) == 0 {
		return slices.Delete(slices.Clone(entries), i, i+1)
	}
	file := entries[i].File()
	return slices.Replace(slices.Clone(entries), i, i+1, classgen.Entry(classgen.Text(file.Name, strings.NewReplacer(oldNew...).Replace(string(file.Data)))))
}

// signedJars signs two jars in several ways. Only the jars are recorded, not the keys.
func signedJars(t *testing.T, first, second []classgen.Entry) map[string][]classgen.Entry {
	key := recording.Key("jarsigner", recording.Content(classgen.Jar(first...)), recording.Content(classgen.Jar(second...)))
	var files map[string][]classgen.File
	check(t, json.Unmarshal(recording.Fixture(t, key, func() []byte {
		s, made := signer{t, t.TempDir()}, map[string][]classgen.File{}
		for _, algorithm := range []string{"RSA", "EC", "DSA"} {
			s.run("keytool", "-genkeypair", "-alias", algorithm, "-keyalg", algorithm, "-dname", "CN=Test", "-validity", "36500")
			made[algorithm] = s.sign(first, algorithm)
		}
		made["second"], made["twice"] = s.sign(second, "RSA"), s.sign(asEntries(made["RSA"]), "EC")
		made["SHA-1"] = s.sign(first, "RSA", "-digestalg", "SHA-1", "-sigalg", "SHA1withRSA")
		made["SHA-1 digests"] = s.sign(first, "RSA", "-digestalg", "SHA-1")
		data, err := json.Marshal(made)
		check(t, err)
		return data
	}), &files))
	jars := map[string][]classgen.Entry{}
	for name := range files {
		jars[name] = asEntries(files[name])
	}
	return jars
}

func asEntries(files []classgen.File) (entries []classgen.Entry) {
	for _, file := range files {
		entries = append(entries, file)
	}
	return entries
}

func signingScenarios(t *testing.T) []scenario {
	first, second := []classgen.Entry{classgen.Manifest(), marked("p.B", "own")}, []classgen.Entry{marked("p.A", "other")}
	signed := signedJars(t, first, second)
	rsa, ec, dsa, otherRSA := signed["RSA"], signed["EC"], signed["DSA"], signed["second"]
	pair := func(name string, x, later []classgen.Entry) scenario {
		return scenario{"signed: " + name, []classgen.Entry{jar("x.jar", x...), jar("later.jar", later...)}, "p.B p.A"}
	}
	scenarios := []scenario{
		pair("by the same key", rsa, otherRSA),
		pair("by two keys of one name", ec, otherRSA),
		pair("twice and once", signed["twice"], otherRSA),
		pair("with SHA-1", signed["SHA-1"], second),
		pair("with SHA-1 digests only", signed["SHA-1 digests"], second),
		pair("class added", append(slices.Clone(rsa), own), second),
		pair("class altered", edited(rsa, "B.class", "own", "new"), otherRSA),
		pair("manifest altered", edited(rsa, ".MF", "Version: 1.0", "Version: 1.1"), otherRSA),
		pair("manifest replaced", append(edited(rsa, ".MF"), classgen.Manifest("Main-Class: p.B")), second),
		pair("section altered", edited(rsa, ".MF", "B.class\r\n", "B.class\r\nA: b\r\n"), otherRSA),
		pair("section added", edited(rsa, ".MF", "Name: p/B", "Name: q/\r\nA: b\r\n\r\nName: p/B"), otherRSA),
		pair("manifest removed", edited(rsa, ".MF"), second),
		pair("block removed", edited(rsa, ".RSA"), second),
		pair("signature file removed", edited(rsa, ".SF"), second),
		pair("block unreadable", append(edited(rsa, ".RSA"), classgen.Text("META-INF/RSA.RSA", "junk")), second),
	}
	for i, entries := range [][]classgen.Entry{rsa, ec, dsa} {
		algorithm := []string{"RSA", "EC", "DSA"}[i]
		scenarios = append(scenarios,
			pair(algorithm+" and unsigned", entries, second),
			pair(algorithm+" signature file altered", edited(entries, ".SF", "Created-By", "Changed-By"), second))
	}
	return scenarios
}
