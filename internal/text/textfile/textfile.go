// Package textfile turns the bytes of a file that a person saved into text.
package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8, or the encoding that a byte order mark names.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// longestStream bounds what is taken from a pipe or a device, which may never end.
const longestStream = 64 << 20

// Read returns the decoded content of a file. It does not wait for a pipe that nobody writes to.
func Read(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	limit := max(info.Size(), longestStream)
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	switch {
	case err != nil:
		return "", err
	case int64(len(data)) > limit:
		return "", &fs.PathError{Op: "read", Path: path, Err: errors.New("it does not end")}
	case len(data) == 0 && info.Mode().Type() == fs.ModeNamedPipe:
		return "", &fs.PathError{Op: "read", Path: path, Err: errors.New("a pipe that nothing was written to")}
	}
	return Decode(data)
}
