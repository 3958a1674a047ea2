package properties

import (
	"maps"
	"testing"
)

// The oracle test holds want to a JVM's reading of sample.
const sample = "# note \\\na=1\r\n  b : 2 \rc 3\n! note\nd\ne = = x\nlist=p.A,\\\r\n   p.B,\\\n  #p.C\n" +
	"odd\\ key\\:=\\t\\u00e9\\ud83d\\ude00\\q\\\\\na=last\nblank=x\\\n\nend=y\\"

var want = map[string]string{
	"a": "last", "b": "2 ", "c": "3", "d": "", "e": "= x", "list": "p.A,p.B,#p.C", "odd key:": "\té😀q\\", "blank": "x", "end": "y",
}

func TestParse(t *testing.T) {
	if got, err := Parse(sample); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
	if _, err := Parse(`a=C:\users`); err == nil {
		t.Error(`a malformed \u is accepted`)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if values, _ := Parse(text + "\n\nkey=value"); values["key"] != "value" {
			t.Errorf("the last line is lost: %q", values)
		}
	})
}
