package archive

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/format/zipdir"
	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/model"
)

// Format is what an Archive turned out to be.
type Format int

// The formats.
const (
	Zip       Format = iota + 1
	Directory        // on disk, or a folder within a zip
	Dex              // a raw dex file, which has no entries
	Tar              // compressed or not; no class loader reads one
)

// Archive is an opened zip, tar, directory or dex file.
type Archive struct {
	*model.Artifact
	// File is the outermost file or directory on disk.
	File   string
	Format Format
	// IsJmod says that the entries are the classes of a JMOD file, which only jlink reads.
	IsJmod bool

	opener  *Opener
	outer   *Archive // nil on disk
	depth   int
	family  *family
	entries []zipdir.Entry
	root    string // the directory on disk that holds the entries, if one does
	data    io.ReaderAt
	size    int64
	file    *file
	zip     *zipdir.Directory
	// headless says that an entry's offset is that of its data, as in a tar.
	headless bool
	origins  map[string]origin // for a merged archive
	original *original
	// used says that its classes have been asked for.
	used atomic.Bool

	indexOnce sync.Once
	index     map[string]int32
	jarOnce   sync.Once
	dexOnce   sync.Once
	dex       []*model.Source
	tokens    memo[bool, []string] // of its Class-Path, or of its index
	nested    memo[string, opened]
	parts     memo[string, *Archive]
	sources   memo[view, *model.Source]
}

// Entry is a file or folder in an Archive.
type Entry struct {
	// Name has slashes on every system. A folder's ends in one.
	Name string
	Size int64
	// Stored says that it is not compressed.
	Stored bool
}

// Entries yields a zip's entries in central-directory order, repeats included,
// and a directory's files and folders, at any depth, sorted by name within each folder.
func (a *Archive) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range a.entries {
			if e := &a.entries[i]; !yield(Entry{e.Name, e.Size, e.Method == zipdir.Stored}) {
				return
			}
		}
	}
}

// find returns the last entry with the name, as the JVM does; nil if there is none.
func (a *Archive) find(name string) *zipdir.Entry {
	a.indexOnce.Do(func() {
		a.index = make(map[string]int32)
		for i := range a.entries {
			if name := a.entries[i].Name; !IsClass(name) {
				a.index[name] = int32(i)
			}
		}
	})
	if i, found := a.index[name]; found {
		return &a.entries[i]
	}
	// Class files are most of the entries and are rarely asked for by name, so they are not indexed.
	for i := len(a.entries) - 1; i >= 0 && IsClass(name); i-- {
		if a.entries[i].Name == name {
			return &a.entries[i]
		}
	}
	return nil
}

// Has reports whether there is an entry of exactly this name.
func (a *Archive) Has(name string) bool { return a.find(name) != nil }

// repeatedName returns a name that two entries have; empty if there is none. The
// JVM takes the last of them, and Android refuses the archive.
func (a *Archive) repeatedName() string {
	seen := make(map[string]bool, len(a.entries))
	for i := range a.entries {
		name := a.entries[i].Name
		if seen[name] {
			return name
		}
		seen[name] = true
	}
	return ""
}

// Read returns the contents of an entry. If there is none, the error is fs.ErrNotExist.
func (a *Archive) Read(name string) ([]byte, error) {
	e := a.find(name)
	if e == nil {
		return nil, named(a.NameOf(name), fs.ErrNotExist)
	}
	data, err := a.read(e)
	return data, a.failure(name, err)
}

// failure names the entry in an error. One that is too large to read is a problem of the scan,
// even where the caller would pass over a damaged one, as the runtime does read it.
func (a *Archive) failure(entry string, err error) error {
	if limit, past := errors.AsType[*LimitError](err); past && (limit.Limit == entrySizeLimit || limit.Limit == totalSizeLimit) {
		a.opener.problem(a.NameOf(entry), limit)
	}
	return named(a.NameOf(entry), err)
}

// contents returns the whole of a raw dex file.
func (a *Archive) contents() ([]byte, error) {
	if err := a.opener.options.Limits.checkEntrySize(filepath.Base(a.Name), a.size); err != nil {
		return nil, named(a.Name, err)
	}
	var data []byte
	if err := memory.Take(a.opener.ctx, a.size, func() string { return a.Name }, func() { data = make([]byte, a.size) }); err != nil {
		return nil, err
	}
	_, err := a.data.ReadAt(data, 0)
	return data, named(a.Name, err)
}

// NameOf returns how reports spell an entry.
func (a *Archive) NameOf(entry string) string {
	switch from := a.origins[entry]; {
	case from.Archive != nil:
		return from.NameOf(from.entry.Name)
	case a.root != "":
		return filepath.Join(a.Name, filepath.FromSlash(entry))
	case a.Format == Directory:
		return a.Name + "/" + entry
	}
	return a.Name + "!/" + entry
}

func (a *Archive) artifactOf(entry string) *model.Artifact {
	artifact := &model.Artifact{Name: a.NameOf(entry)}
	if a.Format != Directory {
		artifact.Parent, artifact.Entry = a.Artifact, entry
	} else if a.Parent != nil {
		artifact.Parent, artifact.Entry = a.Parent, a.Entry+"/"+entry
	}
	return artifact
}

// Sub returns a folder, such as BOOT-INF/classes/, as a Directory of its own.
// It is empty if there is no such folder.
func (a *Archive) Sub(folder string) *Archive {
	folder = strings.TrimSuffix(folder, "/")
	prefix := folder + "/"
	return a.parts.get(prefix, func() *Archive {
		if a.IsMerged() {
			return a.mergedSub(prefix)
		}
		sub := a.part(a.artifactOf(folder), Directory)
		if a.root != "" {
			sub.root = filepath.Join(a.root, filepath.FromSlash(folder))
		}
		for _, e := range a.entries {
			if name, inside := strings.CutPrefix(e.Name, prefix); inside && name != "" {
				e.Name = name
				sub.entries = append(sub.entries, e)
			}
		}
		return sub
	})
}

// Without returns the archive, under the same name, less the entries that have
// one of the prefixes: the root of a Spring Boot jar without BOOT-INF/.
func (a *Archive) Without(prefixes ...string) *Archive {
	return a.parts.get("\x00"+strings.Join(prefixes, "\x00"), func() *Archive {
		return a.Only(func(name string) bool {
			return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		})
	})
}

func (a *Archive) part(artifact *model.Artifact, format Format) *Archive {
	return &Archive{Artifact: artifact, File: a.File, Format: format, opener: a.opener, family: a.family, outer: a.outer, depth: a.depth, data: a.data, size: a.size, file: a.file, headless: a.headless, original: new(original)}
}

// TrailingJunk reports whether bytes follow the end of a zip. It loads from a
// class path, but java -jar calls it corrupt.
func (a *Archive) TrailingJunk() bool { return a.zip != nil && a.zip.TrailingJunk }
