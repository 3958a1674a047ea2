package classfile

import (
	"errors"
	"reflect"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func samples() [][]byte {
	busy := classgen.New("p.Busy").Release(17).Implements("p.Api").Annotated("p.Mark").NestMembers("p.Busy$1").Permits("p.Sub").
		Field(classgen.Static, "count", "J").Constructor().Main(
		classgen.Try("java.lang.LinkageError", classgen.CallVirtual("p.Other", "m", "(IJLjava/lang/String;)[D"), classgen.ForName("p.Plugin")),
		classgen.Finally(classgen.ReadStatic("p.Busy", "count", "J"), classgen.WriteField("p.Other", "f", "Lp/Api;")),
		classgen.Runnable("p.Busy", "run"),
	)
	// A tableswitch at offset 1, a wide iinc, and a lookupswitch at offset 27.
	switches := classgen.New("p.Switch").Version(49, 0).Method(classgen.Static, "m", "()V", classgen.Raw(
		0x03, 0xAA, 0, 0, 0, 0, 0, 19, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 19,
		0xC4, 0x84, 0, 0, 0, 1,
		0x03, 0xAB, 0, 0, 0, 17, 0, 0, 0, 1, 0, 0, 0, 5, 0, 0, 0, 17))
	return [][]byte{busy.Bytes(), switches.Bytes(), classgen.NewInterface("p.Api").Bytes()}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, data := range samples() {
		if _, err := NewParser().Parse(data); err != nil {
			t.Fatal(err)
		}
		for size := range data {
			_, err := NewParser().Parse(data[:size])
			if bad, ok := errors.AsType[*model.BadClassError](err); !ok || bad.Throws != "ClassFormatError" {
				t.Fatalf("%d of %d bytes: got %v", size, len(data), err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	good := samples()
	for _, data := range good {
		f.Add(data)
	}
	want, _ := NewParser().Parse(good[0])
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ParseModule(data)
		parser := NewParser()
		class, err := parser.Parse(data)
		if _, bad := errors.AsType[*model.BadClassError](err); err != nil && !bad {
			t.Fatalf("the error is a %T", err)
		}
		if err == nil {
			for i := range class.Methods {
				for _, use := range class.Code.UsesOf(i) {
					if int(use.Ref) >= len(class.Code.Pool.Refs) {
						t.Fatalf("%s refers to a place outside the pool", class.Methods[i])
					}
				}
			}
		}
		// One parser reads a whole jar, so a bad class must leave nothing behind.
		next, err := parser.Parse(good[0])
		if err != nil || !reflect.DeepEqual(next.Methods, want.Methods) ||
			!reflect.DeepEqual(next.Code.Ends, want.Code.Ends) || len(next.Code.Flows) != len(want.Code.Flows) {
			t.Fatalf("the next class is misread: %+v, %v", next, err)
		}
	})
}
