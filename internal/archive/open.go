package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/zipdir"
	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/model"
)

func (o *Opener) openPath(path string) (*Archive, error) {
	if err := o.ctx.Err(); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	a := &Archive{Artifact: &model.Artifact{Name: path}, File: path, opener: o, family: new(family), original: new(original)}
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
	head := make([]byte, min(a.size, tarBlock))
	if _, err := a.data.ReadAt(head, 0); err != nil {
		return nil, err
	}
	if len(head) >= 8 && string(head[:4]) == "dex\n" && head[7] == 0 {
		a.Format = Dex
		return a, nil
	}
	var err error
	switch {
	case isTar(head):
		err = a.readTar(&meter{Reader: bufio.NewReaderSize(io.NewSectionReader(a.data, 0, a.size), bulkReadAhead), archive: a})
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		err = a.readGzip()
	case isForeign(head):
		err = errors.New(notArchive + "it is an archive of another format; unpack it and pass its directory")
	default:
		err = a.copyOf(a.opener.originals.get(a, 0, a.size, a.original), head)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// copyOf gives a zip the table of contents of its original, which the first copy reads.
func (a *Archive) copyOf(o *original, head []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	a.Format, a.original = Zip, o
	if o.zip == nil {
		if err := a.readZip(head); err != nil {
			return err
		}
		o.zip, o.entries, o.isJmod = a.zip, a.entries, a.IsJmod
	} else if err := a.countEntries(o.count); err != nil {
		return err
	}
	a.zip, a.entries, a.IsJmod = o.zip, o.entries, o.isJmod
	o.copies.Add(1)
	o.waiting.Add(1)
	return a.countSize(o.total)
}

func (a *Archive) readZip(head []byte) (err error) {
	if a.zip, err = zipdir.Locate(a.data, a.size); errors.Is(err, zipdir.ErrNoEnd) {
		return errors.New(describe(head))
	} else if err != nil {
		return err
	}
	if a.zip.TrailingJunk && !bytes.HasPrefix(head, []byte("PK")) && (!bytes.HasPrefix(head, []byte("#!")) || a.endsAsTar()) {
		return errors.New(notArchive + "it has a zip inside, but neither starts nor ends as one; unpack it and pass the jars")
	}
	a.IsJmod = bytes.HasPrefix(head, []byte("JM\x01\x00"))
	if err := a.readDirectory(); err != nil || !a.IsJmod {
		return err
	}
	const classes = "classes/"
	a.entries = slices.DeleteFunc(a.entries, func(e zipdir.Entry) bool { return !strings.HasPrefix(e.Name, classes) || e.Name == classes })
	for i := range a.entries {
		a.entries[i].Name = a.entries[i].Name[len(classes):]
	}
	return nil
}

const notArchive = "not a zip or dex file: "

// isForeign tells the formats that may hold a zip near their end, and are
// none. Any other start may be a launcher, which the JVM skips.
func isForeign(head []byte) bool {
	magics := []string{"BZh", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf", "Rar!", "!<arch>\n", "\xed\xab\xee\xdb", "07070"}
	return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}

// endsAsTar recognises an installer script with a tar archive behind it.
func (a *Archive) endsAsTar() bool {
	tail := make([]byte, min(a.size, 2*tarBlock))
	_, err := a.data.ReadAt(tail, a.size-int64(len(tail)))
	return err == nil && len(bytes.Trim(tail, "\x00")) == 0
}

// describe says what a file that is no archive seems to be.
func describe(head []byte) string {
	text := bytes.TrimLeft(head, "\xef\xbb\xbf \t\r\n")
	switch {
	case bytes.HasPrefix(head, []byte("PK")):
		return "truncated zip file: it has no central directory; download or build it again"
	case bytes.HasPrefix(text, []byte("<")):
		return notArchive + "it holds HTML or XML, perhaps the error page of a failed download"
	case bytes.HasPrefix(text, []byte("version https://git-lfs")):
		return notArchive + "it is a Git LFS pointer; run git lfs pull"
	case bytes.HasPrefix(head, []byte("\xca\xfe\xba\xbe")):
		return notArchive + "it is a single class file; give the directory at the root of its package"
	case bytes.HasPrefix(head, []byte("#!")):
		return notArchive + "it is a script with no complete jar behind it"
	}
	return notArchive + fmt.Sprintf("it starts with %q", head[:min(len(head), 8)])
}

func (a *Archive) readDirectory() (err error) {
	limits := a.opener.options.Limits
	if err := limits.checkEntrySize("the central directory", a.zip.Size()); err != nil {
		return err
	}
	name := func() string { return a.Name }
	accept := func(count int) error {
		a.original.count = int64(count)
		return a.countEntries(int64(count))
	}
	// The entries take up to twice the room of their records, which are held meanwhile.
	if refusal := memory.Take(a.opener.ctx, 3*a.zip.Size(), name, func() {}); refusal != nil {
		return refusal
	}
	if a.entries, err = a.zip.Entries(a.data, accept); err != nil {
		return err
	}
	var total int64
	for i := range a.entries {
		e := &a.entries[i]
		if err := limits.checkPath(e.Name); err != nil {
			return err
		}
		if isCountedWhenRead(e) {
			continue
		}
		if err := limits.checkEntrySize(e.Name, e.Size); err != nil && IsClass(e.Name) && e.Method != zipdir.Stored {
			return err
		}
		total = min(total+max(e.Size, e.Packed), math.MaxInt64/4)
	}
	a.original.total = total
	return limits.checkTotalSize(total)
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
