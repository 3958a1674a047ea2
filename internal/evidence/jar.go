package evidence

import (
	"sync"

	"github.com/cldoctor/cldoctor/model"
)

// jar is a source in its place in a graph: a jar, a class directory or a dex file.
type jar struct {
	*contents
	element *model.Element
	loader  *model.Loader

	// whole is the jar as one library, and parts are those that were merged into it.
	whole func() *library
	parts func() *parts
	// homes are the packages of the classes in it where execution starts.
	homes     func() []string
	pervasive func() map[string]bool
}

func (e *Evidence) newJar(l *model.Loader, element *model.Element) *jar {
	j := &jar{element: element, loader: l}
	j.contents = e.contents.get(element.Source, func() *contents { return e.newContents(element.Source) })
	j.pervasive = sync.OnceValue(func() map[string]bool { return e.listPervasive(j) })
	j.whole = sync.OnceValue(func() *library { return e.wholeOf(j) })
	j.parts = sync.OnceValue(func() *parts { return e.partsOf(j) })
	j.homes = sync.OnceValue(func() []string { return e.homesOf(j) })
	return j
}

// libraryOf returns the library that one of the jar's classes came from.
func (j *jar) libraryOf(class model.Name) *library {
	if part := j.parts().of(class); part != nil {
		return part
	}
	return j.whole()
}
