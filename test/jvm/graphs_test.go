package jvm

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
)

// lookup is a loader asked for a class.
type lookup struct{ loader, class string }

// lookups has the JVM's answers, one for each order of the graph's jars.
type lookups map[lookup][]*answer

func TestRandomLoaderGraphs(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		const count = 500
		root := workDir(t)
		graphs, answers := make([]graph, count), make([]lookups, count)
		var q questions
		for i := range graphs {
			graphs[i] = randomGraph(t, filepath.Join(root, fmt.Sprint("graph", i)), *seed*count+uint64(i), java.Release)
			answers[i] = lookups{}
			for _, order := range graphs[i].orders(t) {
				answers[i].add(&q, order, graphs[i].names)
			}
		}
		q.ask(t, java)

		seen := map[string]int{}
		for i, g := range graphs {
			t.Run(fmt.Sprint("graph", i), func(t *testing.T) {
				// The order in which a file system lists jars cannot be recorded.
				if recording.Live && i%25 == 0 && g.loaders[0].kind == "app" {
					answers[i].addFromLauncher(t, java, g)
				}
				g.writeConfig(t, java.Release)
				compareRows(t, g, answers[i], seen)
			})
		}
		t.Logf("%d graphs; rows by outcome: %v", count, seen)
		requireVariety(t, answers)
	})
}

func (l lookups) add(q *questions, d deployment, names []string) {
	q.deploy(d)
	for _, loader := range d.loaders {
		for _, name := range names {
			key := lookup{loader.name, name}
			l[key] = append(l[key], q.load(loader.name, name))
		}
	}
}

// addFromLauncher lets the java command itself build the first loader, wildcards
// and all. That holds the oracle's own application loader to account as well.
func (l lookups) addFromLauncher(t *testing.T, java testkit.Java, g graph) {
	var classPath []string
	for _, element := range g.loaders[0].path {
		classPath = append(classPath, g.resolve(element))
	}
	launched := g.orders(t)[0].clone()
	launched.loaders[0].kind = "launcher"
	var q questions
	l.add(&q, launched, g.names)
	q.launch(t, java, classPath...)
}

func compareRows(t *testing.T, g graph, answers lookups, seen map[string]int) {
	result := testkit.Run(t, g.dir, "classes", "--format", "json", "--no-cache")
	// A bad class file may count as an input that could not be read; the rows must be right all the same.
	if result.Exit != 0 && result.Stdout == "" {
		t.Fatalf("exit status %d: %s", result.Exit, result.Stderr)
	}
	rows := map[lookup]testkit.Row{}
	for _, row := range result.Rows(t) {
		key := lookup{row.Loader, row.Class}
		if _, repeated := rows[key]; repeated {
			t.Errorf("two rows for %v", key)
		}
		rows[key] = row
		if answers[key] == nil {
			continue // a misplaced entry, under a name that the JVM was not asked for
		}
		outcomes := distinct(answers[key])
		seen[kindOfOutcome(outcomes)]++
		if !agrees(g.deployment, row, outcomes) {
			t.Errorf("in %s\ncldoctor: %+v\nthe JVM:  %+v", g.dir, row, outcomes)
		}
	}
	for key, outcomes := range answers {
		_, present := rows[key]
		if kind := kindOfOutcome(distinct(outcomes)); !present && (g.listed[key.class] || kind != "ClassNotFoundException" && kind != "platform") {
			t.Errorf("in %s\nno row for %v; the JVM: %+v", g.dir, key, distinct(outcomes))
		}
	}
}

func distinct(answers []*answer) []answer {
	var outcomes []answer
	for _, a := range answers {
		if !slices.Contains(outcomes, *a) {
			outcomes = append(outcomes, *a)
		}
	}
	return outcomes
}

func kindOfOutcome(outcomes []answer) string {
	switch first := outcomes[0]; {
	case len(outcomes) > 1:
		return "undefined"
	case first.throws != "":
		return first.throws
	case first.definedBy == "platform":
		return "platform"
	default:
		return "loaded"
	}
}

func agrees(d deployment, row testkit.Row, outcomes []answer) bool {
	candidates := map[string]bool{}
	for _, candidate := range row.Candidates {
		candidates[d.resolve(candidate)] = true
	}
	loaded, throws := map[string]bool{}, map[string]bool{}
	for _, outcome := range outcomes {
		if outcome.throws != "" {
			throws[outcome.throws] = true
			continue
		}
		loaded[outcome.source] = true
		if row.Throws == "" && row.DefinedBy != outcome.definedBy {
			return false
		}
	}
	switch {
	case len(throws) == 0 && len(loaded) == 1:
		return row.Throws == "" && len(candidates) == 0 && loaded[d.resolve(row.Source)]
	case len(throws) == 0:
		return row.Throws == "" && row.Source == "" && maps.Equal(candidates, loaded)
	case len(outcomes) == 1:
		return throws[row.Throws]
	case row.Throws != "":
		// Some orders fail and others do not, or fail otherwise. A row can name one of the outcomes.
		return throws[row.Throws]
	}
	for source := range loaded {
		if !candidates[source] && d.resolve(row.Source) != source {
			return false
		}
	}
	return len(loaded) > 0
}

// requireVariety fails if the generator has stopped producing some kind of outcome.
func requireVariety(t *testing.T, all []lookups) {
	t.Helper()
	seen := map[string]bool{}
	for _, answers := range all {
		for _, outcomes := range answers {
			seen[kindOfOutcome(distinct(outcomes))] = true
		}
	}
	for _, kind := range []string{
		"loaded", "platform", "undefined", "ClassNotFoundException", "NoClassDefFoundError", "SecurityException",
		"ClassFormatError", "UnsupportedClassVersionError", "IncompatibleClassChangeError", "IllegalAccessError", "ClassCircularityError",
	} {
		if !seen[kind] {
			t.Errorf("no graph has the outcome %s", kind)
		}
	}
}
