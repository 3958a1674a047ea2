package art

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/cli/command"
	"github.com/cldoctor/cldoctor/internal/testkit"
	oracle "github.com/cldoctor/cldoctor/internal/testkit/art"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

const graphCount, fileCount = 400, 14

// contested are the names that the files share. The boot class path has the last two, and lacks the one before.
var contested = []string{"p.A", "p.B", "p.C", "p.D", "p.E", "q.F", "q.G", "q.H", "java.util.Extra", "java.util.Stack", "org.json.JSONStringer"}

func runnable(name string) *cg.Class {
	return cg.New(name).Release(8).Method(cg.Public|cg.Static, "run", "()V")
}

// graphWriter makes a class loader context in which no file is used twice, so that a file tells its loader.
type graphWriter struct {
	*rand.Rand
	unused []string
}

func (w *graphWriter) chain(depth int) string {
	var loaders []string
	for nested := false; len(w.unused) > 0 && !nested && (len(loaders) == 0 || depth < 2 && w.IntN(5) < 3-depth); {
		count := min(1+w.IntN(3), len(w.unused))
		loader := []string{"PCL", "DLC"}[w.IntN(2)] + "[" + strings.Join(w.unused[:count], ":") + "]"
		w.unused = w.unused[count:]
		var libraries []string
		// Within a shared library, ART 11 parses only one further library, of a loader with no parent.
		for (depth == 0 || depth == 1 && len(loaders)+len(libraries) == 0) && len(w.unused) > 0 && w.IntN(3) == 0 {
			libraries, nested = append(libraries, w.chain(depth+1)), depth > 0
		}
		if len(libraries) > 0 {
			loader += "{" + strings.Join(libraries, "#") + "}"
		}
		loaders = append(loaders, loader)
	}
	return strings.Join(loaders, ";")
}

// writeContestants writes dex files, and returns the names that each has.
func writeContestants(t *testing.T, r *rand.Rand, dir string) map[string][]string {
	t.Helper()
	names := map[string][]string{}
	for i := range fileCount {
		// The first class tells which loader has the file.
		own := []string{fmt.Sprint("only.In", i)}
		names[fmt.Sprint("f", i)] = append(own, slices.DeleteFunc(slices.Clone(contested), func(string) bool { return r.IntN(4) > 0 })...)
	}
	files := oracle.Dex(t, fmt.Sprint(names), slices.Sorted(maps.Keys(names)), func() map[string][]cg.Entry {
		sets := map[string][]cg.Entry{}
		for file, classes := range names {
			for _, class := range classes {
				sets[file] = append(sets[file], runnable(class))
			}
		}
		return sets
	})
	written := map[string][]string{}
	for name, data := range files {
		cg.WriteDir(t, dir, cg.File{Name: name + ".dex", Data: data})
		written[name+".dex"] = names[name]
	}
	return written
}

func TestLoaderGraphs(t *testing.T) {
	recording.Start(t)
	r, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	classesOf := writeContestants(t, r, dir)
	jobs, markers := make([]oracle.Job, graphCount), make([]string, graphCount)
	for i := range jobs {
		files := slices.Sorted(maps.Keys(classesOf))
		r.Shuffle(len(files), func(a, b int) { files[a], files[b] = files[b], files[a] })
		w := graphWriter{r, files}
		jobs[i].Context, markers[i] = w.chain(0), classesOf[files[0]][0]
		for _, file := range files[:len(files)-len(w.unused)] {
			jobs[i].Classes = append(jobs[i].Classes, classesOf[file]...)
		}
		jobs[i].Classes = slices.Compact(slices.Sorted(slices.Values(jobs[i].Classes)))
	}
	compared := 0
	all := oracle.Ask(t, dir, jobs)
	t.Chdir(dir)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for i, answers := range all {
		rows := classes(t, jobs[i].Context)
		first := rows[slices.IndexFunc(rows, func(row testkit.Row) bool { return row.Class == markers[i] && row.Source != "" })].DefinedBy
		for j, class := range jobs[i].Classes {
			predicted := ""
			if at := slices.IndexFunc(rows, func(row testkit.Row) bool { return row.Loader == first && row.Class == class }); at >= 0 {
				predicted = cmp.Or(rows[at].Source, model.PlatformSource)
			}
			if compared++; strings.Replace(predicted, model.PlatformSource, oracle.Boot, 1) != answers[j].File {
				t.Errorf("in %s, ART takes %s from %q, and cldoctor from %q", jobs[i].Context, class, answers[j].File, predicted)
			}
		}
	}
	t.Logf("%d graphs, %d lookups", len(jobs), compared)
}

func classes(t *testing.T, context string) []testkit.Row {
	t.Helper()
	var stdout, stderr strings.Builder
	args := []string{"classes", "--format", "json", "--android-api", fmt.Sprint(oracle.Level), "--loader-context", context}
	if command.Run(t.Context(), args, &stdout, &stderr) != 0 {
		t.Fatalf("%s: %s", context, &stderr)
	}
	return testkit.Result{Stdout: stdout.String()}.Rows(t)
}
