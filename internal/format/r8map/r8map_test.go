package r8map

import (
	"strings"
	"testing"
)

const sampleMapping = `# compiler: R8
com.acme.Café -> a.a:
# {"id":"sourceFile","fileName":"Café.kt"}
    com.acme.Order[] open -> a
    1:4:void com.acme.Log.trace():7:10 -> a
    1:4:int brew(com.acme.Order,long):20 -> a
    5:6:void brew():30:31 -> a
    1:1:void serve(java.lang.Object) -> b
      # {"id":"com.android.tools.r8.residualsignature","signature":"()V"}
com.acme.Order -> a.b:
`

func TestMapping(t *testing.T) {
	for _, text := range []string{sampleMapping, strings.ReplaceAll(sampleMapping, "\n", "\r\n"), strings.ReplaceAll(sampleMapping, "    ", "\t")} {
		m, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if m.Original("a.a") != "com.acme.Café" || m.Original("a.z") != "a.z" || m.Obfuscated("com.acme.Order") != "a.b" {
			t.Errorf("the classes are %v", m.classes)
		}
		for member, want := range map[string]string{
			"a:[La/b;":   "open:[Lcom/acme/Order;",
			"a(La/b;J)I": "brew(Lcom/acme/Order;J)I",
			"a()V":       "brew()V", // not the inlined trace()
			"b()V":       "serve(Ljava/lang/Object;)V",
			"c(La/b;)V":  "c(Lcom/acme/Order;)V",
		} {
			if got, _ := m.OriginalMember("a.a", member); got != want {
				t.Errorf("%s is %s, want %s", member, got, want)
			}
		}
	}
}

func TestWhatIsNoMapping(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "names no class",
		"<html>":                    "line 1",
		"    int f -> a":            "line 1",
		"a.A -> a:\n-keep class **": "line 2",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want one with %q", text, err, want)
		}
	}
}

func FuzzMapping(f *testing.F) {
	f.Add(sampleMapping, "a(La/b;J)I")
	f.Fuzz(func(t *testing.T, text, member string) {
		m, err := Parse(text)
		if err != nil {
			return
		}
		for obfuscated, class := range m.classes {
			m.OriginalMember(obfuscated, member)
			if back := m.Original(m.Obfuscated(class.original)); back != class.original {
				t.Fatalf("%q comes back as %q", class.original, back)
			}
		}
	})
}
