package jvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// The namespaces of the servlet API.
const (
	javax   = "javax"
	jakarta = "jakarta"
)

// tally counts signs of each namespace.
type tally struct{ javax, jakarta int }

func (t *tally) count(text string) {
	if strings.Contains(text, javax+"/servlet/") {
		t.javax++
	}
	if strings.Contains(text, jakarta+"/servlet/") {
		t.jakarta++
	}
}

func (t *tally) countClass(c *model.Class) {
	for _, name := range slices.Concat([]model.Name{c.Super}, c.Interfaces, c.Annotations) {
		t.count(name.String())
	}
	for _, member := range slices.Concat(c.Fields, c.Methods) {
		t.count(member.Desc.String())
	}
}

// countSource looks at a library once, however many wars carry it: its copies share their list of classes.
func (b *Planner) countSource(t *tally, source *model.Source) {
	if len(source.Classes) == 0 {
		return
	}
	own, known := b.tallies[&source.Classes[0]]
	for i := 0; !known && i < len(source.Classes); i++ {
		if class, err := source.Content.Class(i); err == nil {
			own.countClass(class)
		}
	}
	b.tallies[&source.Classes[0]], t.javax, t.jakarta = own, t.javax+own.javax, t.jakarta+own.jakarta
}

// winner is empty for a tie.
func (t *tally) winner() string {
	return [...]string{jakarta, "", javax}[1+cmp.Compare(t.javax, t.jakarta)]
}

// namespaceFor returns that of the servlet API above a loader, if there is just one, and else the one that its code uses.
func (b *Planner) namespaceFor(p *part, l *loader) string {
	var t tally
	for _, namespace := range []string{javax, jakarta} {
		servlet := model.ClassName(namespace + ".servlet.Servlet")
		if slices.ContainsFunc(p.loaders[:slices.Index(p.loaders, l)], func(above *loader) bool { return findClass(above.Path, servlet) != nil }) {
			t.count(servlet.String())
		}
	}
	var path []model.Element
	for _, e := range b.listedPath(l, p.graph.Platform.Level()) {
		path = append(path, e.ElementAt(p.graph.Platform.Level()))
	}
	return cmp.Or(t.winner(), b.usedNamespace(path, cmp.Or(l.descriptor, &webDescriptor{})))
}

// usedNamespace returns the namespace that an application is written for, or
// nothing. Libraries often support both and old descriptors outlive a migration,
// so the application's own classes are asked first.
func (b *Planner) usedNamespace(path []model.Element, d *webDescriptor) string {
	var t tally
	var libraries []*model.Source
	for _, e := range path {
		if e.Own {
			b.countSource(&t, e.Source)
		} else {
			libraries = append(libraries, e.Source)
		}
	}
	for _, name := range slices.Concat(d.Servlets, d.Filters, d.Listeners) {
		// The bound ends a circular hierarchy.
		for class, depth := findClass(path, model.ClassName(strings.TrimSpace(name))), 0; class != nil && depth < 20; depth++ {
			t.countClass(class)
			class = findClass(path, class.Super)
		}
	}
	if t.winner() != "" {
		return t.winner()
	}
	if strings.Contains(d.XMLName.Space, jakarta) {
		return jakarta
	}
	if b.Opener.Parse(libraries) == nil {
		for _, source := range libraries {
			b.countSource(&t, source)
		}
	}
	if t.winner() == "" && d.XMLName.Space != "" {
		return javax
	}
	return t.winner()
}

// findClass returns the first readable copy on a path. Unlike a
// lookup it leaves the paths open to change.
func findClass(path []model.Element, name model.Name) *model.Class {
	for _, e := range path {
		if found, has := e.Source.Find(name); has {
			if class, err := e.Source.Content.Class(found.Index); err == nil {
				return class
			}
		}
	}
	return nil
}
