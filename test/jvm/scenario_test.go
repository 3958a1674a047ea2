package jvm

import (
	"strconv"
	"strings"
	"testing"
)

// scenario is an entry of testdata/scenarios.txt, which describes the format.
type scenario struct {
	name string
	// throws is empty if the change does no harm.
	throws string
	meets  string
	use    string
	parts  []part
}

// part is a type's declaration, or a resource if it has a name.
type part struct{ role, name, text string }

func (s scenario) hasHost() bool {
	for _, p := range s.parts {
		if p.role == "host" {
			return true
		}
	}
	return false
}

func readScenarios(t *testing.T, release int) []scenario {
	t.Helper()
	var all []scenario
	tooNew := false
	outcome := func(word string) string { return strings.TrimSuffix(word, "clean") }
	for _, line := range readLines(t, "testdata/scenarios.txt") {
		keyword, rest, _ := strings.Cut(line, " ")
		first, second, _ := strings.Cut(rest, " ")
		if keyword == "==" {
			all, tooNew = append(all, scenario{name: first, throws: outcome(second)}), false
			continue
		}
		if keyword == "#" || tooNew {
			continue
		}
		switch s := &all[len(all)-1]; keyword {
		case "since":
			if since, _ := strconv.Atoi(first); since > release {
				all, tooNew = all[:len(all)-1], true
			}
		case "on":
			if first == strconv.Itoa(release) {
				s.throws = outcome(second)
			}
		case "meets":
			s.meets = rest
		case "use":
			s.use = rest
		case "file":
			name, text, _ := strings.Cut(second, " ")
			s.parts = append(s.parts, part{first, name, text})
		case "old", "new", "lib", "app", "peer", "host":
			s.parts = append(s.parts, part{role: keyword, text: rest})
		default:
			t.Fatalf("scenarios.txt: cannot read %q", line)
		}
	}
	return all
}

// arrangement places a program's jars in loaders.
type arrangement struct {
	name    string
	loaders []loader
	// curable says that removing one jar leaves what the program was compiled against.
	curable bool
}

const oldJar, newJar, appJar, hostJar = "lib/lib-1.0.jar", "lib/lib-2.0.jar", "app.jar", "host.jar"

var arrangements = []arrangement{
	{"new-alone", flat(appJar, hostJar, newJar), false},
	{"new-hides-old", flat(appJar, hostJar, newJar, oldJar), true},
	{"old-hides-new", flat(appJar, hostJar, oldJar, newJar), true},
	{"any-order", flat(appJar, hostJar, "lib/*"), true},
	{"new-in-host", hosted("parent-first", []string{hostJar, newJar}, appJar), false},
	{"host-hides-old", hosted("parent-first", []string{hostJar, newJar}, appJar, oldJar), false},
	{"new-overrides-host", hosted("child-first", []string{hostJar, oldJar}, appJar, newJar), false},
	{"new-overrides-host-last", hosted("delegate-last", []string{hostJar, oldJar}, appJar, newJar), false},
	{"old-overrides-host", hosted("child-first", []string{hostJar, newJar}, appJar, oldJar), false},
}
