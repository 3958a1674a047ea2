package art

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	oracle "github.com/cldoctor/cldoctor/internal/testkit/art"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// source is one Java type.
type source struct {
	// dex names the file that gets it; with none, it is only compiled against.
	dex, pkg, imports, text string
	// second says that it is compiled apart, as a type of a library's second version is.
	second bool
}

var typeName = regexp.MustCompile(`(?:class|interface|enum) (\w+)`)

func (s source) stem() string {
	return strings.ReplaceAll(s.pkg, ".", "/") + "/" + typeName.FindStringSubmatch(s.text)[1]
}

// compile returns the dex files by their names. Java 21 has the methods that Android got last.
func compile(t *testing.T, sources []source) map[string][]byte {
	t.Helper()
	names := map[string]bool{}
	for _, s := range sources {
		names[s.dex] = true
	}
	delete(names, "")
	return oracle.Dex(t, fmt.Sprint(sources), slices.Sorted(maps.Keys(names)), func() map[string][]cg.Entry {
		sets := map[string][]cg.Entry{}
		for _, second := range []bool{false, true} {
			wanted, texts := slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return s.second != second }), map[string]string{}
			for _, s := range wanted {
				texts[s.stem()+".java"] = fmt.Sprintf("package %s; %s %s", s.pkg, s.imports, s.text)
			}
			if len(wanted) == 0 {
				continue
			}
			dir := testkit.JDK(t, 21).Compile(t, t.TempDir(), texts, "-nowarn", "-source", "8", "-target", "8", "-g:none")
			for _, s := range wanted {
				sets[s.dex] = append(sets[s.dex], classFiles(t, dir, s.stem())...)
			}
		}
		delete(sets, "")
		return sets
	})
}

// classFiles returns a class with those nested in it.
func classFiles(t *testing.T, dir, stem string) (entries []cg.Entry) {
	t.Helper()
	nested, err := filepath.Glob(filepath.Join(dir, stem+"$*.class"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(nested, filepath.Join(dir, stem+".class")) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, cg.File{Name: filepath.ToSlash(path[len(dir)+1:]), Data: data})
	}
	return entries
}
