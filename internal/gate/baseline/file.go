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
	file.Entries = merged(file.Entries)
	return file, err
}

// Replaceable fails unless a baseline can be written to the path with nothing lost.
func Replaceable(path string) error {
	_, err := previous(path)
	return err
}

// previous returns the entries that writing to the path would replace.
func previous(path string) (known []*Entry, err error) {
	err = atomicfile.Check(path, func(text string) error {
		old, err := parse(path, text)
		if err != nil {
			return err
		}
		strict := json.NewDecoder(strings.NewReader(text))
		strict.DisallowUnknownFields()
		if err := strict.Decode(new(File)); err != nil {
			return fmt.Errorf(`it would lose an %s; remarks belong in "reason"`, strings.TrimPrefix(err.Error(), "json: "))
		}
		known = old.Entries
		return distinctKeys(json.NewDecoder(strings.NewReader(text)))
	})
	return known, err
}

// distinctKeys fails on a key that a merge has doubled, whose first value encoding/json drops.
func distinctKeys(decoder *json.Decoder) error {
	open, err := decoder.Token()
	if _, nests := open.(json.Delim); !nests {
		return err
	}
	for seen := map[json.Token]bool{}; decoder.More(); {
		if open == json.Delim('{') {
			key, _ := decoder.Token() // the text has been parsed once
			if seen[key] {
				return fmt.Errorf("it has %q twice in one object", key)
			}
			seen[key] = true
		}
		if err := distinctKeys(decoder); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

// Write saves the report's findings as a baseline, and returns it. Of a baseline that is
// there already it keeps the reasons, and the entries of rules and deployables that were not checked.
// Without withNotes, a note goes in only if someone has given a reason for it.
func Write(path string, r *model.Report, withNotes bool, ran func(rule string) bool) (*File, error) {
	known, err := previous(path)
	if err != nil {
		return nil, err
	}
	current := entries(r, slices.Concat(partsOf(r.Findings)...), library)
	m := match(r.Deployables, current, inModule(known, r), hadFingerprint)
	kept := slices.DeleteFunc(slices.Clone(known), func(e *Entry) bool { return m.taken[e] || m.tried(e, r, ran) })
	partlyKept := map[string]bool{}
	for _, e := range kept {
		partlyKept[e.Deployable] = true
	}
	for _, e := range current {
		if partner := m.partners[e]; partner != nil {
			e.Reason = partner.Reason
		}
		// A deployable's entries stay under one name, with the folder that tells it from a namesake outside this run.
		if name := m.names[e.Deployable]; name != e.Deployable && (partlyKept[name] || strings.Contains(name, "/")) {
			key := e.finding.Key
			key.Deployable = name
			e.Deployable, e.Fingerprint = name, key.Fingerprint()
		}
	}
	// One entry stands for all that a library does without.
	rest := current
	for i, parts := range partsOf(r.Findings) {
		for j, e := range rest[:len(parts)] {
			if e.Severity != model.Note || e.Reason != "" || withNotes && j == 0 && r.Findings[i].Severity == model.Note {
				kept = append(kept, e)
			}
		}
		rest = rest[len(parts):]
	}
	file := &File{Version: Version, Entries: merged(kept), path: path}
	slices.SortFunc(file.Entries, func(a, b *Entry) int {
		return cmp.Or(
			cmp.Compare(a.Module, b.Module), cmp.Compare(a.Deployable, b.Deployable),
			cmp.Compare(b.Severity.Rank(), a.Severity.Rank()), cmp.Compare(a.Rule, b.Rule),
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
	parts := partsOf(r.Findings)
	current := entries(r, slices.Concat(parts...), library)
	known := b.Entries
	// The file of a single module outlives a change of its name.
	if slices.ContainsFunc(known, func(e *Entry) bool { return e.Module != known[0].Module }) {
		known = inModule(known, r)
	}
	m := match(r.Deployables, current, known, hadFingerprint)
	var open []model.Finding
	for i, f := range r.Findings {
		partner, growth := m.accepts(current[:len(parts[i])], f.Severity)
		if current = current[len(parts[i]):]; partner == nil {
			open = append(open, f)
		} else if growth != "" {
			f.Notes = append([]string{"the baseline has this finding, but " + growth}, f.Notes...)
			open = append(open, f)
		} else {
			r.Accepted = append(r.Accepted, model.Accepted{Finding: f, By: model.ByBaseline, Reason: partner.Reason})
		}
	}
	r.Findings = open
	for _, e := range b.Entries {
		if r.Complete && m.tried(e, r, ran) && !m.taken[e] {
			r.Stale = append(r.Stale, model.StaleEntry{
				Kind: model.ByBaseline, Rule: e.Rule, Entry: e.Rule + " of " + strings.Join(e.Libraries, ", "),
				Location: model.Location{File: b.path, Line: e.line},
			})
		}
	}
}
