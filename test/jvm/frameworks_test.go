package jvm

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

const conventions = `
[frameworks.box]
started-by = ["%.host.Box"]
registering-files = ["META-INF/box.factories", "META-INF/box/*.imports", "META-INF/box.list"]
registering-names = ["META-INF/named/*/*"]
tolerates = ["%.host.Advisor"]
components = ["%.host.Part"]
factories = ["%.host.Makes"]
calls = ["%.host.Starts"]
binds = ["%.host.Bound"]
accepts = ["%.host.Kit"]
imports = ["%.host.Brings"]
scans = ["%.host.Scans"]
if-present = ["%.host.Needs"]
if-absent = ["%.host.Lacks"]
conditions = ["%.host.When"]
lists-members = true
`

// frameworkCases are classes of a library that only a framework uses. The corpus holds the real ones against a JVM.
var frameworkCases = map[string]struct {
	classes []string
	files   []string
	main    string
	// throws is that of the error, if there must be one.
	throws string
}{
	"listed":         {classes: []string{broken}, files: []string{"META-INF/box.factories", "\uFEFF# all\r\n%.host.Plug=\\\r\n  x.Absent,\\\r\n  %.host.Broken\r\n"}, throws: noMethod},
	"nested by dot":  {classes: []string{"public class Outer { " + strings.Replace(broken, "class", "static class", 1) + " }"}, files: []string{"META-INF/box.factories", "%.host.Plug=%.host.Outer.Broken"}, throws: noMethod},
	"under no key":   {classes: []string{broken}, files: []string{"META-INF/box.list", "%.host.Broken"}, throws: noMethod},
	"by file name":   {classes: []string{broken}, files: []string{"META-INF/named/%.host.Plug/%.host.Broken", ""}, throws: noMethod},
	"unasked key":    {classes: []string{broken}, files: []string{"META-INF/box.factories", "%.host.Kit=%.host.Broken"}},
	"tolerated":      {classes: []string{broken}, files: []string{"META-INF/box.factories", "%.host.Advisor=%.host.Broken"}},
	"not registered": {classes: []string{"@Part " + broken}},
	"scanned":        {classes: []string{"@Scans public class Config { }", "@Part " + broken}, throws: noMethod},
	"imported":       {classes: []string{"@Brings(Broken.class) public class Config { }", broken}, throws: noMethod},
	"meta-imported":  {classes: []string{"@Enable public class Config { }", annotation("@Brings(Broken.class)", "Enable", ""), broken}, throws: noMethod},
	"member class":   {classes: []string{"public class Config { @Part static class Inner { Inner() { L.m(); } } }"}, throws: noMethod},
	"factory":        {classes: []string{"public class Config { @Makes Object make() { L.m(); return null; } }"}, throws: noMethod},
	"product":        {classes: []string{"public class Config { @Makes Object make() { return new Bean(); } }", "public class Bean { @Starts void start() { L.m(); } }"}, throws: noMethod},
	"plain method":   {classes: []string{"public class Config { public void other() { L.m(); } }"}},
	"setter":         {classes: []string{"@Bound public class Config { public void setSize(int n) { L.m(); } }"}, throws: noMethod},
	"accepted":       {classes: []string{"public class Mine implements Kit { @Makes Object make() { L.m(); return null; } }"}, main: "new Mine();", throws: noMethod},
	"condition met":  {classes: []string{"@Needs(L.class) @When public class Config { Config() { L.m(); } }"}, throws: noMethod},
	"class absent":   {classes: []string{"@Needs(Gone.class) public class Config { Config() { L.m(); } }"}},
	"name absent":    {classes: []string{`public class Config { @Makes @Needs(name = "%.lib.Gone") Object make() { L.m(); return null; } }`}},
	"class present":  {classes: []string{`@Lacks("%.lib.L") public class Config { Config() { L.m(); } }`}},
	"member's type":  {classes: []string{"public class Config { private void unused(Gone gone) { } }"}, throws: "NoClassDefFoundError"},
	"type argument":  {classes: []string{"public class Config implements java.util.function.Supplier<java.util.List<Gone>> { public java.util.List<Gone> get() { return null; } }"}, throws: "TypeNotPresentException"},
}

const (
	broken   = "public class Broken { public Broken() { L.m(); } }"
	noMethod = "NoSuchMethodError"
)

func annotation(on, name, elements string) string {
	return on + " @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface " + name + " { " + elements + " }"
}

func TestFrameworksAreData(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		shared := []part{
			{role: "old", text: "public class L { public static void m() { } }"}, {role: "new", text: "public class L { }"}, {role: "old", text: "public class Gone { }"},
		}
		for _, text := range []string{
			"public class Box { public static void start() { Auto.class.getName(); Plug.class.getName(); Advisor.class.getName(); } }",
			"public interface Plug { }", "public interface Advisor { }", "public interface Kit { }",
			annotation("", "Auto", ""), annotation("", "Part", ""), annotation("", "Makes", ""), annotation("", "Starts", ""), annotation("", "Bound", ""),
			annotation("", "Scans", ""), annotation("", "When", ""), annotation("", "Brings", "Class<?>[] value();"), annotation("", "Lacks", "String value();"),
			annotation("", "Needs", "Class<?>[] value() default { }; String[] name() default { };"),
		} {
			shared = append(shared, part{role: "host", text: text})
		}
		names := slices.Sorted(maps.Keys(frameworkCases))
		var programs []program
		for i, name := range names {
			c := frameworkCases[name]
			parts := append(slices.Clone(shared), part{"host", "META-INF/box/%.host.Auto.imports", "optional:%.host.Config"})
			for _, text := range c.classes {
				parts = append(parts, part{role: "host", text: text})
			}
			if c.files != nil {
				parts = append(parts, part{"host", c.files[0], c.files[1]})
			}
			programs = append(programs, program{scenario: scenario{parts: parts}, route: route{main: "Box.start(); " + c.main}, arrangement: arrangements[0], root: "f" + string(rune('a'+i))})
		}
		for i, d := range buildPrograms(t, java, workDir(t), programs) {
			t.Run(names[i], func(t *testing.T) {
				report := d.check(t, java, strings.ReplaceAll(conventions, "%", programs[i].root))
				if want := frameworkCases[names[i]].throws; want == "" && report.Fails(model.Error) || want != "" && !predicts(report, &answer{throws: want}) {
					t.Errorf("want the error %q, and cldoctor says:\n%s", want, summary(report))
				}
			})
		}
	})
}
