package inspect

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// A diagram is one deployable as boxes and arrows. Node ids are numbers, so no
// name from an input is ever syntax.
type diagram struct {
	nodes []node
	edges []edge
}

type node struct {
	id    string
	lines []string
}

type edge struct{ from, to, label string }

func (g *grapher) diagram(number int) diagram {
	d := g.Deployables[number]
	platform := fmt.Sprintf("d%d_platform", number)
	ids := map[string]string{}
	for i, l := range d.Loaders {
		ids[l.Name] = fmt.Sprintf("d%d_%d", number, i)
	}
	result := diagram{nodes: []node{{platform, []string{model.PlatformSource, d.Platform}}}}
	for _, l := range d.Loaders {
		result.nodes = append(result.nodes, node{ids[l.Name], g.boxLines(l)})
		arrow := func(label string, targets ...string) {
			for _, target := range targets {
				if id := ids[target]; id != "" && target != l.Name {
					result.edges = append(result.edges, edge{ids[l.Name], id, label})
				} else {
					result.edges = append(result.edges, edge{ids[l.Name], platform, label})
				}
			}
		}
		arrow("parent", l.Parent)
		arrow("library", l.Libraries...)
		arrow("library, after own", l.AfterLibraries...)
	}
	return result
}

func (g *grapher) boxLines(l model.LoaderInfo) []string {
	lines := []string{strings.TrimSpace(l.Name + " (" + l.Kind + ") " + levelsOf(l))}
	shown := g.shownPath(l, 8)
	for _, entry := range shown {
		lines = append(lines, path.Base(filepath.ToSlash(entry.Source)))
	}
	if left := len(l.Path) - len(shown); left > 0 {
		lines = append(lines, strings.TrimSpace(prose.More(left)))
	}
	return lines
}

func (g *grapher) dot() {
	label := func(lines ...string) string {
		for i, line := range lines {
			lines[i] = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(prose.Printable(line))
		}
		return `label="` + strings.Join(lines, `\n`) + `"`
	}
	g.out.WriteString("digraph loaders {\n  rankdir=BT;\n  node [shape=box];\n")
	for i, d := range g.Deployables {
		diagram := g.diagram(i)
		fmt.Fprintf(&g.out, "  subgraph cluster_%d {\n    %s;\n", i, label(d.Name))
		for _, n := range diagram.nodes {
			fmt.Fprintf(&g.out, "    %s [%s];\n", n.id, label(n.lines...))
		}
		for _, e := range diagram.edges {
			fmt.Fprintf(&g.out, "    %s -> %s [%s];\n", e.from, e.to, label(e.label))
		}
		g.out.WriteString("  }\n")
	}
	g.out.WriteString("}\n")
}

func (g *grapher) mermaid() {
	g.out.WriteString("flowchart BT\n")
	for i, d := range g.Deployables {
		diagram := g.diagram(i)
		fmt.Fprintf(&g.out, "  subgraph d%d[%s]\n", i, mermaidLabel(d.Name))
		for _, n := range diagram.nodes {
			fmt.Fprintf(&g.out, "    %s[%s]\n", n.id, mermaidLabel(n.lines...))
		}
		for _, e := range diagram.edges {
			fmt.Fprintf(&g.out, "    %s -->|%s| %s\n", e.from, mermaidLabel(e.label), e.to)
		}
		g.out.WriteString("  end\n")
	}
}

func mermaidLabel(lines ...string) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteString("<br>")
		}
		for _, r := range prose.Printable(line) {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-/()!", r) {
				out.WriteRune(r)
			} else {
				fmt.Fprintf(&out, "#%d;", r)
			}
		}
	}
	return `"` + out.String() + `"`
}
