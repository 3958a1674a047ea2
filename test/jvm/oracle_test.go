package jvm

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
)

// recordedRelease is the JDK whose answers are kept.
const recordedRelease = 17

// onEachJDK runs a test on the releases that the build tags select; without a tag, on the recording.
func onEachJDK(t *testing.T, test func(*testing.T, testkit.Java)) {
	t.Helper()
	t.Parallel()
	for _, release := range releases {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			if release == recordedRelease && hasUsualFixtures() {
				recording.Start(t)
			}
			java := testkit.Java{Release: release}
			if recording.Live {
				java = testkit.JDK(t, release)
			}
			test(t, java)
		})
	}
}

func hasUsualFixtures() bool {
	usual := true
	flag.Visit(func(f *flag.Flag) {
		usual = usual && !slices.Contains([]string{"seed", "programs", "hierarchies"}, f.Name)
	})
	return usual
}

// releases is filled in by the files of each build tag.
var releases []int

var compiling sync.Mutex

// oracleClasses returns the directory with the classes of testdata/oracle.
func oracleClasses(t *testing.T, java testkit.Java) string {
	t.Helper()
	compiling.Lock()
	defer compiling.Unlock()
	out := filepath.Join(testkit.Scratch(), fmt.Sprint("oracle-", java.Release))
	if _, err := os.Stat(filepath.Join(out, "Oracle.class")); err == nil {
		return out
	}
	sources, err := filepath.Glob("testdata/oracle/*.java")
	if err != nil {
		t.Fatal(err)
	}
	return java.CompileFiles(t, out, sources)
}

// answer is what the JVM did when it loaded or ran a class.
type answer struct {
	throws            string
	definedBy, source string
	// trace is not recorded.
	trace string
}

// questions collects work for one run of Oracle.java. The answers are empty until ask.
type questions struct {
	sessions []*session
	answers  []*answer
}

// session is the questions to one set of loaders, whose files are in dir.
type session struct {
	dir     string
	script  strings.Builder
	answers []*answer
}

func (q *questions) command(fields ...string) {
	q.sessions[len(q.sessions)-1].script.WriteString(strings.Join(fields, "\t") + "\n")
}

// deploy replaces the loaders with fresh ones. The deployment has no wildcard.
func (q *questions) deploy(d deployment) {
	q.sessions = append(q.sessions, &session{dir: d.dir})
	q.command("reset")
	for _, l := range d.loaders {
		path := make([]string, len(l.path))
		for i, element := range l.path {
			path[i] = d.resolve(element)
		}
		q.command("loader", l.name, l.kind, l.parent, strings.Join(l.parentFirst, ","), testkit.ClassPath(path...))
	}
}

func (q *questions) question(fields ...string) *answer {
	q.command(fields...)
	a, s := &answer{}, q.sessions[len(q.sessions)-1]
	q.answers, s.answers = append(q.answers, a), append(s.answers, a)
	return a
}

func (q *questions) load(loader, class string) *answer { return q.question("load", loader, class) }

// run starts the entry class once in each of the deployments.
func (q *questions) run(deployments []deployment) []*answer {
	var answers []*answer
	for _, d := range deployments {
		q.deploy(d)
		answers = append(answers, q.question("run", d.loaders[len(d.loaders)-1].name, d.entry))
	}
	return answers
}

// ask fills in the answers, from the JVM or from its recording.
func (q *questions) ask(t *testing.T, java testkit.Java) {
	t.Helper()
	if !recording.Started(t) && recording.Live {
		q.launch(t, java)
		return
	}
	const placeholder = "$DIR"
	launch, files := sync.OnceFunc(func() { q.launch(t, java) }), map[string]string{}
	for _, s := range q.sessions {
		if files[s.dir] == "" {
			files[s.dir] = contentOf(t, s.dir)
		}
		script := strings.NewReplacer(s.dir, placeholder, string(os.PathSeparator), "/", string(os.PathListSeparator), ":").Replace(s.script.String())
		lines := recording.Output(t, recording.Key("java", files[s.dir], script), func() (lines []byte) {
			launch()
			for _, a := range s.answers {
				lines = fmt.Appendf(lines, "%s\t%s\t%s\n", a.throws, a.definedBy, filepath.ToSlash(strings.Replace(a.source, s.dir, placeholder, 1)))
			}
			return lines
		})
		for i, line := range slices.Collect(strings.Lines(string(lines))) {
			a, fields := s.answers[i], strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			a.throws, a.definedBy, a.source = fields[0], fields[1], strings.Replace(filepath.FromSlash(fields[2]), placeholder, s.dir, 1)
		}
	}
}

// contentOf stands for the files that the JVM may read in a directory.
func contentOf(t *testing.T, dir string) string {
	t.Helper()
	var listing strings.Builder
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "cldoctor.toml" {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		fmt.Fprintln(&listing, name, recording.Content(data))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return listing.String()
}

// launch runs the JVM. The class path is for a loader of the kind "launcher".
func (q *questions) launch(t *testing.T, java testkit.Java, classPath ...string) {
	t.Helper()
	var script strings.Builder
	for _, s := range q.sessions {
		script.WriteString(s.script.String())
	}
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"questions": script.String()})
	args := []string{"-cp", testkit.ClassPath(append(classPath, oracleClasses(t, java))...), "Oracle", "questions", "answers"}
	if java.Release > 8 {
		args = append([]string{"--add-opens=java.base/jdk.internal.loader=ALL-UNNAMED"}, args...)
	}
	if result := java.Run(t, dir, args...); result.Exit != 0 {
		t.Fatalf("the oracle failed: %s%s", result.Stdout, result.Stderr)
	}
	lines := readLines(t, filepath.Join(dir, "answers"))
	if len(lines) != len(q.answers) {
		t.Fatalf("%d answers to %d questions", len(lines), len(q.answers))
	}
	for i, line := range lines {
		fields := strings.SplitN(line, "\t", 4)
		*q.answers[i] = answer{fields[0], fields[1], fields[2], strings.ReplaceAll(fields[3], "\x00", "\n")}
	}
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

// workDir is kept when go test runs with -artifacts. The JVM reports paths without symlinks.
func workDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.ArtifactDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
