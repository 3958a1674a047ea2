package osgi

import (
	"slices"
	"testing"
)

func TestOptionalImports(t *testing.T) {
	const header = `a;version="[1,2)", b;c;version="[1,2)";resolution:=optional,d; resolution:="optional",` +
		`e;resolution:=mandatory,f;uses:="g,h;resolution:=optional",i;note="`
	if got, want := OptionalImports(header), []string{"b", "c", "d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSymbolicName(t *testing.T) {
	if got := SymbolicName("org.acme ;singleton:=true"); got != "org.acme" {
		t.Errorf("got %q", got)
	}
}
