package config

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"
)

// Writer composes a config for people to read, which an encoder of whole documents cannot.
type Writer struct {
	dir       string
	lines     []string
	commented bool
}

// NewWriter starts a config that is to be kept in dir.
func NewWriter(dir string) *Writer { return &Writer{dir: dir} }

func (w *Writer) String() string { return strings.Join(w.lines, "\n") + "\n" }

func (w *Writer) line(text string) {
	if w.commented {
		text = strings.TrimSpace("# " + text)
	}
	if text != "" || len(w.lines) > 0 && w.lines[len(w.lines)-1] != "" {
		w.lines = append(w.lines, text)
	}
}

// Blank ends a paragraph.
func (w *Writer) Blank() { w.line("") }

// Comment writes lines of comment. An empty first line sets them apart.
func (w *Writer) Comment(lines ...string) {
	if lines[0] == "" {
		w.Blank()
		lines = lines[1:]
	}
	w.Commented(func() {
		for _, text := range lines {
			// A file's name may hold anything, and must not end the comment.
			w.line(strings.Map(func(r rune) rune {
				if r < ' ' || r == 0x7f {
					return '?'
				}
				return r
			}, text))
		}
	})
}

// Commented makes a comment of all that write writes.
func (w *Writer) Commented(write func()) {
	was := w.commented
	w.commented = true
	write()
	w.commented = was
}

// Table starts a table, under the comment that was written last, if that is just above.
func (w *Writer) Table(header string) {
	if w.commented || len(w.lines) == 0 || !strings.HasPrefix(w.lines[len(w.lines)-1], "#") || w.followsCommentedKey() {
		w.Blank()
	}
	w.line(header)
}

func (w *Writer) followsCommentedKey() bool { return !strings.HasSuffix(w.lines[len(w.lines)-1], ".") }

// Set writes a key, unless its value is zero or empty.
func (w *Writer) Set(key string, value any) {
	const width = 100
	list, isList := value.([]string)
	switch whole := key + " = " + encode(value); {
	case isList && len(list) == 0, reflect.ValueOf(value).IsZero():
	case !isList || len(whole) <= width:
		w.line(whole)
	default:
		w.line(key + " = [")
		for _, item := range list {
			w.line("  " + encode(item) + ",")
		}
		w.line("]")
	}
}

func encode(value any) string {
	text, err := toml.Marshal(map[string]any{"v": value})
	if err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(strings.TrimPrefix(string(text), "v = "))
}

// SetPath writes a path that is usable from the working directory.
func (w *Writer) SetPath(key, path string) { w.Set(key, w.Relative(path)) }

// SetPaths is SetPath for a list.
func (w *Writer) SetPaths(key string, paths []string) {
	list := make([]string, len(paths))
	for i, path := range paths {
		list[i] = w.Relative(path)
	}
	w.Set(key, list)
}

// Relative spells a path that is usable from the working directory as the config must.
func (w *Writer) Relative(path string) string {
	if path == "" || w.dir == "." || filepath.IsAbs(path) {
		return filepath.ToSlash(path)
	}
	outer, inner, nested := strings.Cut(path, "!/")
	// These fail only without a working directory, and then no input was read.
	from, _ := filepath.Abs(w.dir)
	to, _ := filepath.Abs(outer)
	if outer, err := filepath.Rel(from, to); err == nil {
		to = outer
	}
	if nested {
		return filepath.ToSlash(to) + "!/" + inner
	}
	return filepath.ToSlash(to)
}
