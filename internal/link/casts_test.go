package link_test

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/link"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestSiblingsExchangeObjectsOnlyThroughWhatTheyShare(t *testing.T) {
	const put, take, object = "(Ljava/lang/Object;)V", "()Ljava/lang/Object;", "Ljava/lang/Object;"
	through := func(box string) cg.Op {
		return cg.Seq(cg.Null(), cg.Instance("lib.Item"), cg.Invoke(cg.Virtual, box, "set", put), cg.Null(), cg.Invoke(cg.Virtual, box, "get", take))
	}
	properties := cg.Seq(cg.Invoke(cg.OnClass, "java.lang.System", "getProperties", "()Ljava/util/Properties;"), cg.Null())
	for name, c := range map[string]struct {
		exchange cg.Op
		faults   int
	}{
		"a class of the platform": {through("java.lang.ThreadLocal"), 0},
		"a class of the host":     {through("host.Box"), 2},
		"the system properties": {cg.Seq(
			properties, cg.Instance("lib.Item"), cg.Invoke(cg.Virtual, "java.util.Properties", "put", "("+object+object+")"+object), cg.Pop(),
			properties, cg.Invoke(cg.Virtual, "java.util.Properties", "get", "("+object+")"+object)), 2},
	} {
		dir := t.TempDir()
		plugin := func(name string) []string {
			main := cg.New(name+".Main").Main(c.exchange, cg.Cast("lib.Item"), cg.Pop())
			return []string{cg.WriteJar(t, filepath.Join(dir, name+".jar"), cg.New("lib.Item").Constructor(), main)}
		}
		host := cg.WriteJar(t, filepath.Join(dir, "host.jar"), cg.New("host.Box").Method(cg.Public, "set", put).Method(cg.Public, "get", take, cg.Null(), cg.Return()))
		g := layout{paths: [3][]string{{host}, plugin("one"), plugin("two")}, kind: "child-first"}.open(t)
		if faults := link.NewSurvey(t.Context(), g, 1).Faults; len(faults) != c.faults {
			t.Errorf("through %s: %d faults, not %d", name, len(faults), c.faults)
		}
	}
}
