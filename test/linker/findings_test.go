package linker

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// check starts app.Main on a class path of a.jar, b.jar and so on.
func check(t *testing.T, release int, jars ...[]cg.Entry) *model.Report {
	t.Helper()
	dir, options := t.TempDir(), cldoctor.Options{Entries: []string{"app.Main"}, Release: release}
	for i, entries := range jars {
		options.Inputs = append(options.Inputs, cg.WriteJar(t, filepath.Join(dir, fmt.Sprintf("%c.jar", 'a'+i)), entries...))
	}
	r, err := cldoctor.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func jar(entries ...cg.Entry) []cg.Entry { return entries }

func main(body ...cg.Op) *cg.Class { return cg.New("app.Main").Main(body...) }

// requireError requires one finding, an error that says each of the parts; or none, if there are no parts.
func requireError(t *testing.T, r *model.Report, parts ...string) {
	t.Helper()
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintln(&text, f.Severity, f.Message, f.Fix.Text)
		for _, failure := range f.Failures {
			fmt.Fprintln(&text, failure.Throws, failure.Reason)
		}
	}
	if wanted := min(len(parts), 1); len(r.Findings) != wanted || r.Count(model.Error) != wanted {
		t.Fatalf("want %d errors and nothing else:\n%s%v", wanted, &text, r.Problems)
	}
	for _, part := range parts {
		if !strings.Contains(text.String(), part) {
			t.Errorf("%q is not in:\n%s", part, &text)
		}
	}
}

func TestWhichJarShouldHaveAMissingMember(t *testing.T) {
	const static = cg.Public | cg.Static
	caller := main(cg.CallStatic("a.Sub", "m", "()V"))
	sub := func() *cg.Class { return cg.New("a.Sub").Extends("b.Base") }
	base := func() *cg.Class { return cg.New("b.Base") }
	for name, c := range map[string]struct {
		jars [][]cg.Entry
		says string
	}{
		"its own class has a namesake":       {[][]cg.Entry{{caller, sub().Method(static, "m", "(I)V")}, {base()}}, "the classes of a.jar do not fit"},
		"compiled apart, and merged":         {[][]cg.Entry{{caller, sub().Release(11)}, {base()}}, "the classes of a.jar do not fit"},
		"compiled together":                  {[][]cg.Entry{{caller, sub()}, {base()}}, "a.jar does not link against b.jar"},
		"another jar calls":                  {[][]cg.Entry{{sub()}, {base()}, {caller}}, "c.jar does not link against a.jar"},
		"only the superclass has a namesake": {[][]cg.Entry{{sub()}, {base().Method(static, "m", "(I)V")}, {caller}}, "c.jar does not link against b.jar"},
		"an interface has lost it":           {[][]cg.Entry{{caller, cg.New("a.Sub").Implements("b.I")}, {cg.NewInterface("b.I")}}, "a.jar does not link against b.jar"},
	} {
		t.Run(name, func(t *testing.T) {
			requireError(t, check(t, 17, c.jars...), c.says, "the class in a.jar has no such member, and inherits none from b.jar")
		})
	}
}

func TestConcealedPackagesByRelease(t *testing.T) {
	uses := func(class string) []cg.Entry { return jar(main(cg.ClassLiteral(class), cg.Pop())) }
	requireError(t, check(t, 11, uses("jdk.internal.misc.VM")), "IllegalAccessError", "java.base")
	requireError(t, check(t, 11, uses("sun.security.util.Debug")))
	requireError(t, check(t, 8, uses("sun.security.util.Debug")))
	requireError(t, check(t, 17, uses("sun.security.util.Debug")), "IllegalAccessError", "java.base")
}

func TestMalformedServiceFileIsNamed(t *testing.T) {
	caller := main(cg.ClassLiteral("p.Svc"), cg.Invoke(cg.OnClass, "java.util.ServiceLoader", "load", "(Ljava/lang/Class;)Ljava/util/ServiceLoader;"),
		cg.Invoke(cg.Virtual, "java.util.ServiceLoader", "findFirst", "()Ljava/util/Optional;"), cg.Pop())
	with := func(text string) *model.Report {
		return check(t, 17, jar(caller), jar(cg.NewInterface("p.Svc"), cg.New("p.B").Implements("p.Svc").Constructor(), cg.Text("META-INF/services/p.Svc", text)))
	}
	requireError(t, with("# all\r\np.B, p.B\r\n"), "ServiceConfigurationError", "META-INF/services/p.Svc of b.jar, line 2 is not one class name", "one class name on each line")
	requireError(t, with("\uFEFFp.B\n"), "line 1 starts with a byte order mark")
	requireError(t, with("# all\r\n\t p.B # the default\r\n"))
}

func TestMemberOfTheWrongKindIsRejected(t *testing.T) {
	for name, body := range map[string]cg.Op{
		"field with a method's type": cg.FieldOp(cg.GetStatic, "app.Main", "main", "([Ljava/lang/String;)V"),
		"method with a field's type": cg.Invoke(cg.OnClass, "app.Main", "f", "I"),
	} {
		t.Run(name, func(t *testing.T) {
			r := check(t, 17, jar(main(body).Field(cg.Static, "f", "I")))
			if text := fmt.Sprint(r.Findings, r.Problems); r.Complete && r.Count(model.Error) == 0 || !strings.Contains(text, "malformed member reference") {
				t.Errorf("the class is not named as bad: %s", text)
			}
		})
	}
}

func TestUnimplementedMethodThatNoRootCalls(t *testing.T) {
	old := jar(main(), cg.New("app.Impl").Implements("lib.Api").Constructor())
	api := cg.NewInterface("lib.Api").Method(cg.Public|cg.Abstract, "added", "()V")
	caller := cg.New("lib.User").Method(cg.Public|cg.Static, "use", "(Llib/Api;)V", cg.Call(cg.Load(0), cg.ViaInterface, "lib.Api", "added", "()V"))
	found := check(t, 17, old, jar(api, caller)).Findings
	if len(found) != 1 || found[0].Severity != model.Warning || found[0].Failures[0].Throws != "AbstractMethodError" {
		t.Errorf("want a warning of AbstractMethodError, got %+v", found)
	}
	requireError(t, check(t, 17, old, jar(api)))
}
