// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bytes"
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
// its permissions, and a device or a pipe is written in place.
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
	old, err := os.Stat(path)
	if err != nil {
		return replace(path, data, nil)
	}
	if !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if holdsCode(path) {
		return errors.New("it is an archive or a dex file; was it meant as an input?")
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return replace(path, data, old)
}

// holdsCode guards against a forgotten flag value, which turns an input into an output.
func holdsCode(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := make([]byte, 4)
	_, err = file.Read(magic)
	return err == nil && (bytes.Equal(magic, []byte("PK\x03\x04")) || bytes.Equal(magic, []byte("dex\n")))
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
