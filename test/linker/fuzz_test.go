package linker

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/format/dex"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/report"
)

// checkAndReport requires a report in every format. Findings and problems are both answers.
func checkAndReport(t *testing.T, options cldoctor.Options) {
	t.Helper()
	options.Jobs = 1
	r, err := cldoctor.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range report.Formats() {
		if err := report.Write(io.Discard, format, r, report.Options{All: true}); err != nil {
			t.Fatal(err)
		}
	}
}

// fuzzedClasses use each other in every way that the linker follows.
func fuzzedClasses() []*cg.Class {
	const load = "(Ljava/lang/Class;)Ljava/util/ServiceLoader;"
	return []*cg.Class{
		cg.NewInterface("p.Api").Method(cg.Public|cg.Abstract, "take", "(Lp/Base;)V").Method(cg.Public, "run", "()V"),
		cg.New("p.Base").Constructor().Field(cg.Protected, "f", "Ljava/lang/Object;").Field(cg.Public|cg.Static, "s", "I").
			Method(cg.Public|cg.Static, "make", "()Ljava/lang/Object;", cg.Instance("p.Base"), cg.Return()).Method(cg.Protected, "m", "()V"),
		cg.New("q.Impl").Release(17).Extends("p.Base").Implements("p.Api").NestMembers("q.Impl$1").Constructor().
			Initializer(cg.Try("java.lang.LinkageError", cg.ForName("q.Gone"), cg.ReadStatic("p.Base", "s", "I"))).
			Method(cg.Public, "take", "(Lp/Base;)V", cg.Call(cg.Load(0), cg.Special, "p.Base", "m", "()V"),
				cg.Load(0), cg.Load(1), cg.FieldOp(cg.PutField, "p.Base", "f", "Ljava/lang/Object;")),
		cg.New("q.Main").Main(
			cg.Finally(cg.Call(cg.Instance("q.Impl"), cg.ViaInterface, "p.Api", "take", "(Lp/Base;)V"), cg.CallVirtual("q.Impl", "run", "()V")),
			cg.ClassLiteral("p.Api"), cg.Invoke(cg.OnClass, "java.util.ServiceLoader", "load", load), cg.Pop(),
			cg.ClassLiteral("q.Impl"), cg.Invoke(cg.Virtual, "java.lang.Class", "getMethods", "()[Ljava/lang/reflect/Method;"), cg.Pop(),
			cg.Invoke(cg.OnClass, "p.Base", "make", "()Ljava/lang/Object;"), cg.Cast("p.Base"), cg.Pop(),
			cg.WriteStatic("p.Base", "s", "I"), cg.Runnable("q.Main", "gone"), cg.Pop()),
	}
}

func FuzzLinkClass(f *testing.F) {
	originals := []cg.Entry{cg.Service("p.Api", "q.Impl")}
	for _, c := range fuzzedClasses() {
		f.Add(c.Bytes())
		originals = append(originals, c)
	}
	dir := f.TempDir()
	cg.WriteJar(f, filepath.Join(dir, "host.jar"), originals...)
	cg.WriteJar(f, filepath.Join(dir, "lib.jar"), originals[2:]...)
	cg.WriteDir(f, dir, cg.Text("cldoctor.toml", `entry = ["q.Main"]
[[loader]]
name = "host"
path = ["host.jar"]
[[loader]]
name = "plugin"
kind = "child-first"
parent = "host"
path = ["fuzzed.jar", "lib.jar"]
`))
	f.Fuzz(func(t *testing.T, data []byte) {
		class, err := classfile.NewParser().Parse(data)
		if err != nil {
			return
		}
		fuzzed := cg.WriteJar(t, filepath.Join(dir, "fuzzed.jar"), cg.File{Name: class.Name.String() + ".class", Data: data, Stored: true})
		checkAndReport(t, cldoctor.Options{Config: filepath.Join(dir, "cldoctor.toml")})
		checkAndReport(t, cldoctor.Options{Inputs: []string{fuzzed, filepath.Join(dir, "host.jar")}})
	})
}

func FuzzLinkDex(f *testing.F) {
	sample, err := os.ReadFile("../../internal/format/dex/testdata/sample.dex")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	dir := cg.WriteDir(f, f.TempDir(), cg.File{Name: "host.dex", Data: sample})
	f.Fuzz(func(t *testing.T, data []byte) {
		const checksumAt, checkedFrom = 8, 12
		if data = bytes.Clone(data); len(data) > checkedFrom {
			binary.LittleEndian.PutUint32(data[checksumAt:], adler32.Checksum(data[checkedFrom:]))
		}
		if _, err := dex.Open(data); err != nil {
			return
		}
		cg.WriteDir(t, dir, cg.File{Name: "fuzzed.dex", Data: data})
		fuzzed, host := filepath.Join(dir, "fuzzed.dex"), filepath.Join(dir, "host.dex")
		checkAndReport(t, cldoctor.Options{LoaderContext: "DLC[" + fuzzed + "];PCL[" + host + "]", AndroidAPI: "27-28"})
		checkAndReport(t, cldoctor.Options{Inputs: []string{fuzzed, host}, AndroidAPI: "34"})
	})
}
