package jvm

import (
	"maps"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

var gone = scenario{name: "gone", parts: []part{{role: "old", text: "public class Gone { public static void run() { } }"}}}

// controlCases are bodies of main that meet the absent class Gone. The JVM says whether each dies.
var controlCases = []struct {
	route
	want model.Certainty
}{
	{route{name: "wrapped", main: "try { Gone.run(); } catch (Throwable t) { throw new RuntimeException(t); }"}, model.Always},
	{route{name: "another-probe", main: `try { Class.forName("opt.No"); } catch (Exception e) { } try { Gone.run(); } catch (Exception e) { }`}, model.Always},
	{route{name: "probe-on-another-branch", main: `try { if (args.length > 0) { Class.forName("opt.No"); } else { Gone.run(); } } catch (ClassNotFoundException e) { }`}, model.Conditional},
	{route{name: "lambda-run-outside", main: "Runnable r = null; try { r = () -> Gone.run(); } catch (Throwable t) { } r.run();"}, model.Always},
	{route{name: "probed-and-used-anyway", main: "Gone.run();",
		members: `static { try { Class.forName("%.lib.Gone"); } catch (ClassNotFoundException e) { System.nanoTime(); } }`}, model.Always},
	{route{name: "second-listing", main: "Clean.class.getMethods(); Dirty.class.getMethods();",
		members: "public static class Clean { } public static class Dirty { public void m(Gone gone) { } }"}, model.Always},
	{route{name: "service-helper", main: "all(Spi.class);", members: "static <T> void all(Class<T> c) { for (T t : java.util.ServiceLoader.load(c)) { } }", parts: []part{
		{role: "app", text: "public interface Spi { }"},
		{role: "app", text: "public class Impl implements Spi { public Impl() { Gone.run(); } }"},
		{"app", "META-INF/services/%.app.Spi", "%.app.Impl"},
	}}, model.Conditional},
	{route{name: "library-needs-it", main: "Needy.go();", parts: []part{{role: "host", text: "public class Needy { public static void go() { Gone.run(); } }"}}}, model.Always},
	{route{name: "interface-initialiser", main: "new Step() { };",
		members: "interface Step { int VALUE = start(); default void take() { } } static int start() { Gone.run(); return 0; }"}, model.Always},
	{route{name: "write-object", main: "new java.io.ObjectOutputStream(new java.io.ByteArrayOutputStream()).writeObject(new Data());",
		members: "static class Data implements java.io.Serializable { private void writeObject(java.io.ObjectOutputStream out) { Gone.run(); } }"}, model.Conditional},

	{route{name: "helper-probe", main: `if (has("%.lib.Gone")) { Gone.run(); }`, members: has}, model.Guarded},
	{route{name: "flag", main: "if (Flags.ON) { Gone.run(); }", members: has + `static class Flags { static final boolean ON = has("%.lib.Gone"); }`}, model.Guarded},
	{route{name: "non-fatal", main: "try { Gone.run(); } catch (Throwable t) { if (t instanceof VirtualMachineError) { throw t; } }"}, model.Guarded},
	{route{name: "quietly", main: "quietly(() -> Gone.run());", members: quietly}, model.Guarded},
	{route{name: "lambda-never-called", main: "Runnable never = () -> Gone.run();"}, model.Guarded},
	{route{name: "slot-reused", main: "try { Gone.run(); } catch (NoClassDefFoundError e) { } " +
		"if (args.length > 0) { RuntimeException other = new RuntimeException(); throw other; }"}, model.Guarded},
	{route{name: "uncalled", members: "static void never() { Gone.run(); }"}, model.Unreached},
}

func TestControlFlow(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		var programs []program
		for i, c := range controlCases {
			programs = append(programs, program{scenario: gone, route: c.route, arrangement: arrangements[0], root: "c" + string(rune('a'+i))})
		}
		deployments := buildPrograms(t, java, workDir(t), programs)
		var asked questions
		runs := asked.run(deployments)
		asked.ask(t, java)
		for i, c := range controlCases {
			t.Run(c.name, func(t *testing.T) {
				report := deployments[i].check(t, java, "")
				if dies := runs[i].throws != ""; dies != report.Fails(model.Error) {
					t.Errorf("the JVM throws %q, and cldoctor says:\n%s", runs[i].throws, summary(report))
				}
				if !slices.ContainsFunc(report.Findings, func(f model.Finding) bool {
					return slices.ContainsFunc(f.Failures, func(f model.Failure) bool { return f.Certainty == c.want })
				}) {
					t.Errorf("no failure is %s:\n%s", c.want, summary(report))
				}
			})
		}
	})
}

// The JVM that runs the other programs cannot run one that ends it.
func TestAHandlerThatExits(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		fails := map[string]bool{"System.exit(1);": true, "die();": true, "Runtime.getRuntime().halt(2);": true, "System.exit(0);": false}
		handlers := slices.Sorted(maps.Keys(fails))
		var programs []program
		for i, handler := range handlers {
			way := route{main: "try { Gone.run(); } catch (Throwable t) { " + handler + " }", members: "static void die() { System.exit(3); }"}
			programs = append(programs, program{scenario: gone, route: way, arrangement: arrangements[0], root: "e" + string(rune('a'+i))})
		}
		for i, d := range buildPrograms(t, java, workDir(t), programs) {
			if report := d.check(t, java, ""); report.Fails(model.Error) != fails[handlers[i]] {
				t.Errorf("with %s cldoctor says:\n%s", handlers[i], summary(report))
			}
		}
	})
}
