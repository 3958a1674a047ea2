package jvm

// route is a way from main to Use.go, which holds a scenario's statements.
type route struct {
	name string
	// main is its body, and members the rest of the class Main. USE stands for the statements themselves.
	main, members string
	parts         []part
}

const (
	has     = "static boolean has(String name) { try { Class.forName(name); return true; } catch (ClassNotFoundException e) { return false; } } "
	quietly = "static void quietly(Runnable r) { try { r.run(); } catch (LinkageError e) { } } "
	sneak   = "@SuppressWarnings(\"unchecked\") static <T extends Throwable> void sneak(Throwable t) throws T { throw (T) t; } "
)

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
	{name: "rethrown", main: "try { Use.go(); } catch (Throwable t) { System.nanoTime(); throw t; }"},
	{name: "rethrown-by-helper", main: "try { Use.go(); } catch (Throwable t) { pass(t); }",
		members: "static void pass(Throwable t) { if (t instanceof Error) { throw (Error) t; } if (t instanceof RuntimeException) { throw (RuntimeException) t; } }"},
	{name: "unwrapped", main: "try { step(); } catch (IllegalStateException e) { Main.<RuntimeException>sneak(e.getCause()); }",
		members: "static void step() { try { Use.go(); } catch (Throwable t) { throw new IllegalStateException(t); } } " + sneak},
	{name: "resources", main: "try (java.io.StringReader reader = new java.io.StringReader(\"\")) { Use.go(); }"},
	{name: "lambda-made-under-handler", main: "Runnable step = null; try { step = () -> Use.go(); } catch (Throwable t) { } step.run();"},
	{name: "lambda-in-field", main: "kept.run();", members: "static Runnable kept = () -> Use.go();"},
	{name: "lambda-through-helpers", main: "quietly(() -> { }); twice(() -> Use.go());",
		members: quietly + "static void twice(Runnable r) { once(r); once(r); } static void once(Runnable r) { r.run(); }"},
	{name: "lambda-returned", main: "Runnable step = null; try { step = make(); } catch (Throwable t) { } step.run();",
		members: "static Runnable make() { return () -> Use.go(); }"},
	{name: "lambda-in-list", main: "java.util.List<Runnable> all = new java.util.ArrayList<>(); all.add(Use::go); for (Runnable step : all) { step.run(); }"},
	{name: "probe-that-succeeds", main: `if (has("%.lib.Library")) { Use.go(); }`, members: has},
	{name: "fallback-of-probe", main: `try { Class.forName("opt.No"); } catch (ClassNotFoundException e) { Use.go(); }`},
	{name: "flag-that-is-set", main: "enable(); if (on) { Use.go(); }", members: "static boolean on; static void enable() { on = true; }"},
	{name: "name-through-helper", main: `make("%.app.Plugin");`, members: "static Object make(String name) throws Exception { return Class.forName(name).newInstance(); }",
		parts: []part{{role: "app", text: "public class Plugin { public Plugin() { Use.go(); } }"}}},
	{name: "name-as-default", main: `Class.forName(System.getProperty("plugin", name));`, members: `static String name = "%.app.Plugin";`,
		parts: []part{{role: "app", text: "public class Plugin { static { Use.go(); } }"}}},
	{name: "method-by-name", main: `try { Use.class.getMethod("go").invoke(null); } ` +
		"catch (java.lang.reflect.InvocationTargetException e) { Main.<RuntimeException>sneak(e.getCause()); }", members: sneak},
	{name: "interface-initialiser", main: "new Step() { };",
		members: "interface Step { int VALUE = start(); default void take() { } } static int start() { Use.go(); return 0; }"},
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
	{name: "probe-that-fails", main: `if (has("opt.No")) { Use.go(); }`, members: has},
	{name: "probe-for-old-version", main: `if (has("%.lib.Marker")) { Use.go(); }`, members: has, parts: []part{{role: "old", text: "public class Marker { }"}}},
	{name: "flag-in-another-class", main: "if (Flags.ON) { Use.go(); }",
		members: `static class Flags { static boolean ON = true; static { try { Class.forName("opt.No"); } catch (ClassNotFoundException e) { ON = false; } } }`},
	{name: "probe-for-method", main: `try { String.class.getMethod("noSuch"); Use.go(); } catch (NoSuchMethodException e) { }`},
	{name: "needless-fallback", main: `try { String.class.getMethod("length"); } catch (NoSuchMethodException e) { Use.go(); }`},
	{name: "java-version", main: `if (System.getProperty("java.specification.version").equals("1.6")) { Use.go(); }`},
	{name: "object-never-made", main: "Step step = null; try { step = new Next(); } catch (ClassNotFoundException e) { } if (step != null) { step.take(); }",
		members: `interface Step { void take(); } static class Next implements Step { Next() throws ClassNotFoundException { Class.forName("opt.No"); } public void take() { Use.go(); } }`},
	{name: "other-receiver", main: "new Next(); pass(new Idle());", members: "static void pass(Step step) { step.take(); } interface Step { void take(); } " +
		"static class Idle implements Step { public void take() { } } static class Next implements Step { public void take() { Use.go(); } }"},
	{name: "only-fatal-rethrown", main: "try { Use.go(); } catch (Throwable t) { if (t instanceof VirtualMachineError) { throw t; } }"},
	{name: "wrapped-and-caught", main: "try { step(); } catch (Failed e) { }", members: "static class Failed extends RuntimeException { Failed(Throwable t) { super(t); } } " +
		"static void step() { try { Use.go(); } catch (Throwable t) { throw new Failed(t); } }"},
	{name: "lambda-under-handler", main: "quietly(() -> Use.go()); Runnable other = () -> { }; other.run();", members: quietly},
	{name: "lambda-never-called", main: "Runnable never = () -> Use.go(); Runnable other = () -> { }; other.run();"},
	{name: "lambda-in-field-under-handler", main: "try { kept.run(); } catch (Throwable t) { }", members: "static Runnable kept = () -> Use.go();"},
}
