package crash

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"reflect"
	"strings"
	"testing"
)

func brief(c Crash) string {
	return strings.Join(strings.Fields(fmt.Sprint(c.Class, " ", c.pkg, " ", c.Member, " ", c.other)), " ")
}

// readWordings returns the pairs of testdata/wordings.txt.
func readWordings(t testing.TB) (lines, wants []string) {
	t.Helper()
	text, err := os.ReadFile("testdata/wordings.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if want, line, found := strings.Cut(strings.TrimSpace(line), " <- "); found && !strings.HasPrefix(want, "#") {
			lines, wants = append(lines, line), append(wants, want)
		}
	}
	return lines, wants
}

func TestWordings(t *testing.T) {
	lines, wants := readWordings(t)
	for i, line := range lines {
		crashes, _ := Parse(line)
		if len(crashes) != 1 {
			t.Errorf("%s\ngives %d crashes", line, len(crashes))
			continue
		}
		got := brief(crashes[0])
		if crashes[0].symptom == twoIdentities {
			got = "twice " + got
		}
		if got != wants[i] {
			t.Errorf("%s\ngot %q, want %q", line, got, wants[i])
		}
	}
}

const wrapped = `java.lang.IllegalStateException: java.lang.NoClassDefFoundError: p/Lost
	at app.Main.main(Main.java:9)
Caused by: java.lang.NoClassDefFoundError: p/Lost
	at java.base/java.lang.ClassLoader.defineClass1(Native Method)
	at org.acme.PluginClassLoader.loadClass(PluginClassLoader.java:40)
	at app//app.Use.<init>(Use.java:3) ~[app-1.0.jar:1.0]
	at app.Main$$Lambda$14/0x0000000800c03000.run(Unknown Source)
	... 1 more
Caused by: java.lang.ClassNotFoundException: p.Lost
	at java.base/java.net.URLClassLoader.findClass(URLClassLoader.java:445)
`

func TestTraceAsPeoplePasteIt(t *testing.T) {
	prefixed := func(prefix string) string {
		return prefix + strings.ReplaceAll(strings.TrimSpace(wrapped), "\n", "\n"+prefix)
	}
	quoted, err := json.Marshal(wrapped)
	if err != nil {
		t.Fatal(err)
	}
	const jsonFrames = `{"class": "app.Use", "method": "<init>"}, {"className": "app.Main$$Lambda$14/0x0000000800c03000", "methodName": "run"}`
	want := []string{"app.Use.<init>", "app.Main$$Lambda$14/0x0000000800c03000.run"}
	for name, text := range map[string]string{
		"plain":          wrapped,
		"twice":          wrapped + wrapped,
		"windows":        strings.ReplaceAll(wrapped, "\n", "\r\n"),
		"double-spaced":  strings.ReplaceAll(wrapped, "\n", "\n\n"),
		"web page":       strings.ReplaceAll(wrapped, "\t", "\u00a0\u00a0"),
		"logcat":         prefixed("03-14 09:26:53.589  4242  4242 E AndroidRuntime: "),
		"brief logcat":   prefixed("E/AndroidRuntime( 4242): "),
		"Android Studio": prefixed("2026-03-14 09:26:53.589  4242-4242  AndroidRuntime  com.acme  E  "),
		"Maven":          prefixed("\x1b[1;31m[ERROR]\x1b[m "),
		"compose":        prefixed("web-1  | "),
		"JSON log":       `{"level":"ERROR","stack_trace":` + string(quoted) + `}`,
		"Log4j 2":        `[{"cut off": ` + "\n" + `, {"thrown" : {` + "\n" + `"message" : "p/Lost", "name" : "java.lang.NoClassDefFoundError", "extendedStackTrace" : [` + jsonFrames + `]}}`,
		"Logback":        `12:00 {"throwable":{"className":"java.lang.Exception","cause":{"className":"java.lang.NoClassDefFoundError","message":"p/Lost","stepArray":[` + jsonFrames + `]}}}`,
		"HTML":           "<html><body><p><b>Root Cause</b></p><pre>" + strings.ReplaceAll(html.EscapeString(wrapped), "/", "&#47;") + "</pre></body></html>",
		"HTML, one line": `<div class="trace">` + strings.ReplaceAll(html.EscapeString(wrapped), "\n", "<br/>") + "</div>",
	} {
		crashes, _ := Parse(text)
		if len(crashes) != 1 || crashes[0].Throws != "NoClassDefFoundError" || crashes[0].Class != "p.Lost" ||
			!reflect.DeepEqual(crashes[0].frames, want) {
			t.Errorf("%s: got %+v", name, crashes)
		}
	}
}

func TestMessagesOfSeveralLines(t *testing.T) {
	for _, test := range []struct{ text, want, at string }{
		{`java.lang.VerifyError: Bad return type
Exception Details:
  Location:
    p/S.never()Lp/Base; @7: areturn
  Reason:
    Type 'p/L' (current frame, stack[0]) is not assignable to 'p/Base' (from method signature)
  Current Frame:
    bci: @7

	at p.Use.go(Use.java:4)`, "p.L p.Base", "p.S.never"},
		{`An attempt was made to call a method that does not exist. The attempt was made from the following location:

    p.Base.start(Base.java:1220)

The following method did not exist:

    'java.lang.String p.Context.name()'
`, "p.Context name()Ljava/lang/String;", "p.Base.start"},
		{`java.lang.NoClassDefFoundError: Could not initialize class p.Holder
	at p.Main.main(Main.java:5)
Caused by: java.lang.ExceptionInInitializerError: Exception java.lang.NoSuchFieldError: SIZE [in thread "main"]
	at p.Holder.<clinit>(Holder.java:2)`, "SIZE", "p.Holder.<clinit>"},
	} {
		if crashes, _ := Parse(test.text); len(crashes) != 1 || brief(crashes[0]) != test.want || crashes[0].At != test.at {
			t.Errorf("%s\ngot %+v", test.text, crashes)
		}
	}
}

func TestTextsWithoutACrash(t *testing.T) {
	for text, wantTrace := range map[string]bool{
		"":                                     false,
		"we saw a NoSuchMethodError yesterday": false,
		"\tat java.lang.ClassNotFoundException.<init>(Unknown Source)":          false,
		"java.lang.NullPointerException\n\tat p.Main.main(Main.java:1)":         true,
		"java.lang.SecurityException: Permission Denial: starting Intent { a }": true,
	} {
		if crashes, isTrace := Parse(text); len(crashes) > 0 || isTrace != wantTrace {
			t.Errorf("%q: got %+v, and a trace: %t", text, crashes, isTrace)
		}
	}
}

func FuzzParse(f *testing.F) {
	lines, _ := readWordings(f)
	for _, line := range append(lines, wrapped) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		crashes, isTrace := Parse(text)
		if len(crashes) > 0 && !isTrace {
			t.Error("a crash without a trace")
		}
		r := conflictReport()
		if out := Text(Explain(crashes, r, nil), true, false, 80); strings.ContainsAny(out, "\x1b\r") {
			t.Errorf("a control character in %q", out)
		}
	})
}
