// Package textfile turns the bytes of a file that a person saved into text.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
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

var declaredEncoding = regexp.MustCompile(`^<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)`)

// DecodeXML is Decode for a document, which may declare its encoding.
func DecodeXML(data []byte) (string, error) {
	declared := declaredEncoding.FindSubmatch(data)
	// A declaration that reads as ASCII is not in UTF-16, whatever it says.
	if declared == nil || bytes.HasPrefix(bytes.ToUpper(declared[1]), []byte("UTF-16")) || !bytes.ContainsFunc(data, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return Decode(data)
	}
	encoding, err := htmlindex.Get(string(declared[1]))
	if err != nil {
		return "", fmt.Errorf("it declares the unknown encoding %q; save it as UTF-8", declared[1])
	}
	text, err := encoding.NewDecoder().Bytes(data)
	return string(text), err
}
