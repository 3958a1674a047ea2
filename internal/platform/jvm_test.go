//go:build oracle || field

package platform_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// description is a line of testdata/Describe.java.
type description struct {
	class                          model.Name
	loader                         string
	module, exported               string
	supertypes, permitted, members string
}

// describe asks a JVM about every step-th class in its own files.
func describe(t *testing.T, jdk testkit.Java, step int) []description {
	t.Helper()
	classes := jdk.CompileFiles(t, t.TempDir(), []string{"testdata/Describe.java"})
	var all []description
	for line := range strings.Lines(testkit.Tool(t, ".", jdk.Program("java"), "-XX:TieredStopAtLevel=1", "-cp", classes, "Describe", strconv.Itoa(step))) {
		c := append(strings.Split(strings.TrimRight(line, "\r\n"), "\t"), make([]string, 5)...)
		all = append(all, description{model.ClassName(c[0]), c[1], c[2], c[3], c[4], c[5], c[6]})
	}
	if len(all)*step < 20000 {
		t.Fatalf("the JVM described only %d classes", len(all))
	}
	return all
}

var loaderNames = map[model.Tier]string{model.NoTier: "none", model.BootTier: "boot", model.PlatformTier: "platform", model.AppTier: "app"}

func agree(t *testing.T, p model.Platform, described []description) {
	t.Helper()
	wrong := 0
	for _, d := range described {
		if fault := disagreement(p, d); fault != "" {
			if wrong++; wrong <= 10 {
				t.Errorf("%s: %s", d.class.Binary(), fault)
			}
		}
	}
	t.Logf("%T agrees on %d of %d classes", p, len(described)-wrong, len(described))
}

func disagreement(p model.Platform, d description) string {
	loader := loaderNames[p.Locate(d.class)]
	switch {
	case d.loader == "broken" && loader != "none":
		return "" // it is there, but a type that it mentions is not
	case loader != d.loader:
		return fmt.Sprintf("defined by %s, but the JVM says %s", loader, d.loader)
	case loader == "none":
		return ""
	}
	c := p.Class(d.class)
	pkg, _ := p.Package(d.class.Package())
	got := []string{pkg.Module, strconv.FormatBool(pkg.Exported), binaryNames(append([]model.Name{c.Super}, c.Interfaces...)), binaryNames(c.Permitted)}
	if want := []string{d.module, d.exported, d.supertypes, d.permitted}; !slices.Equal(got, want) {
		return fmt.Sprintf("has %q, but the JVM says %q", got, want)
	}
	return memberDisagreement(c, strings.Fields(d.members))
}

func binaryNames(classes []model.Name) string {
	var names []string
	for _, class := range classes {
		names = append(names, class.Binary())
	}
	return strings.Join(names, " ")
}

// disguised are classes that the JVM rewrites, or whose visible members reflection hides.
var disguised = []string{"jdk.jfr.Event", "jdk.internal.reflect.Reflection", "sun.misc.Unsafe", "sun.reflect.UnsafeStaticFieldAccessorImpl"}

// memberDisagreement allows for reflection hiding a few private fields, and for
// synthetic members, which the JVM adds and the tables leave out.
func memberDisagreement(c *model.Class, reflected []string) string {
	const visible = model.Public | model.Protected
	if slices.Contains(disguised, c.Name.Binary()) {
		return ""
	}
	known := map[string]model.Access{}
	for _, m := range slices.Concat(c.Fields, c.Methods) {
		known[fmt.Sprintf("%d=%s", m.Access, m)] = m.Access
	}
	for _, member := range reflected {
		flags, _, _ := strings.Cut(member, "=")
		number, _ := strconv.Atoi(flags)
		if _, found := known[member]; !found && !model.Access(number).Has(model.Synthetic) {
			return "lacks " + member
		}
		delete(known, member)
	}
	for member, access := range known {
		if access.Has(visible) && !strings.Contains(member, "<clinit>") {
			return "has " + member + ", which the JVM lacks"
		}
	}
	return ""
}
