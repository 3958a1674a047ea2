package platform_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/platform"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func object(release int) *cg.Class { return cg.New("java.lang.Object").Extends("").Release(release) }

func modularJDK(t *testing.T, release int) string {
	t.Helper()
	image := cg.Image(map[string][]cg.Entry{
		"java.base": {
			cg.Module{
				Name: "java.base", Exports: []string{"java.lang"}, Qualified: []string{"jdk.internal.misc"},
				Packages: []string{"java.lang", "jdk.internal.misc", "sun.old"}, Uses: []string{"java.lang.Spi"},
			},
			object(release), cg.New("jdk.internal.misc.VM"), cg.New("sun.old.Tool"), cg.Text("java/lang/Cut.class", "\xca\xfe"),
			cg.Text("jdk/internal/module/jdk8_packages.dat", "sun.old\r\nsun.gone\n"),
		},
		"java.sql": {
			cg.Module{Name: "java.sql", Requires: []string{"jdk.needed"}, Optional: []string{"jdk.unused"}, Exports: []string{"java.sql"}},
			cg.New("java.sql.Date").Method(cg.Public, "getDay", "()I"),
		},
		"jdk.needed":        {cg.Module{Name: "jdk.needed", Packages: []string{"needed"}}, cg.New("needed.A")},
		"jdk.unused":        {cg.Module{Name: "jdk.unused", Packages: []string{"unused"}}, cg.New("unused.A")},
		"jdk.zipfs":         {cg.Module{Name: "jdk.zipfs", Packages: []string{"zip"}, Provides: [][2]string{{"java.lang.Spi", "zip.A"}}}, cg.New("zip.A")},
		"jdk.incubator.new": {cg.Module{Name: "jdk.incubator.new", Exports: []string{"incubator"}, Incubating: true}, cg.New("incubator.A")},
	})
	return cg.WriteDir(t, t.TempDir(), cg.File{Name: "lib/modules", Data: image})
}

// whereabouts spells the tier of a class and what is known of its package.
func whereabouts(p model.Platform, class string) string {
	name := model.ClassName(class)
	if p.Locate(name) == model.NoTier && p.Class(name) == nil {
		return "absent"
	}
	pkg, _ := p.Package(name.Package())
	tier := [...]string{"none", "boot", "platform", "app"}[p.Locate(name)]
	return fmt.Sprintf("%s %s exported=%t", tier, pkg.Module, pkg.Exported)
}

func requireWhereabouts(t *testing.T, p model.Platform, wanted map[string]string) {
	t.Helper()
	for class, want := range wanted {
		if got := whereabouts(p, class); got != want {
			t.Errorf("JDK %d: %s is %q, want %q", p.Level(), class, got, want)
		}
	}
}

func TestModulesThatAClassPathSees(t *testing.T) {
	for _, release := range []int{11, 17} {
		p := openJDK(t, modularJDK(t, release))
		if got := model.PlatformName(p); got != fmt.Sprint("jdk ", release) {
			t.Errorf("JDK %d is taken for %s", release, got)
		}
		requireWhereabouts(t, p, map[string]string{
			"java.lang.Object":     "boot java.base exported=true",
			"java.lang.Extra":      "absent",
			"jdk.internal.misc.VM": "boot java.base exported=false",
			"sun.old.Tool":         fmt.Sprintf("boot java.base exported=%t", release == 11),
			"java.sql.Date":        "platform java.sql exported=true",
			"needed.A":             "app jdk.needed exported=false",
			"zip.A":                "platform jdk.zipfs exported=false",
			"unused.A":             "absent",
			"incubator.A":          "absent",
		})
		if got := fmt.Sprint(p.Classes()); got != "[java/lang/Cut java/lang/Object java/sql/Date jdk/internal/misc/VM needed/A sun/old/Tool zip/A]" {
			t.Errorf("the classes are %s", got)
		}
	}
}

func TestDamagedClassOfAJDKIsAProblem(t *testing.T) {
	p := openJDK(t, modularJDK(t, 17))
	if date := p.Class(model.ClassName("java.sql.Date")); fmt.Sprint(date.Methods) != "[getDay()I]" || date != p.Class(date.Name) || p.Problems() != nil {
		t.Errorf("got %+v and the problems %v", date, p.Problems())
	}
	if cut := p.Class(model.ClassName("java.lang.Cut")); !cut.Opaque || !strings.Contains(fmt.Sprint(p.Problems()), "java.lang.Cut") {
		t.Errorf("got %+v and the problems %v", cut, p.Problems())
	}
}

func TestJarsOfJDK8(t *testing.T) {
	marked := func(name, mark string) *cg.Class { return cg.New(name).Field(cg.Public, mark, "I") }
	home := cg.WriteDir(t, t.TempDir(),
		cg.Nested("jre/lib/rt.jar", cg.Manifest(), object(8), marked("org.w3c.Node", "rt"), marked("sun.A", "rt")),
		cg.Nested("jre/lib/endorsed/xml.jar", marked("org.w3c.Node", "endorsed")),
		cg.Nested("jre/lib/ext/more.jar", marked("sun.A", "ext"), cg.New("ext.B")), cg.Text("jre/lib/ext/meta-index", "% no archive"),
		cg.Under("jre/classes/", cg.New("loose.C")), cg.Nested("lib/tools.jar", cg.New("com.sun.source.Tree")))
	for _, dir := range []string{home, filepath.Join(home, "jre")} {
		p := openJDK(t, dir)
		requireWhereabouts(t, p, map[string]string{
			"sun.A": "boot  exported=true", "ext.B": "platform  exported=true", "loose.C": "boot  exported=true", "com.sun.source.Tree": "absent",
		})
		if got := fmt.Sprint(p.Level(), p.Class(model.ClassName("org.w3c.Node")).Fields, p.Class(model.ClassName("sun.A")).Fields, len(p.Classes())); got != "8 [endorsed:I] [rt:I] 5" {
			t.Errorf("got %s", got)
		}
	}
}

func TestWhatIsNoJDKIsNamed(t *testing.T) {
	for want, file := range map[string]cg.File{
		"neither lib/modules nor rt.jar": cg.Text("bin/java", ""),
		"wrong magic number":             cg.Text("Contents/Home/lib/modules", strings.Repeat("text", 10)),
		"no module java.base":            {Name: "lib/modules", Data: cg.Image(map[string][]cg.Entry{"other": {cg.Module{Name: "other"}}})},
		"the descriptor of java.base":    {Name: "lib/modules", Data: cg.Image(map[string][]cg.Entry{"java.base": {cg.Text("module-info.class", "text")}})},
		"rt.jar: zip":                    cg.Text("lib/rt.jar", "text"),
		"java.lang.Object":               cg.Nested("lib/rt.jar", cg.New("p.A")),
	} {
		home := cg.WriteDir(t, t.TempDir(), file)
		if _, err := platform.OpenJDK(home); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), home) {
			t.Errorf("got %v, want an error with the home and %q", err, want)
		}
	}
}
