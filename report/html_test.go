package report

import (
	"reflect"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/model"
)

func TestMembersOfOneNameShareARow(t *testing.T) {
	got := pairMembers(model.ClassDiff{
		OnlyLoaded: []string{"public m(J)V", "public gone:I", "extends p.Old"},
		OnlyHidden: []string{"public m(I)V", "public z()Z", "extends p.New"},
	}, func(member string) bool { return member == "z()Z" })
	want := []memberPair{
		{{}, {"public boolean z()", true}},
		{{"extends p.Old", false}, {"extends p.New", false}},
		{{"public int gone", false}, {}},
		{{"public void m(long)", false}, {"public void m(int)", false}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestDiagramMarksAndJoinsTheCopies(t *testing.T) {
	r := sampleReport()
	d := newDeck(r, false).draw(r.Deployables[0])
	app := d.Boxes[1]
	for i, want := range []mark{{3, 2, model.Warning}, {1, 2, model.Error}, {2, 1, model.Error}} {
		if got := app.Lines[i].Mark; got != want {
			t.Errorf("%s: got %+v", app.Lines[i].Title, got)
		}
	}
	if len(d.Edges) != 1 || len(d.Arcs) != 2 || d.Arcs[1].Card.Severity != model.Error {
		t.Errorf("got %+v and %+v", d.Edges, d.Arcs)
	}
}

func TestDiagramOfAStoredReportWithACycle(t *testing.T) {
	r := sampleReport()
	r.Deployables[0].Loaders = []model.LoaderInfo{{Name: "a", Parent: "b"}, {Name: "b", Parent: "a"}, {Name: "a", Parent: "b"}, {}}
	if d := newDeck(r, false).draw(r.Deployables[0]); len(d.Boxes) != 3 {
		t.Errorf("got %+v", d.Boxes)
	}
}

func TestHTMLCapsFailuresUnlessAllAreAskedFor(t *testing.T) {
	r := sampleReport()
	for range cardFailures {
		r.Findings[0].Failures = append(r.Findings[0].Failures, r.Findings[0].Failures[0])
	}
	const cut = "Not shown: 2 more failures"
	if !strings.Contains(render(t, "html", r, Options{}), cut) || strings.Contains(render(t, "html", r, Options{All: true}), cut) {
		t.Error("the cap is not applied, or not lifted")
	}
}
