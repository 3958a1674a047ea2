package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// Version is that of the file format.
const Version = 1

// File is a baseline.
type File struct {
	Version int      `json:"version"`
	Entries []*Entry `json:"entries"`

	path string
}

// Read reads a baseline. Its errors name the file, and the line where there is one.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w; --write-baseline creates one", err)
	}
	return parse(path, text)
}

func parse(path, text string) (*File, error) {
	lineAt := func(offset int) int { return 1 + strings.Count(text[:min(offset, len(text))], "\n") }
	file := &File{path: path}
	err := json.Unmarshal([]byte(text), file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: not a baseline: %w", path, lineAt(int(syntax.Offset)-min(1, int(syntax.Offset))), err)
	}
	if file.Version > Version {
		return nil, fmt.Errorf("%s: the baseline has version %d, and this cldoctor reads version %d; upgrade cldoctor", path, file.Version, Version)
	}
	if file.Version != Version || err == nil && file.Entries == nil {
		return nil, fmt.Errorf(`%s: not a baseline, which has "version" and "entries"; --write-baseline creates one`, path)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s:%d: %q cannot be a JSON %s", path, lineAt(int(mismatch.Offset)), mismatch.Field, mismatch.Value)
	}
	offset, line := 0, 1
	for i, e := range file.Entries {
		if e == nil || e.Fingerprint == "" || e.Rule == "" || e.Severity.Rank() == 0 {
			return nil, fmt.Errorf("%s: entry %d needs a rule, a fingerprint and a severity (error, warning or note)", path, i+1)
		}
		if at := strings.Index(text[offset:], `"`+e.Fingerprint+`"`); at >= 0 {
			line += strings.Count(text[offset:offset+at], "\n")
			offset += at + 1
		}
		e.line = line
	}
	return file, err
}

// Write saves the report's findings as a baseline, and returns it. Of a baseline
// that is there already it keeps the reasons, and the entries of rules that did not run.
func Write(path string, r *model.Report, ran func(rule string) bool) (*File, error) {
	byFingerprint := map[string]*Entry{}
	file := &File{Version: Version, Entries: []*Entry{}, path: path}
	for _, e := range entries(r, r.Findings) {
		if first := byFingerprint[e.Fingerprint]; first != nil {
			first.absorb(e)
		} else {
			byFingerprint[e.Fingerprint] = e
			file.Entries = append(file.Entries, e)
		}
	}
	if old, err := Read(path); err == nil {
		for _, e := range old.Entries {
			if same := byFingerprint[e.Fingerprint]; same != nil {
				same.Reason = e.Reason
			} else if !ran(e.Rule) {
				file.Entries = append(file.Entries, e)
			}
		}
	}
	slices.SortFunc(file.Entries, func(a, b *Entry) int {
		return cmp.Or(
			cmp.Compare(a.Deployable, b.Deployable), cmp.Compare(b.Severity.Rank(), a.Severity.Rank()), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Loader, b.Loader), slices.Compare(a.Libraries, b.Libraries), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	text, err := file.encode()
	if err != nil {
		return nil, err
	}
	return file, atomicfile.Write(path, []byte(text))
}

// encode gives a note just one line, since a framework has hundreds of optional references.
func (b *File) encode() (string, error) {
	const indent = "\n    "
	items := make([]string, len(b.Entries))
	for i, e := range b.Entries {
		write := jsonout.Write
		if e.Severity == model.Note {
			write = jsonout.WriteLine
		}
		var item strings.Builder
		if err := write(&item, e); err != nil {
			return "", err
		}
		items[i] = indent + strings.ReplaceAll(strings.TrimSpace(item.String()), "\n", indent)
	}
	return fmt.Sprintf("{\n  \"version\": %d,\n  \"entries\": [%s\n  ]\n}\n", b.Version, strings.Join(items, ",")), nil
}

// Apply moves the findings that the baseline covers to r.Accepted. It adds to
// r.Stale the entries that a complete scan would have matched, and did not.
func (b *File) Apply(r *model.Report, ran func(rule string) bool) {
	current := entries(r, r.Findings)
	partners := pair(current, b.Entries, (*Entry).within)
	var open []model.Finding
	for i, f := range r.Findings {
		if partners[i] == nil {
			open = append(open, f)
		} else if growth := current[i].growth(partners[i]); growth != "" {
			f.Notes = append([]string{"the baseline has this finding, but " + growth}, f.Notes...)
			open = append(open, f)
		} else {
			r.Accepted = append(r.Accepted, model.Accepted{Finding: f, By: model.ByBaseline, Reason: partners[i].Reason})
		}
	}
	r.Findings = open
	for _, e := range unpaired(b.Entries, partners) {
		if r.Complete && ran(e.Rule) && b.covered(r, e) {
			r.Stale = append(r.Stale, model.StaleEntry{
				Kind: model.ByBaseline, Rule: e.Rule, Entry: e.Rule + " of " + strings.Join(e.Libraries, ", "),
				Location: model.Location{File: b.path, Line: e.line},
			})
		}
	}
}

// covered is false when several deployables share the baseline, and the scan is of just one other.
func (b *File) covered(r *model.Report, e *Entry) bool {
	shared := slices.ContainsFunc(b.Entries, func(other *Entry) bool { return other.Deployable != e.Deployable })
	return !shared || len(r.Deployables) != 1 || r.Deployables[0].Identity == e.Deployable
}
