//go:build oracle

package classgen_test

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestJVMRunsEveryKindOfOp(t *testing.T) {
	const wide = "(IJ[Ljava/lang/String;D)J"
	api := cg.NewInterface("p.Api").Annotated("java.lang.Deprecated").
		Method(cg.Public|cg.Abstract, "call", wide).
		Method(cg.Public|cg.Static, "helper", "()F", cg.Print("helper"))
	impl := cg.New("p.Impl").Implements("p.Api").Constructor().SourceFile("Impl.java").
		Field(cg.Public, "f", "D").Field(cg.Public|cg.Static, "s", "[I").
		Initializer(cg.Print("initialiser")).
		Method(cg.Public, "call", wide, cg.Print("call")).
		Method(cg.Public, "größe😀", "()V").
		Method(cg.Public|cg.Static, "make", "()Ljava/lang/Object;", cg.Instance("p.Impl"), cg.Return()).
		Method(cg.Public|cg.Static, "fail", "()V", cg.Instance("java.lang.Error"), cg.Throw()).
		Method(cg.Public|cg.Static, "run", "()V", cg.Print("run"))
	host := cg.New("p.Host").Release(17).NestMembers("p.Host$In").Permits("p.Host$In").Constructor().
		Method(cg.Private|cg.Static, "secret", "()V", cg.Print("secret"))
	member := cg.New("p.Host$In").Release(17).NestHost("p.Host").Extends("p.Host").
		Constructor(cg.CallStatic("p.Host", "secret", "()V"))
	main := cg.New("p.Main").Main(
		cg.ForName("p.Impl"), cg.CallVirtual("p.Impl", "größe😀", "()V"),
		cg.Call(cg.Instance("p.Impl"), cg.ViaInterface, "p.Api", "call", wide),
		cg.Call(cg.Seq(), cg.OnInterface, "p.Api", "helper", "()F"),
		cg.ReadField("p.Impl", "f", "D"), cg.WriteField("p.Impl", "f", "D"),
		cg.ReadStatic("p.Impl", "s", "[I"), cg.WriteStatic("p.Impl", "s", "[I"),
		cg.Try("java.lang.LinkageError", cg.Finally(cg.Construct("p.Gone")), cg.Print("not reached")),
		cg.Try("java.lang.Error", cg.Try("java.lang.Exception", cg.CallStatic("p.Impl", "fail", "()V"))),
		cg.Try("java.lang.Error", cg.Instance("java.lang.Error"), cg.Throw()),
		cg.Invoke(cg.OnClass, "p.Impl", "make", "()Ljava/lang/Object;"), cg.Cast("p.Api"), cg.Store(1),
		cg.Load(1), cg.InstanceOf("p.Impl"), cg.Pop(), cg.ClassLiteral("p.Api"), cg.Pop(),
		cg.Call(cg.Runnable("p.Impl", "run"), cg.ViaInterface, "java.lang.Runnable", "run", "()V"),
		cg.Construct("p.Host$In"),
	)
	dir := t.TempDir()
	cg.WriteDir(t, filepath.Join(dir, "classes"), api, impl, host, member)
	cg.WriteJar(t, filepath.Join(dir, "main.jar"), cg.Manifest("Main-Class: p.Main", "Class-Path: classes/"), main)

	got := testkit.JDK(t, 17).Run(t, dir, "-jar", "main.jar")
	if want := (testkit.Result{Stdout: "initialiser\ncall\nhelper\nrun\nsecret\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
