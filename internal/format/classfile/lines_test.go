package classfile

import (
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func TestLines(t *testing.T) {
	data := classgen.New("p.A").Version(49, 0).SourceFile("A.java").Method(classgen.Static, "m", "()V",
		// A tableswitch and a wide iinc, whose operands look like calls.
		classgen.Line(3), classgen.Raw(0x03, 0xAA, 0, 0, 0, 0, 0, 19, 0, 0, 0, 0xB8, 0, 0, 0, 0xB8, 0, 0, 0, 19, 0xC4, 0x84, 0, 0, 0, 0xB8),
		classgen.Line(4), classgen.CallStatic("p.Sub", "run", "()V"),
		classgen.Line(5), classgen.Allocate("p.New"),
		classgen.Line(6), classgen.CallStatic("p.B", "run", "()V"),
	).Bytes()
	lines := ReadLines(data)
	for _, c := range []struct {
		method, class, member string
		want                  int
	}{
		{"m()V", "p.B", "run()V", 6}, {"m()V", "p.Base", "run()V", 4}, {"m()V", "p.B", "<clinit>()V", 6},
		{"m()V", "p.New", "", 5}, {"m()V", "p.Unused", "", 3}, {"absent()V", "p.B", "run()V", 0},
	} {
		if got := lines.Of(c.method, model.ClassName(c.class), c.member); got != c.want || lines.SourceFile != "A.java" {
			t.Errorf("%+v: got %s:%d", c, lines.SourceFile, got)
		}
	}
	for at := range data {
		if ReadLines(data[:at]) != nil {
			t.Fatalf("%d of %d bytes pass for a class", at, len(data))
		}
		damaged := append([]byte(nil), data...)
		damaged[at] ^= 0xFF
		if lines := ReadLines(damaged); lines != nil {
			lines.Of("m()V", model.ClassName("p.B"), "run()V") // must not panic
		}
	}
}
