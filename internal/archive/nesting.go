package archive

import (
	"errors"
	"path"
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
