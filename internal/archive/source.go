package archive

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const versionsFolder = "META-INF/versions/"

// view is one way of reading an archive.
type view struct {
	release int
	// lenient is for a reader other than the JDK's own class path.
	lenient bool
}

// Source returns the classes and resources that a JVM of the given release finds here.
func (a *Archive) Source(release int) *model.Source { return a.source(view{release: release}) }

// LenientSource is Source for a jar that the JDK's class path does not read
// itself, such as one inside a Spring Boot jar or one to be dexed. Seals and
// signatures have no effect, and nor have faults in the manifest.
func (a *Archive) LenientSource(release int) *model.Source { return a.source(view{release, true}) }

func (a *Archive) source(v view) *model.Source {
	return a.sources.get(v, func() *model.Source {
		s := a.newSource()
		if a.Format == Dex {
			s.Defects = []model.Defect{{Kind: model.DexOnJVM}}
			return s
		}
		a.checkNesting()
		c := &content{archive: a, view: v, source: s}
		c.list()
		s.Classes = c.names
		s.Defects = slices.Concat(c.defects, c.manifestDefects())
		if defect := a.skipped(v.release); defect != nil && !v.lenient {
			defect.Classes = s.Classes
			s.Classes, s.Defects = nil, []model.Defect{*defect}
			return s
		}
		s.Content = c
		return s
	})
}

// skipped says why the JVM passes over the whole of an intact jar; nil if it does not.
func (a *Archive) skipped(release int) *model.Defect {
	if a.Format != Zip {
		return nil
	}
	m := a.manifest()
	switch {
	case a.zip.Rejection(release) != "":
		return &model.Defect{Kind: model.SkippedZip, Found: a.zip.Rejection(release)}
	case m.fault != nil && (m.mentionsClassPath || release <= 8 && m.mentionsLoosely):
		return &model.Defect{Kind: model.SkippedManifest, Found: m.fault.Error()}
	case a.classPathFault(release) != "":
		return &model.Defect{Kind: model.SkippedClassPath, Found: a.classPathFault(release)}
	}
	return nil
}

// unversioned splits META-INF/versions/N/name. The version is zero for any other entry.
func unversioned(entry string) (name string, version int) {
	rest, versioned := strings.CutPrefix(entry, versionsFolder)
	if !versioned {
		return entry, 0
	}
	number, name, _ := strings.Cut(rest, "/")
	version, err := strconv.Atoi(number)
	if err != nil || version < 8 || number[0] < '1' || strings.HasPrefix(name, "META-INF/") {
		return entry, 0
	}
	return name, version
}

// visible returns the name under which the runtime finds an entry, and its
// rank among the entries of that name.
func (c *content) visible(entry string) (name string, rank int) {
	if release := c.view.release; c.multiRelease {
		// JDK 11 does not look in versions/8, though later ones do.
		if name, version := unversioned(entry); version != 0 && version <= release && (version > 8 || release > 11) {
			return name, version
		}
	}
	return entry, 0
}

// listingKey is all that a listing depends on, beside the archive's bytes.
type listingKey struct {
	release        int // zero unless the jar is multi-release
	brokenManifest bool
}

func (c *content) list() {
	a, key := c.archive, listingKey{brokenManifest: c.manifestFault() != nil}
	if a.Format == Zip && c.view.release > 8 && a.manifest().multiRelease {
		key.release = c.view.release
	}
	c.listing = a.original.listings.get(key, func() *listing {
		c.listing = &listing{multiRelease: key.release != 0}
		c.choose()
		return c.listing
	})
}

// choose finds the entry for each class.
func (c *content) choose() {
	a := c.archive
	chooser := choosers.Get().(*chooser)
	defer choosers.Put(chooser)
	candidates := chooser.candidates[:0]
	var misspelled []string
	for i := range a.entries {
		e := &a.entries[i]
		entry, version := c.visible(e.Name)
		rank := int32(2*version + 1)
		if a.Format == Zip && strings.HasSuffix(entry, "/") {
			entry, rank = entry[:len(entry)-1], rank-1 // the JDK tries name/ when there is no name
		}
		class, isClass := strings.CutSuffix(entry, ".class")
		if !isClass || class == "module-info" || strings.HasPrefix(class, "META-INF/") {
			continue
		}
		if !loadableName(class) {
			misspelled = append(misspelled, class)
			continue
		}
		chooser.names.AddString(class)
		candidates = append(candidates, candidate{int32(i), rank})
	}
	names := chooser.names.Intern()
	c.names, c.entries, chooser.candidates = make([]model.Name, 0, len(names)), make([]int32, 0, len(names)), candidates
	var chosen symbol.Index // a position in c.names, plus one
	for i, name := range names {
		if at := int(chosen.Get(name)) - 1; at < 0 {
			candidates[len(c.names)] = candidates[i]
			c.names, c.entries = append(c.names, name), append(c.entries, candidates[i].entry)
			chosen.Set(name, uint32(len(c.names)))
		} else if candidates[i].rank >= candidates[at].rank {
			candidates[at], c.entries[at] = candidates[i], candidates[i].entry
		}
	}
	c.names, c.defects = slices.Clip(c.names), misspelledDefects(misspelled, &chosen)
}

// chooser has the buffers of choose.
type chooser struct {
	names      symbol.Batch
	candidates []candidate
}

// candidate is an entry for a class. Of several the last with the highest rank counts.
type candidate struct{ entry, rank int32 }

var choosers = sync.Pool{New: func() any { return new(chooser) }}

// loadableName reports whether some class name leads to the entry.
func loadableName(class string) bool {
	return class != "" && class[0] != '/' && strings.IndexByte(class, '.') < 0 && strings.IndexByte(class, '\\') < 0
}

// misspelledDefects reports entries such as p\A.class and ./p/A.class, which
// were meant to be loaded. Others, as under v1.2/, are mere resources.
func misspelledDefects(entries []string, chosen *symbol.Index) []model.Defect {
	var classes []model.Name
	example := ""
	for _, entry := range entries {
		class := strings.TrimLeft(strings.TrimPrefix(strings.ReplaceAll(entry, `\`, "/"), "./"), "/")
		if !loadableName(class) || class == "module-info" || strings.HasPrefix(class, "META-INF/") {
			continue
		}
		if chosen.Get(symbol.Of(class)) == 0 {
			classes, example = append(classes, symbol.Of(class)), cmp.Or(example, entry+".class")
		}
	}
	if len(classes) == 0 {
		return nil
	}
	return []model.Defect{{Kind: model.MisspelledEntries, Found: example, Classes: classes}}
}

// manifestFault says why the JVM cannot define the packages of this jar, though it searches it.
func (c *content) manifestFault() error {
	if c.archive.Format != Zip || c.view.lenient {
		return nil
	}
	return c.archive.manifest().fault
}

func (c *content) manifestDefects() []model.Defect {
	fault := c.manifestFault()
	if fault == nil {
		return nil
	}
	classes := slices.DeleteFunc(slices.Clone(c.source.Classes), func(class model.Name) bool { return class.Package() == 0 })
	if len(classes) == 0 {
		return nil
	}
	return []model.Defect{{Kind: model.BrokenManifest, Found: fault.Error(), Classes: classes}}
}
