// Package archive reads a jar, a class directory, an APK or a dex file as its
// runtime does. Input is untrusted: it is held to [Limits], and nothing is
// extracted to disk.
package archive

import (
	"context"
	"errors"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/model"
)

// Limits bound what an input may make a scan do: EntrySize and TotalSize in inflated
// bytes, the Depth of nesting, Entries and PathLength. A zero field takes its default.
type Limits = archive.Limits

// DefaultLimits returns limits that are well above real use.
func DefaultLimits() Limits { return Limits{}.WithDefaults() }

// File is an opened input. It is safe for concurrent use.
type File struct {
	opener  *archive.Opener
	archive *archive.Archive
}

// Open reads an input's table of contents. Classes are read on demand, until ctx is done.
func Open(ctx context.Context, path string, limits Limits) (*File, error) {
	opener := archive.NewOpener(ctx, archive.Options{Limits: limits})
	a, err := opener.Open(path)
	if err != nil {
		return nil, errors.Join(err, opener.Close())
	}
	return &File{opener, a}, nil
}

// Classes returns what a JVM of the given release finds in it.
func (f *File) Classes(release int) *model.Source { return f.archive.Source(release) }

// Dex returns what Android finds in it: a Source for each dex file, in search order.
func (f *File) Dex() []*model.Source { return f.archive.Dex() }

// Close releases the file, and returns what could not be read while it was open.
func (f *File) Close() error {
	err := f.opener.Close()
	for _, problem := range f.opener.Problems() {
		err = errors.Join(err, errors.New(problem.String()))
	}
	return err
}
