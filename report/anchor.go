package report

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// A spot is part of one line of a file in the repository. Columns count UTF-16
// units from 1, and the end is exclusive.
type spot struct {
	path                         string // relative, with forward slashes
	line, startColumn, endColumn int
}

func (s spot) outside() bool { return strings.HasPrefix(s.path, "../") }

// anchors places findings for the consumers that show them beside a file.
type anchors struct {
	report     *model.Report
	root       string
	designated string
	lines      map[string][]string
}

func newAnchors(r *model.Report, o Options) *anchors {
	root := o.Root
	if root == "" {
		root = repositoryRoot()
	}
	return &anchors{report: r, root: resolve(root), designated: o.Anchor, lines: map[string][]string{}}
}

func repositoryRoot() string {
	start := resolve(".")
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// resolve makes a path absolute and, if it exists, free of symbolic links.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// finding chooses the most useful place: the finding's own line, the designated
// file, an archive of the finding or else of its deployable. A place inside the
// repository beats one outside.
func (a *anchors) finding(f *model.Finding) spot {
	if f.Location != nil {
		return a.line(*f.Location)
	}
	if a.designated != "" {
		return a.line(model.Location{File: a.designated, Line: 1})
	}
	var outside spot
	for _, source := range slices.Concat(involved(f), a.sourcesOf(f.Deployable)) {
		s, found := a.source(source, f)
		if found && !s.outside() {
			return s
		}
		if found && outside.path == "" {
			outside = s
		}
	}
	if outside.path != "" {
		return outside
	}
	return a.start(f.Deployable)
}

func (a *anchors) sourcesOf(deployable string) []string {
	var sources []string
	for _, d := range a.report.Deployables {
		for _, l := range d.Loaders {
			for _, entry := range l.Path {
				if d.Name == deployable && entry.Own {
					sources = append(sources, entry.Source)
				}
			}
		}
	}
	return sources
}

// source returns the line that declares a source, or else its file.
func (a *anchors) source(source string, f *model.Finding) (spot, bool) {
	info := a.report.Sources[source]
	if info.Declared != nil {
		return a.line(*info.Declared), true
	}
	if info.File == "" {
		return spot{}, false
	}
	if stat, err := os.Stat(info.File); err == nil && stat.IsDir() {
		return a.start(fileWithin(info.File, f)), true
	}
	return a.start(info.File), true
}

// fileWithin finds a file of the finding in a directory, since viewers open files.
func fileWithin(dir string, f *model.Finding) string {
	classes := slices.Clone(f.Classes)
	for _, failure := range f.Failures {
		classes = append(classes, failure.From)
	}
	names := slices.Clone(f.Resources)
	for _, class := range classes {
		names = append(names, strings.ReplaceAll(class, ".", "/")+".class")
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil && filepath.IsLocal(name) {
			return path
		}
	}
	return dir
}

func (a *anchors) start(file string) spot {
	path, err := filepath.Rel(a.root, resolve(file))
	if err != nil { // on another drive
		path = filepath.Base(file)
	}
	return spot{filepath.ToSlash(path), 1, 1, 2}
}

// line covers the columns of a location, or else its line without the indent.
func (a *anchors) line(at model.Location) spot {
	s := a.start(at.File)
	s.line = max(1, at.Line)
	if at.Column > 0 && at.EndColumn > at.Column {
		s.startColumn, s.endColumn = at.Column, at.EndColumn
		return s
	}
	lines, known := a.lines[at.File]
	if !known {
		if stat, err := os.Stat(at.File); err == nil && stat.Mode().IsRegular() {
			text, _ := textfile.Read(at.File) // without the text, the first column will do
			lines = strings.Split(text, "\n")
		}
		a.lines[at.File] = lines
	}
	if s.line <= len(lines) {
		text := strings.TrimRightFunc(lines[s.line-1], unicode.IsSpace)
		end := utf16Length(text) + 1
		s.startColumn = end - utf16Length(strings.TrimSpace(text))
		s.endColumn = max(end, s.startColumn+1)
	}
	return s
}

func utf16Length(text string) int { return len(utf16.Encode([]rune(text))) }
