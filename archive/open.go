package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/cldoctor/cldoctor/internal/format/zipdir"
)

func (o *Opener) openPath(path string) (*Archive, error) {
	if err := o.ctx.Err(); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	a := &Archive{Name: path, File: path, opener: o, family: new(family)}
	if info.IsDir() {
		a.Format, a.root = Directory, path
		if err := a.walk("", []fs.FileInfo{info}); err != nil {
			return nil, err
		}
		return a, nil
	}
	if err := checkRegular(info); err != nil {
		return nil, err
	}
	a.file = &file{pool: &o.files, path: path, info: info}
	a.data, a.size = a.file, info.Size()
	return a.recognise()
}

// recognise reads the table of contents of what a.data holds.
func (a *Archive) recognise() (*Archive, error) {
	if a.size == 0 {
		return nil, errors.New("the file is empty")
	}
	head := make([]byte, min(a.size, 64))
	if _, err := a.data.ReadAt(head, 0); err != nil {
		return nil, err
	}
	if len(head) >= 8 && string(head[:4]) == "dex\n" && head[7] == 0 {
		a.Format = Dex
		return a, nil
	}
	var err error
	if a.zip, err = zipdir.Locate(a.data, a.size); errors.Is(err, zipdir.ErrNoEnd) {
		return nil, errors.New(describe(head))
	} else if err != nil {
		return nil, err
	}
	a.Format = Zip
	if err := a.readDirectory(); err != nil {
		return nil, err
	}
	return a, nil
}

// describe says what a file that is no archive seems to be.
func describe(head []byte) string {
	const not = "not a zip or dex file: "
	text := bytes.TrimLeft(head, "\xef\xbb\xbf \t\r\n")
	switch {
	case bytes.HasPrefix(head, []byte("PK")):
		return "truncated zip file: it has no central directory; download or build it again"
	case bytes.HasPrefix(text, []byte("<")):
		return not + "it holds HTML or XML, perhaps the error page of a failed download"
	case bytes.HasPrefix(text, []byte("version https://git-lfs")):
		return not + "it is a Git LFS pointer; run git lfs pull"
	case bytes.HasPrefix(head, []byte("\xca\xfe\xba\xbe")):
		return not + "it is a single class file; give the directory at the root of its package"
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return not + "it is compressed with gzip; unpack it first"
	case bytes.HasPrefix(head, []byte("#!")):
		return not + "it is a script with no complete jar behind it"
	}
	return not + fmt.Sprintf("it starts with %q", head[:min(len(head), 8)])
}

func (a *Archive) readDirectory() (err error) {
	limits := a.opener.options.Limits
	if err := limits.checkEntrySize("the central directory", a.zip.Size()); err != nil {
		return err
	}
	accept := func(count int) error { return limits.checkEntries(a.family.entries.Add(int64(count))) }
	if a.entries, err = a.zip.Entries(a.data, accept); err != nil {
		return err
	}
	var total int64
	for i := range a.entries {
		e := &a.entries[i]
		if err := limits.checkPath(e.Name); err != nil {
			return err
		}
		// A stored entry costs nothing until it is read, and is checked then.
		if err := limits.checkEntrySize(e.Name, e.Size); err != nil && e.Method != zipdir.Stored {
			return err
		}
		total = min(total+max(e.Size, e.Packed), math.MaxInt64/4)
	}
	if err := limits.checkTotalSize(total); err != nil {
		return err
	}
	return limits.checkTotalSize(a.family.inflatedSize.Add(total))
}

// walk lists a folder. Like the JVM it follows symbolic links, but not back
// into one of the ancestors. It leaves out pipes, devices and dangling links.
func (a *Archive) walk(folder string, ancestors []fs.FileInfo) error {
	if err := a.opener.ctx.Err(); err != nil {
		return err
	}
	path := filepath.Join(a.root, filepath.FromSlash(folder))
	children, err := os.ReadDir(path)
	if err != nil && folder != "" {
		a.opener.problem(path, errors.Unwrap(named(path, err)))
	} else if err != nil {
		return err
	}
	limits := a.opener.options.Limits
	for _, child := range children {
		name := folder + child.Name()
		if err := errors.Join(limits.checkPath(name), limits.checkEntries(int64(len(a.entries)+1))); err != nil {
			return err
		}
		info, err := os.Stat(filepath.Join(path, child.Name()))
		switch {
		case errors.Is(err, fs.ErrPermission):
			a.opener.problem(path, fs.ErrPermission)
		case err != nil:
		case checkRegular(info) == nil:
			a.entries = append(a.entries, zipdir.Entry{Name: name, Size: info.Size()})
		case info.IsDir() && !slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }):
			a.entries = append(a.entries, zipdir.Entry{Name: name + "/"})
			if err := a.walk(name+"/", append(ancestors, info)); err != nil {
				return err
			}
		}
	}
	return nil
}
