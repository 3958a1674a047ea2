package archive

import (
	"encoding/binary"
	"strings"

	"github.com/sourcegraph/conc/iter"
)

// sampleAbove is the number of entries above which reading every class's version would be felt.
const sampleAbove = 5000

// NewestClassVersion returns the highest major version among the archives'
// classes, and the name of the first archive that has it; zero if there is no
// class. It leaves out module-info and multi-release variants. Where the
// archives have more than 5,000 entries together it reads one class of each package.
func (o *Opener) NewestClassVersion(archives []*Archive) (major int, where string) {
	entries := 0
	for _, a := range archives {
		entries += len(a.entries)
	}
	sample := entries > sampleAbove
	majors := iter.Mapper[*Archive, int]{MaxGoroutines: o.options.Jobs}.Map(archives, func(a **Archive) int {
		return (*a).original.versions.get(sample, func() int { return (*a).classVersion(sample) })
	})
	for i, m := range majors {
		if m > major {
			major, where = m, archives[i].Name
		}
	}
	return major, where
}

func (a *Archive) classVersion(sample bool) (major int) {
	r := newReader(firstBytesReadAhead)
	defer r.close()
	seen, previous := map[string]bool{}, "?"
	for i := range a.entries {
		e := &a.entries[i]
		folder := e.Name[:strings.LastIndexByte(e.Name, '/')+1]
		if sample && (folder == previous || seen[folder]) || !IsClass(e.Name) {
			continue
		}
		if strings.HasSuffix(e.Name, "-info.class") || strings.Contains(folder, "META-INF/") {
			continue
		}
		seen[folder], previous = true, folder
		if head := r.firstBytes(a, e); len(head) >= 8 && string(head[:4]) == "\xca\xfe\xba\xbe" {
			major = max(major, int(binary.BigEndian.Uint16(head[6:])))
		}
	}
	return major
}
