package plan

import (
	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/model"
)

// Entry is an archive's place on a loader's path.
type Entry struct {
	*archive.Archive
	// Group, if not zero, is shared by neighbours whose order is undefined.
	Group         int
	Own, Provided bool
	// Brings, Brought and Unlisted are those of model.Element.
	Brings            []Entry
	Brought, Unlisted bool
	// Lenient says that a reader other than the JDK's opens it.
	Lenient bool
	// Outer holds a nested archive, under the name Inner.
	Outer *archive.Archive
	Inner string
	// Given is the user's path, if that stands for this entry and its neighbours and nothing else.
	Given string
	// IsDistribution says that it stands for the programs in it.
	IsDistribution bool
}

// SourceAt returns what a JVM of the release finds in it.
func (e Entry) SourceAt(release int) *model.Source {
	if e.Lenient {
		return e.LenientSource(release)
	}
	return e.Source(release)
}

// ElementAt returns its place on a path of such a JVM.
func (e Entry) ElementAt(release int) model.Element {
	isOwn := e.Own || e.Format == archive.Directory
	element := model.Element{Source: e.SourceAt(release), Group: e.Group, Brought: e.Brought, Unlisted: e.Unlisted, Provided: e.Provided, Own: isOwn && !e.Provided}
	for _, next := range e.Brings {
		element.Brings = append(element.Brings, next.SourceAt(release))
	}
	return element
}

// Provided marks the entries as not the user's to change.
func Provided(entries []Entry) []Entry {
	for i := range entries {
		entries[i].Provided = true
	}
	return entries
}

// Unordered puts the entries in a group of their own.
func (b *Builder) Unordered(entries []Entry) []Entry {
	if len(entries) > 1 {
		b.groups++
		for i := range entries {
			entries[i].Group = b.groups
		}
	}
	return entries
}

// GivenAs notes the user's path for the entries.
func GivenAs(path string, entries []Entry) []Entry {
	for i := range entries {
		entries[i].Given = path
	}
	return entries
}
