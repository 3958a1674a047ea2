package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// The diagram stacks the loaders as a tree, each a box of its sources in search
// order. Delegation is drawn on the left, and conflicts on the right.
const (
	diagramWidth = 440
	boxRight     = 380
	indent       = 18
	deepest      = 5
	headHeight   = 44
	lineHeight   = 22
	boxGap       = 14
	// glyphWidth is that of the monospaced font, rounded up.
	glyphWidth = 7.3
	// A box lists every source of a short path, and of a long one the worst.
	shortPath, mostLines = 10, 24
)

type diagram struct {
	Name, Summary string
	Notes         []string
	Width, Height int
	Boxes         []box
	// Edges and Arcs hold SVG paths.
	Edges []string
	Arcs  []arc
}

type box struct {
	X, Y, Width, Height int
	Name, Detail, Title string
	Mark                mark
	Lines               []sourceLine
}

// A sourceLine without a Title stands for a run of sources that are left out.
type sourceLine struct {
	Y           int
	Name, Title string
	Mark        mark
}

// A mark counts the findings of a source, and has the worst of their severities.
type mark struct {
	SourceID, Count int
	Severity        model.Severity
}

type arc struct {
	Path string
	Card *card
}

// drawing is a diagram in the making.
type drawing struct {
	diagram
	*deck
	marks map[string]mark
	// heights has the middle of each source's line: by loader, and under "" in the first that has it.
	heights map[[2]string]int
}

func (d *deck) draw(info model.DeployableInfo) diagram {
	g := &drawing{deck: d, marks: map[string]mark{}, heights: map[[2]string]int{}}
	g.diagram = diagram{Name: info.Name, Summary: checkedText(info), Notes: info.Notes, Width: diagramWidth, Height: 1}
	var own []*card
	for i := range d.Findings {
		if c := &d.cards[i]; c.Deployable == info.Name {
			own = append(own, c)
			for _, source := range involved(c.Finding) {
				m := g.marks[source]
				// Cards come worst first.
				g.marks[source] = mark{d.sourceID(source), m.Count + 1, cmp.Or(m.Severity, c.Severity)}
			}
		}
	}
	g.heights[[2]string{"", model.PlatformSource}] = headHeight / 2
	g.addBox(box{Name: "platform", Detail: info.Platform, Mark: g.marks[model.PlatformSource]}, 0)
	isLoader := map[string]bool{}
	children := map[string][]model.LoaderInfo{}
	for _, l := range info.Loaders {
		// Parents come first, so this is a tree whatever a stored report says.
		if !isLoader[l.Parent] || l.Parent == l.Name {
			l.Parent = ""
		}
		if !isLoader[l.Name] && l.Name != "" {
			children[l.Parent], isLoader[l.Name] = append(children[l.Parent], l), true
		}
	}
	g.addChildren(children, "", g.Boxes[0], 1)
	for _, c := range slices.Backward(own) { // the worst end up on top
		g.addArcs(c)
	}
	return g.diagram
}

func (g *drawing) addBox(b box, depth int) box {
	b.X, b.Y = 1+indent*min(depth, deepest), g.Height
	b.Width, b.Height = boxRight-b.X, headHeight+lineHeight*len(b.Lines)
	if len(b.Lines) > 0 {
		b.Height += 4
	}
	b.Title = b.Name + ": " + b.Detail
	b.Name, b.Detail = fit(b.Name, b.Width-60), fit(b.Detail, b.Width)
	for i := range b.Lines {
		b.Lines[i].Name = fit(b.Lines[i].Name, b.Width-50)
	}
	g.Boxes, g.Height = append(g.Boxes, b), g.Height+b.Height+boxGap
	return b
}

func (g *drawing) addChildren(children map[string][]model.LoaderInfo, name string, parent box, depth int) {
	for _, l := range children[name] {
		b := g.addBox(box{Name: l.Name, Detail: loaderDetail(l), Lines: g.lines(l)}, depth)
		stem := min(parent.X, b.X-indent) + indent/2
		g.Edges = append(g.Edges, fmt.Sprintf("M%d %dH%dV%d", b.X, b.Y+headHeight/2, stem, parent.Y+parent.Height))
		g.addChildren(children, l.Name, b, depth+1)
	}
}

func loaderDetail(l model.LoaderInfo) string {
	steps := make([]string, len(l.Order))
	for i, step := range l.Order {
		steps[i] = string(step)
	}
	detail := l.Kind + ": " + strings.Join(steps, " → ")
	if libraries := slices.Concat(l.Libraries, l.AfterLibraries); len(libraries) > 0 {
		detail += "; uses " + strings.Join(libraries, ", ")
	}
	return joinFacts(detail, prose.Levels(l.APILevels))
}

// lines lays out the sources of the box that comes next.
func (g *drawing) lines(l model.LoaderInfo) []sourceLine {
	worst := slices.Clone(l.Path)
	slices.SortStableFunc(worst, func(a, b model.PathEntry) int {
		return g.marks[b.Source].Severity.Rank() - g.marks[a.Source].Severity.Rank()
	})
	listed := map[string]bool{}
	for _, entry := range worst[:min(len(worst), mostLines)] {
		listed[entry.Source] = len(worst) <= shortPath || g.marks[entry.Source].Count > 0
	}
	var lines []sourceLine
	for i, entry := range l.Path {
		if !listed[entry.Source] {
			continue
		}
		y := headHeight + lineHeight*len(lines)
		position := fmt.Sprintf("%d.", i+1)
		if entry.Group != 0 {
			position = "?"
		}
		lines = append(lines, sourceLine{y, position + " " + baseName(entry.Source), entry.Source, g.marks[entry.Source]})
		for _, loader := range []string{l.Name, ""} {
			key := [2]string{loader, entry.Source}
			g.heights[key] = cmp.Or(g.heights[key], g.Height+y+lineHeight/2)
		}
	}
	if left := len(l.Path) - len(lines); left > 0 {
		lines = append(lines, sourceLine{Y: headHeight + lineHeight*len(lines), Name: "and " + prose.Count(left, "other source")})
	}
	return lines
}

// addArcs joins the copies of a contest. The longer an arc, the further out it swings.
func (g *drawing) addArcs(c *card) {
	if c.Contest == nil {
		return
	}
	contenders := c.Hidden
	if c.Winner != nil {
		contenders = append([]string{*c.Winner}, contenders...)
	}
	var heights []int
	for _, source := range contenders {
		if y := cmp.Or(g.heights[[2]string{c.Loader, source}], g.heights[[2]string{"", source}]); y > 0 {
			heights = append(heights, y)
		}
	}
	var path string
	for _, y := range heights[min(1, len(heights)):] {
		const nearest, furthest = 14, (diagramWidth - boxRight - 4) * 4 / 3 // a curve goes 3/4 of the way to its control points
		span := max(y-heights[0], heights[0]-y)
		x := boxRight + nearest + (furthest-nearest)*span/(span+150)
		path += fmt.Sprintf("M%d %dC%d %[2]d %[3]d %d %[1]d %[4]d", boxRight, heights[0], x, y)
	}
	if path != "" {
		g.Arcs = append(g.Arcs, arc{path, c})
	}
}

// fit cuts the middle from a text that is wider than so many pixels: both ends of a jar's name matter.
func fit(text string, width int) string {
	glyphs, room := []rune(prose.Printable(text)), int(float64(width)/glyphWidth)
	if len(glyphs) <= room {
		return string(glyphs)
	}
	tail := room / 3
	return string(glyphs[:room-tail-1]) + "…" + string(glyphs[len(glyphs)-tail:])
}
