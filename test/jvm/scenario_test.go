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

// route is a way from main to Use.go, which holds a scenario's statements.
type route struct {
	name string
	// main is its body, and members the rest of the class Main. USE stands for the statements themselves.
	main, members string
	parts         []part
}

var direct = route{name: "direct", main: "Use.go();"}

// openRoutes lead to the statements, and let what they throw escape.
var openRoutes = []route{
	direct,
	{name: "inline", main: "USE"},
	{name: "virtual", main: "Step step = new Next(); step.take();",
		members: "interface Step { void take(); } static class Next implements Step { public void take() { Use.go(); } }"},
	{name: "template-method", main: "new Next().start();",
		members: "abstract static class Base { void start() { take(); } abstract void take(); } static class Next extends Base { void take() { Use.go(); } }"},
	{name: "default-method", main: "new Step() { }.take();", members: "interface Step { default void take() { Use.go(); } }"},
	{name: "lambda", main: "Runnable step = () -> Use.go(); step.run();"},
	{name: "method-reference", main: "java.util.Optional.of(1).ifPresent(Main::take);", members: "static void take(int i) { Use.go(); }"},
	{name: "initialiser", main: "int i = Holder.value;", members: "static class Holder { static int value; static { Use.go(); } }"},
	{name: "superclass-initialiser", main: "new Sub();", members: "static class Base { static { Use.go(); } } static class Sub extends Base { }"},
	{name: "callback", main: `String.valueOf(new Object() { public String toString() { Use.go(); return ""; } });`},
	{name: "thread", main: "new Thread(new Task()).run();", members: "static class Task implements Runnable { public void run() { Use.go(); } }"},
	{name: "for-name", main: `Class.forName("%.app.Driver");`, parts: []part{{role: "app", text: "public class Driver { static { Use.go(); } }"}}},
	{name: "provider", main: "for (Step step : java.util.ServiceLoader.load(Step.class)) { step.take(); }", parts: []part{
		{role: "app", text: "public interface Step { void take(); }"},
		{role: "app", text: "public class Next implements Step { public void take() { Use.go(); } }"},
		{"app", "META-INF/services/%.app.Step", "%.app.Next"},
	}},
	{name: "finally", main: "try { Use.go(); } finally { System.nanoTime(); }"},
	{name: "other-handler", main: "try { Use.go(); } catch (IllegalStateException | OutOfMemoryError e) { }"},
	{name: "caught-once", main: "try { if (args.length > 0) { Use.go(); } } catch (Throwable e) { } Use.go();"},
}

// guardedRoutes stop short of the statements or catch what they throw, in most scenarios.
var guardedRoutes = []route{
	{name: "uncalled", members: "static void never() { Use.go(); }"},
	{name: "uncalled-inline", members: "static void never() { USE }"},
	{name: "never-instantiated", main: "Step step = new Idle(); step.take();", members: "interface Step { void take(); } " +
		"static class Idle implements Step { public void take() { } } static class Next implements Step { public void take() { Use.go(); } }"},
	{name: "catch-throwable", main: "try { step(); } catch (Throwable e) { }", members: "static void step() { Use.go(); }"},
	{name: "catch-linkage-error", main: "try { Use.go(); } catch (LinkageError e) { }"},
	{name: "catch-exception", main: "try { Use.go(); } catch (Exception e) { }"},
	{name: "catch-incompatible-change", main: "try { Use.go(); } catch (IncompatibleClassChangeError e) { }"},
	{name: "catch-inline", main: "try { USE } catch (Throwable thrown) { }"},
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
