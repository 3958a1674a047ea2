package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

// Stdout is the path that stands for standard output.
const Stdout = "-"

// Check fails if writing to the path would lose something: it holds
// a file that is not blank, and whose text is not replaceable.
func Check(path string, replaceable func(text string) error) error {
	if IsStream(path) {
		return nil
	}
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return nil
	}
	if err == nil {
		err = replaceable(text)
	}
	if err != nil {
		return fmt.Errorf("will not replace %s: %w", path, err)
	}
	return nil
}

// IsStream reports whether Write adds to what is at the path: a pipe, a
// terminal or a descriptor of this process, even if a file is behind that.
func IsStream(path string) bool {
	if standardStream(path) != nil {
		return true
	}
	if _, descriptor := follow(path); descriptor {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeCharDevice) != 0
}

// standardStream returns standard output or standard error, if the path leads to the same place.
func standardStream(path string) *os.File {
	if path == Stdout {
		return os.Stdout
	}
	target, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, target) {
			return stream
		}
	}
	return nil
}

// Same reports whether two paths name one file, which need not exist yet.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil || errSecond == nil {
		return errFirst == nil && errSecond == nil && os.SameFile(first, second)
	}
	a, _ = follow(a)
	b, _ = follow(b)
	return a == b
}

// follow returns where symbolic links lead, even if nothing is there. It stops at a descriptor.
func follow(path string) (target string, descriptor bool) {
	const mostLinks = 40
	for range mostLinks {
		// Cleaning the path first would take "link/.." to the wrong place.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err == nil {
			dir, err = filepath.Abs(dir)
		}
		if err != nil {
			break
		}
		path = filepath.Join(dir, name)
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd" {
			return path, true
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return path, false
}
