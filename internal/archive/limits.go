package archive

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Limits bound what an input may make the scan do. A zero field takes its default.
type Limits struct {
	// EntrySize is the inflated size of one entry that is read, in bytes. Above 64 MiB a class
	// file may have only a 16th of it, and above 16 MiB a manifest only a 64th.
	EntrySize int64
	// TotalSize is the inflated size of all entries of a file, with those of
	// the archives nested in it, in bytes. A resource above 4 MiB counts only if it is read.
	TotalSize int64
	// Depth is the number of archives around a nested one.
	Depth int
	// Entries is the number of entries in such a file, or in a directory tree.
	// Above 20,000, a Class-Path may have only a hundredth of it.
	Entries int
	// PathLength is the length of an entry's name, in bytes.
	PathLength int
}

// WithDefaults fills in the zero fields, with limits that are well above real use.
func (l Limits) WithDefaults() Limits {
	return Limits{
		EntrySize: cmp.Or(l.EntrySize, 1<<30), TotalSize: cmp.Or(l.TotalSize, 8<<30),
		Depth: cmp.Or(l.Depth, 8), Entries: cmp.Or(l.Entries, 2_000_000), PathLength: cmp.Or(l.PathLength, 4096),
	}
}

// LimitError says that an input is past one of the Limits.
type LimitError struct {
	// Limit is the name of the flag that raises it, such as max-entry-size.
	Limit string
	Max   int64
	found string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s, past the limit of %d; raise --%s if you trust this input", e.found, e.Max, e.Limit)
}

const depthLimit, entrySizeLimit, totalSizeLimit = "max-depth", "max-entry-size", "max-total-size"

func (l Limits) checkEntrySize(name string, size int64) error {
	limit := l.EntrySize
	if IsClass(name) {
		limit = min(limit, max(limit/16, 64<<20))
	} else if size > 16<<20 && isManifestLike(name) {
		limit = min(limit, max(limit/64, 16<<20))
	}
	if size <= limit {
		return nil
	}
	return &LimitError{entrySizeLimit, limit, fmt.Sprintf("%q has %d bytes", name, size)}
}

// isManifestLike tells the entries that take many times their size once they are parsed.
func isManifestLike(name string) bool {
	name = strings.ToUpper(name)
	return strings.HasPrefix(name, "META-INF/") && slices.Contains([]string{".MF", ".SF", ".LIST"}, path.Ext(name))
}

// checkClassPath is stricter than checkEntries, as each entry costs a look at the disk.
func (l Limits) checkClassPath(count int) error {
	limit := max(l.Entries/100, 20_000)
	if count <= limit {
		return nil
	}
	return &LimitError{"max-entries", int64(limit), fmt.Sprintf("its Class-Path has %d entries or more", count)}
}

func (l Limits) checkTotalSize(size int64) error {
	if size <= l.TotalSize {
		return nil
	}
	return &LimitError{totalSizeLimit, l.TotalSize, fmt.Sprintf("its entries inflate to %d bytes or more", size)}
}

func (l Limits) checkDepth(depth int) error {
	if depth <= l.Depth {
		return nil
	}
	return &LimitError{depthLimit, int64(l.Depth), fmt.Sprintf("archives are nested %d deep or more", depth)}
}

func (l Limits) checkEntries(count int64) error {
	if count <= int64(l.Entries) {
		return nil
	}
	return &LimitError{"max-entries", int64(l.Entries), fmt.Sprintf("it has %d entries or more", count)}
}

func (l Limits) checkPath(name string) error {
	if len(name) <= l.PathLength {
		return nil
	}
	return &LimitError{"max-path-length", int64(l.PathLength), fmt.Sprintf("the name %.40q... has %d bytes", name, len(name))}
}
