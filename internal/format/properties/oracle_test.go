//go:build oracle

package properties

import (
	"encoding/base64"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func TestTheJVMReadsTheSampleAlike(t *testing.T) {
	home, err := fetch.JDK(17)
	if err != nil {
		t.Fatal(err)
	}
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"sample": sample, "Dump.java": `class Dump {
		public static void main(String[] args) throws Exception {
			var values = new java.util.Properties();
			values.load(new java.io.FileReader("sample"));
			for (var e : values.entrySet())
				System.out.println(java.util.Base64.getEncoder().encodeToString((e.getKey() + "\0" + e.getValue()).getBytes("UTF-8")));
		}
	}`})
	got := map[string]string{}
	for line := range strings.FieldsSeq(testkit.Tool(t, dir, filepath.Join(home, "bin", "java"), "Dump.java")) {
		pair, _ := base64.StdEncoding.DecodeString(line)
		key, value, _ := strings.Cut(string(pair), "\x00")
		got[key] = value
	}
	if !maps.Equal(got, want) {
		t.Errorf("the JVM reads %q\nwant %q", got, want)
	}
}
