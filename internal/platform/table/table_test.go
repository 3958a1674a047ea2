package table_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/platform/table"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const classCount = 600

func className(i int) model.Name { return symbol.Of(fmt.Sprintf("p%d/C%d$%d", i%7, i/3, i%3)) }

// randomClass draws from few choices, so that layers share some of a class and differ in the rest.
func randomClass(r *rand.Rand, i int) *model.Class {
	c := &model.Class{Name: className(i), Access: model.Public | model.Access(r.IntN(2))*model.Final, Opaque: r.IntN(9) == 0}
	if i > 0 {
		c.Super = className(r.IntN(min(i, 2)))
	}
	if r.IntN(3) == 0 {
		c.Interfaces, c.Permitted = []model.Name{className(i / 2), symbol.Of("absent/I")}, []model.Name{className(i + 1)}
	}
	for m := range 8 {
		member := model.Member{Name: symbol.Of(fmt.Sprint("größe", m+i)), Access: model.Public | model.Access(r.IntN(2))*model.Static}
		switch r.IntN(3) {
		case 0:
			member.Desc = symbol.Of(fmt.Sprintf("(J[L%s;)Lother/T;", className(m)))
			c.Methods = append(c.Methods, member)
		case 1:
			member.Desc = symbol.Of("[[I")
			c.Fields = append(c.Fields, member)
		}
	}
	return c
}

func spell(c *model.Class) string {
	sorted := func(members []model.Member) (all []string) {
		for _, m := range members {
			all = append(all, fmt.Sprint(m, m.Access))
		}
		slices.Sort(all)
		return all
	}
	return fmt.Sprint(c.Name, c.Access, c.Opaque, c.Super, c.Interfaces, c.Permitted, sorted(c.Fields), sorted(c.Methods))
}

func TestEachLayerComesBackAsItWasAdded(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var builder table.Builder
	layers := make([][]*model.Class, 4)
	facts := func(layer int, pkg model.Name) table.Package {
		return table.Package{Module: "m." + pkg.String(), Exported: layer%2 == 0}
	}
	for layer := range layers {
		packages := map[model.Name]table.Package{}
		for i := range classCount {
			if r.IntN(4) > 0 {
				layers[layer] = append(layers[layer], randomClass(r, i))
				packages[className(i).Package()] = facts(layer, className(i).Package())
			}
		}
		builder.Add(fmt.Sprint(layer), layers[layer], packages)
	}
	data, err := builder.Encode()
	if err != nil {
		t.Fatal(err)
	}
	stored := table.Open(string(data))
	for layer, classes := range layers {
		set := stored.Layer(fmt.Sprint(layer))
		var names []model.Name
		for _, want := range classes {
			names = append(names, want.Name)
			if got := stored.Class(want.Name, set); got == nil || spell(got) != spell(want) {
				t.Fatalf("layer %d: got %+v, want %s", layer, got, spell(want))
			}
			if got := stored.Package(want.Name.Package(), set); got != facts(layer, want.Name.Package()) {
				t.Fatalf("layer %d: the package of %s is %+v", layer, want.Name, got)
			}
		}
		if slices.SortFunc(names, symbol.Compare); !slices.Equal(stored.Classes(set), names) {
			t.Errorf("layer %d lists %d classes, not its %d", layer, len(stored.Classes(set)), len(names))
		}
	}
	if stored.Layer("other") != 0 || stored.ClassLayers(symbol.Of("absent/I")) != 0 || stored.ClassLayers(symbol.Of("p1/Never")) != 0 {
		t.Error("the table has what was never added")
	}
}
