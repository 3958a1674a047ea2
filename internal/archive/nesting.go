package archive

import (
	"errors"
	"path"
	"sync/atomic"
)

// family is what an archive on disk and those nested in it use up together.
type family struct {
	inflatedSize atomic.Int64
	entries      atomic.Int64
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
