package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
)

// idleFiles is how many files stay open between reads. With one more for each
// job that is below the usual limits of 256 and 1,024 descriptors.
const idleFiles, mostJobs = 64, 128

var errChanged = errors.New("the file changed while it was being scanned")

// filePool keeps the most recently used files open.
type filePool struct {
	mu   sync.Mutex
	idle []*file // least recently used first
}

// file reads a regular file through a descriptor that comes and goes. It is
// read and not mapped, so truncating it causes an error and not a signal.
type file struct {
	pool *filePool
	path string
	info fs.FileInfo

	// These are guarded by the pool's mutex.
	handle  *os.File
	readers int
}

// openRegular opens a file without waiting, as it may have become a FIFO since it was listed.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	handle, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := handle.Stat()
	if err == nil {
		err = checkRegular(info)
	}
	if err != nil {
		_ = handle.Close()
		return nil, nil, err
	}
	return handle, info, nil
}

func checkRegular(info fs.FileInfo) error {
	kind := "a device"
	switch info.Mode().Type() {
	case 0, fs.ModeIrregular: // Windows calls cloud and deduplicated files irregular
		return nil
	case fs.ModeDir:
		kind = "a directory"
	case fs.ModeNamedPipe:
		kind = "a pipe"
	case fs.ModeSocket:
		kind = "a socket"
	}
	return fmt.Errorf("%s, not a regular file", kind)
}

func (f *file) same(info fs.FileInfo) bool {
	return os.SameFile(f.info, info) && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime())
}

// checkUnchanged tells whether what was read so far belongs to one version of the file.
func (f *file) checkUnchanged() error {
	if info, err := os.Stat(f.path); err != nil || !f.same(info) {
		return errChanged
	}
	return nil
}

// ReadAt implements io.ReaderAt.
func (f *file) ReadAt(into []byte, offset int64) (int, error) {
	handle, err := f.acquire()
	if err != nil {
		return 0, err
	}
	defer f.release()
	n, err := handle.ReadAt(into, offset)
	if errors.Is(err, io.EOF) && offset+int64(n) < f.info.Size() {
		err = errChanged
	}
	return n, err
}

func (f *file) acquire() (*os.File, error) {
	p := f.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if f.handle == nil {
		handle, info, err := openRegular(f.path)
		if err != nil {
			return nil, err
		}
		if !f.same(info) {
			_ = handle.Close()
			return nil, errChanged
		}
		f.handle = handle
	} else if i := slices.Index(p.idle, f); i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	f.readers++
	return f.handle, nil
}

func (f *file) release() {
	p := f.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if f.readers--; f.readers > 0 {
		return
	}
	if p.idle = append(p.idle, f); len(p.idle) > idleFiles {
		_ = p.closeOldest() // nothing was written, so nothing can be lost
	}
}

func (p *filePool) closeOldest() error {
	f := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	err := f.handle.Close()
	f.handle = nil
	return err
}

func (p *filePool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	for len(p.idle) > 0 {
		err = errors.Join(err, p.closeOldest())
	}
	return err
}
