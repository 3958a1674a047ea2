// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// writing is held for as long as a temporary file exists.
var writing sync.Mutex

// Halt waits for a write that is under way and blocks every later one, so that
// the process can exit without leaving a temporary file.
func Halt() { writing.Lock() }

// Write replaces the file with data. A symbolic link is followed, a file keeps
// its permissions, and a stream is added to. Call Check first.
func Write(path string, data []byte) error {
	err := write(path, data)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // it names the temporary file
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	if stream := standardStream(path); stream != nil {
		_, err := stream.Write(data)
		return err
	}
	if IsStream(path) {
		stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = stream.Write(data)
		return errors.Join(err, stream.Close())
	}
	old, err := os.Stat(path)
	switch {
	case err == nil && !old.Mode().IsRegular():
		return errors.New("it is a directory or a disk")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	path, _ = follow(path)
	return replace(path, data, old)
}

func replace(path string, data []byte, old fs.FileInfo) error {
	writing.Lock()
	defer writing.Unlock()
	temporary := filepath.Join(filepath.Dir(path), ".cldoctor-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}
