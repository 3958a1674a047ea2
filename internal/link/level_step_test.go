package link_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/platform"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// changing are classes of Android that gain, lose and move members, interfaces and superclasses between the levels.
var changing = []string{
	"java.lang.StringBuilder", "java.lang.reflect.Method", "java.lang.reflect.Constructor", "java.util.ArrayList", "java.util.List", "java.nio.ByteBuffer",
	"java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.ExecutorService", "android.content.res.TypedArray", "android.app.Fragment", "android.os.Bundle",
}

// usersOf gives each member and supertype that a class has on some level a user of its own, which no other fault can get inspected.
func usersOf(t *testing.T, class string, taker *cg.Class) (users []cg.Entry) {
	seen := map[string]bool{}
	add := func(key, super string, use cg.Op) {
		if name := fmt.Sprintf("p.%s.U%d", class, len(users)); !seen[key] {
			seen[key], users = true, append(users, cg.New(name).Extends(super).Method(cg.Public, "use", "()V", use))
		}
	}
	const object = "java.lang.Object"
	for level := platform.OldestAndroid; level <= platform.NewestAndroid; level++ {
		p, err := platform.Android(level)
		if err != nil {
			t.Fatal(err)
		}
		c := link.NewSurvey(t.Context(), &model.Graph{Platform: p}, 1).PlatformClass(model.ClassName(class))
		for _, s := range append([]*link.Class{c}, c.Supertypes()...) {
			if name, desc := "take"+strings.ReplaceAll(class, ".", "_"), "(L"+s.Named().String()+";)V"; !seen[desc] {
				taker.Method(cg.Public|cg.Static, name, desc)
				add(desc, object, cg.Seq(cg.Instance(class), cg.Invoke(cg.OnClass, "p.Taker", name, desc)))
			}
			for _, m := range s.Fields {
				add(fmt.Sprint(m.Name, m.Desc), object, cg.ReadStatic(class, m.Name.String(), m.Desc.String()))
			}
			for _, m := range s.Methods {
				key, name, desc := fmt.Sprint(m.Name, m.Desc), m.Name.String(), m.Desc.String()
				switch {
				case m.Access.Has(model.Static):
					add(key, object, cg.CallStatic(class, name, desc))
				case !link.IsVirtual(m):
				case c.IsInterface():
					add(key, object, cg.Call(cg.Null(), cg.ViaInterface, class, name, desc))
				default:
					add(key, object, cg.CallVirtual(class, name, desc))
					add("super "+key, class, cg.Call(cg.Load(0), cg.Special, class, name, desc))
				}
			}
		}
	}
	return users
}

func TestALowerLevelHasTheFaultsOfItsOwnSurvey(t *testing.T) {
	var entries []cg.Entry
	taker := cg.New("p.Taker")
	for _, class := range changing {
		entries = append(entries, usersOf(t, class, taker)...)
	}
	jar := cg.WriteJar(t, filepath.Join(t.TempDir(), "app.jar"), append(entries, taker)...)
	levels := open(t, cldoctor.Options{Inputs: []string{jar}, ToDex: true, AndroidAPI: fmt.Sprint(platform.OldestAndroid, "-", platform.NewestAndroid)}).Graphs
	lines := func(s *link.Survey) (lines []string) {
		for _, f := range s.Faults {
			lines = append(lines, fmt.Sprintln(f.Identity, f.Kind, f.Reason, f.Gap, f.Since, f.API, f.Doubtful, f.Suspects))
		}
		return lines
	}
	surveys := link.NewSurveys(t.Context(), levels, 2)
	for i, derived := range surveys {
		got, want := lines(derived), lines(link.NewSurvey(t.Context(), levels[i], 2))
		for at := range max(len(got), len(want)) {
			if at >= min(len(got), len(want)) || got[at] != want[at] {
				t.Fatalf("level %d has %q where its own survey has %q", levels[i].Platform.Level(), firstOf(got[at:]), firstOf(want[at:]))
			}
		}
	}
	if lowest, highest := len(surveys[0].Faults), len(surveys[len(surveys)-1].Faults); lowest < highest+100 {
		t.Errorf("the lowest level has %d faults and the highest %d, so these classes hardly change", lowest, highest)
	}
}

func firstOf(lines []string) []string { return lines[:min(len(lines), 1)] }

func TestAMemberThatNoLevelInheritsIsNotOneOfTheNextLevel(t *testing.T) {
	const list, of, stream = "java.util.ArrayList", "()Ljava/util/List;", "()Ljava/util/stream/Stream;"
	for level, want := range map[string]struct {
		use   cg.Op
		since int
	}{"33": {cg.CallStatic(list, "of", of), 0}, "21": {cg.CallVirtual(list, "stream", stream), 24}} {
		jar := cg.WriteJar(t, filepath.Join(t.TempDir(), "app.jar"), cg.New("p.Main").Main(want.use))
		faults := link.NewSurvey(t.Context(), open(t, cldoctor.Options{Inputs: []string{jar}, ToDex: true, AndroidAPI: level}).Newest(), 1).Faults
		if len(faults) != 1 || faults[0].Since != want.since || (faults[0].Gap == link.Later) != (want.since > 0) {
			t.Errorf("level %s: %+v", level, faults)
		}
	}
}
