package outline

import (
	"iter"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// Links yields, with repeats, the classes that a class extends or that its instructions resolve.
func Links(c *model.Class) iter.Seq[model.Name] {
	return func(yield func(model.Name) bool) {
		if c.Super != 0 && !yield(c.Super) || slices.ContainsFunc(c.Interfaces, func(name model.Name) bool { return !yield(name) }) || c.Code == nil {
			return
		}
		for _, use := range c.Code.Uses {
			if use.Op != code.Name && !yield(c.Code.Pool.Refs[use.Ref].Class) {
				return
			}
		}
	}
}

// LinksIn is Links for the classes of a source that count, by their positions. It reads none that has an outline.
func LinksIn(source *model.Source, counts func(class int) bool) iter.Seq[model.Name] {
	return func(yield func(model.Name) bool) {
		for i, b := range Of(source) {
			index, links := b.Index(), func(u User) bool { return u.Links() && counts(i*BatchSize+u.Position()) }
			for at, name := range index.Names {
				if slices.ContainsFunc(index.Users.At(at), links) && !yield(name) {
					return
				}
			}
		}
	}
}

// UsersIn returns, in order, the positions of a source's classes that name a wanted one.
func UsersIn(source *model.Source, wanted func(model.Name) bool) (classes []int) {
	for i, b := range Of(source) {
		for at, name := range b.Index().Names {
			if wanted(name) {
				for _, user := range b.Index().Users.At(at) {
					classes = append(classes, i*BatchSize+user.Position())
				}
			}
		}
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}

// Versions returns the major version of each class of a source; zero for one that cannot be read.
func Versions(source *model.Source) (majors []uint16) {
	for _, b := range Of(source) {
		majors = append(majors, b.Index().Versions...)
	}
	return majors
}
