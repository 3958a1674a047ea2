package archive

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/format/zipdir"
)

// family is what an archive on disk and those nested in it use up together.
type family struct {
	inflatedSize atomic.Int64
	entries      atomic.Int64
	// charged has the outcome for each large entry that was read, by name.
	charged memo[string, error]
}

func (f *family) isWithin(l Limits) bool {
	return l.checkEntries(f.entries.Load()) == nil && l.checkTotalSize(f.inflatedSize.Load()) == nil
}

func (a *Archive) countEntries(count int64) error {
	return a.opener.options.Limits.checkEntries(a.family.entries.Add(count))
}

func (a *Archive) countSize(size int64) error {
	return a.opener.options.Limits.checkTotalSize(a.family.inflatedSize.Add(min(size, 1<<48)))
}

// isCountedWhenRead tells the large resources, most of which are never read. All else counts when its zip is opened.
func isCountedWhenRead(e *zipdir.Entry) bool {
	return max(e.Size, e.Packed) > probeBudget && !IsClass(e.Name)
}

// charge counts an entry that is about to be read, once.
func (a *Archive) charge(e *zipdir.Entry) error {
	if !isCountedWhenRead(e) || a.root != "" || a.headless {
		return nil
	}
	return a.family.charged.get(a.NameOf(e.Name), func() error { return a.countSize(max(e.Size, e.Packed)) })
}

// Nested opens an entry that is itself a zip or a dex file. A stored one is
// read in place, and a compressed one is in memory until [Opener.Release].
func (a *Archive) Nested(name string) (*Archive, error) {
	if from, merged := a.origins[name]; merged {
		return from.Nested(from.entry.Name)
	}
	if a.root != "" {
		return a.opener.Open(a.NameOf(name))
	}
	result := a.nested.get(name, func() opened {
		e := a.find(name)
		if e == nil {
			return opened{nil, named(a.NameOf(name), fs.ErrNotExist)}
		}
		nested, err := a.openNested(e, a.family)
		return opened{nested, a.failure(name, err)}
	})
	return result.archive, result.err
}

func (a *Archive) openNested(e *zipdir.Entry, f *family) (*Archive, error) {
	nested := &Archive{Artifact: a.artifactOf(e.Name), File: a.File, opener: a.opener, family: f, outer: a, depth: a.depth + 1, file: a.file, original: new(original)}
	if err := a.opener.options.Limits.checkDepth(nested.depth); err != nil {
		return nil, err
	}
	offset, err := a.dataOffset(e)
	if err == nil {
		err = cmp.Or(checkMethod(e), a.charge(e))
	}
	if err == nil && e.Method != zipdir.Stored {
		err = a.checkReadable(e)
	}
	switch {
	case err != nil:
		return nil, err
	case e.Method == zipdir.Stored:
		nested.data, nested.size = io.NewSectionReader(a.data, offset, e.Packed), e.Packed
		return nested.recognise()
	}
	data := a.inflatedEntry(e, offset)
	nested.data, nested.size = data, e.Size
	if known := data.original.Load(); known != nil {
		err = nested.copyOf(known, nil)
	} else if _, err = nested.recognise(); err == nil && nested.Format == Zip {
		data.original.Store(nested.original)
	}
	if err != nil {
		return nil, err
	}
	return nested, nil
}

// OpenAhead does in parallel what Nested would do for each of the names.
func (a *Archive) OpenAhead(names []string) {
	if a.IsMerged() {
		return
	} else if a.root != "" {
		a.opener.Each(len(names), func(i int) { _, _ = a.Nested(names[i]) })
		return
	}
	var entries []*zipdir.Entry
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if e := a.find(name); e != nil && !a.nested.has(name) && a.charge(e) == nil {
			entries = append(entries, e)
		}
	}
	// Which archive passes a limit must not depend on scheduling. So they count toward
	// a copy of the allowance, and if that runs out Nested takes them in order.
	size, count, trial := a.family.inflatedSize.Load(), a.family.entries.Load(), new(family)
	trial.inflatedSize.Store(size)
	trial.entries.Store(count)
	results := make([]opened, len(entries))
	a.opener.Each(len(entries), func(i int) {
		if trial.isWithin(a.opener.options.Limits) {
			results[i].archive, results[i].err = a.openNested(entries[i], trial)
		}
	})
	if !trial.isWithin(a.opener.options.Limits) {
		return
	}
	a.family.inflatedSize.Add(trial.inflatedSize.Load() - size)
	a.family.entries.Add(trial.entries.Load() - count)
	for i, e := range entries {
		if results[i].archive != nil {
			results[i].archive.family = a.family
		}
		a.nested.get(e.Name, func() opened { return opened{results[i].archive, a.failure(e.Name, results[i].err)} })
	}
}

// probeBudget bounds the search for deep nesting in one jar, in bytes and entries.
const probeBudget, probeCost = 4 << 20, 16 << 10

// checkNesting looks into the small archives that a jar carries as mere
// resources. The JVM never opens them, but nesting past the limit marks an
// input that was made to do harm.
func (a *Archive) checkNesting() {
	if a.root != "" || a.IsMerged() {
		return
	}
	budget := int64(probeBudget)
	if err := a.probe(&budget, new(family)); err != nil {
		a.opener.problem(a.Name, err)
	}
}

func (a *Archive) probe(budget *int64, spent *family) error {
	for i := range a.entries {
		e := &a.entries[i]
		cost := max(e.Size, e.Packed, probeCost)
		if IsClass(e.Name) || !isArchiveName(e.Name) || cost > *budget {
			continue
		}
		*budget -= max(cost/int64(1+a.depth), probeCost) // an archive includes those within it
		nested, err := a.openNested(e, spent)
		if limit, ok := errors.AsType[*LimitError](err); ok && limit.Limit == depthLimit {
			return limit
		}
		if err == nil {
			if err := nested.probe(budget, spent); err != nil {
				return err
			}
		}
	}
	return nil
}

func isArchiveName(name string) bool {
	switch path.Ext(name) {
	case ".jar", ".war", ".ear", ".zip", ".aar", ".apk":
		return true
	}
	return false
}
