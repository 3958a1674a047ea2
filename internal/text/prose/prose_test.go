package prose

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestWording(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Printable("café/a b.jar"), "café/a b.jar"},
		{Printable("a\n\x1b[2J\u009b\u202e\xff"), `a\n\x1b[2J\u009b\u202e\xff`},
		{Printable("::error a ::b c::d ##[x]"), `\x3a:error a \x3a:b c::d \x23#[x]`},
		{Count(1, "class"), "1 class"},
		{Count(139770, "class"), "139,770 classes"},
		{Count(0, "entry"), "0 entries"},
		{Some([]string{"a", "b", "c"}, 2), "a, b (and 1 more)"},
		{Clip("aaaéé", 6), "aaa..."},
		{Clip("aaéééé", 6), "aa..."},
		{Member("p.Api", "m(I[[Ljava/lang/String;J)V"), "void p.Api.m(int, String[][], long)"},
		{Member("p.Api", "f:[Lp/Outer$Inner;"), "Outer$Inner[] p.Api.f"},
		{Member("p.Api", "m(Lbroken"), "p.Api.m(Lbroken"},
		{Declaration("public static m(I)Z"), "public static boolean m(int)"},
		{Declaration("extends p.Base"), "extends p.Base"},
		{Frame("p.Main.main([Ljava/lang/String;)V"), "p.Main.main"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWrapKeepsLongWords(t *testing.T) {
	got, want := Wrap("a b unbreakable c", 5), []string{"a b", "unbreakable", "c"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzPrintable(f *testing.F) {
	for _, seed := range []string{":::x", "###[", " ::\n::", "m([[L;)", "f:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		safe := Printable(Declaration(text))
		if !utf8.ValidString(safe) || strings.ContainsFunc(safe, unicode.IsControl) ||
			strings.Contains(" "+safe, " ::") || strings.Contains(safe, "##") || Printable(safe) != safe {
			t.Errorf("%q became %q", text, safe)
		}
	})
}
