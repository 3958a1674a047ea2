package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/cldoctor/cldoctor/internal/format/zipdir"
)

const tarBlock = 512

func isTar(head []byte) bool {
	return len(head) == tarBlock && string(head[257:262]) == "ustar" && !bytes.HasPrefix(head, []byte("PK\x03\x04"))
}

// readGzip lists a compressed tar without keeping it, so that one past the limits costs no
// memory. It is inflated again when an entry is first read.
func (a *Archive) readGzip() error {
	packed, packedSize := a.data, a.size
	inflate := func() (*gzip.Reader, error) { return gzip.NewReader(io.NewSectionReader(packed, 0, packedSize)) }
	stream, err := inflate()
	if err != nil {
		return fmt.Errorf("damaged gzip file: %w", err)
	}
	buffered := bufio.NewReader(stream)
	if head, _ := buffered.Peek(tarBlock); !isTar(head) {
		return errors.New(notArchive + "it is compressed with gzip, and holds no tar archive; unpack it and pass the jars")
	}
	in := &meter{Reader: buffered, archive: a}
	if err := a.readTar(in); err != nil {
		return err
	}
	a.size = in.count
	if _, err := io.Copy(io.Discard, in); err != nil { // the checksum is at the end
		return fmt.Errorf("damaged gzip file: %w", err)
	}
	a.data = &inflated{opener: a.opener, inflate: func() (io.ReaderAt, int64, error) {
		stream, err := inflate()
		if err != nil {
			return nil, 0, err
		}
		return a.readPages(stream, a.size, a.Name)
	}}
	return nil
}

// meter counts what is read of a tar, and holds that to the limit.
type meter struct {
	io.Reader
	archive *Archive
	count   int64
}

func (m *meter) Read(into []byte) (int, error) {
	n, err := m.Reader.Read(into)
	m.count += int64(n)
	if stop := errors.Join(m.archive.opener.ctx.Err(), m.archive.countSize(int64(n))); stop != nil {
		return 0, stop
	}
	return n, err
}

// readTar lists the files of a tar, and the links to them, as stored entries.
func (a *Archive) readTar(in *meter) error {
	a.Format, a.headless = Tar, true
	limits, files := a.opener.options.Limits, tar.NewReader(in)
	var links [][2]string
	for {
		h, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if _, past := errors.AsType[*LimitError](err); past {
			return err
		} else if err != nil {
			return fmt.Errorf("damaged tar archive: %w", err)
		}
		name := path.Clean("/" + h.Name)[1:]
		if err := errors.Join(limits.checkPath(name), a.countEntries(1)); err != nil {
			return err
		}
		switch {
		case h.Typeflag == tar.TypeGNUSparse, h.PAXRecords["GNU.sparse.major"]+h.PAXRecords["GNU.sparse.size"] != "":
			return fmt.Errorf("%s is a sparse file; unpack the archive and pass its directory", name)
		case strings.HasPrefix(path.Base(name), "._"): // macOS keeps a file's attributes so
		case h.Typeflag == tar.TypeReg:
			a.entries = append(a.entries, zipdir.Entry{Name: name, Offset: in.count, Packed: h.Size, Size: h.Size})
		case h.Typeflag == tar.TypeLink:
			links = append(links, [2]string{name, path.Clean("/" + h.Linkname)[1:]})
		case h.Typeflag == tar.TypeSymlink && !path.IsAbs(h.Linkname):
			links = append(links, [2]string{name, path.Join(path.Dir(name), h.Linkname)})
		}
	}
	a.addLinks(links)
	return nil
}

// addLinks takes each link's name and target. Like a directory's walk it leaves out those that dangle.
func (a *Archive) addLinks(links [][2]string) {
	const longestChain = 8
	files := make(map[string]zipdir.Entry, len(a.entries))
	for _, e := range a.entries {
		files[e.Name] = e
	}
	for range longestChain {
		for _, link := range links {
			if e, found := files[link[1]]; found && files[link[0]].Name == "" {
				e.Name = link[0]
				files[e.Name], a.entries = e, append(a.entries, e)
			}
		}
	}
}
