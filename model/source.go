package model

import (
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

// Source is one place that a loader searches: a jar, a class directory, a dex file.
type Source struct {
	// Name is the path as the user gave it, with !/ for nesting. It is unique
	// within a Graph.
	Name string
	// Artifact is what it was read from; nil for a built-in source.
	Artifact *Artifact
	// APK is the entry of a dex path that it belongs to, if any.
	APK *APK
	// File is the outermost file or directory on disk; empty for a built-in source.
	File string
	// Library names the source without version, path or dex number. Fingerprints
	// are made from it.
	Library     string
	Coordinates Coordinates
	// Embeds lists the libraries that were merged into a shaded jar.
	Embeds []Coordinates

	// Classes names what the runtime would find here, each once. It leaves out module-info.
	Classes []Name
	// Assumed stands for classes that are taken to exist but cannot be read,
	// such as the API of a container that is not installed.
	Assumed Patterns
	// DexVersion is 35 to 41 for a dex file, and zero for class files.
	DexVersion int
	// Shrunk says that R8 wrote this dex file.
	Shrunk bool
	// OfDevice marks a shared library that Android supplies. Rules count it as part of the platform.
	OfDevice bool
	// Defects are what the runtime passes over or rejects in this source.
	Defects []Defect
	// Content is nil for a source that has neither classes nor resources.
	Content Content

	indexOnce sync.Once
	index     map[Name]int32 // unless the Content has one for all copies of its jar
}

// Content reads a Source on demand. It is safe for concurrent use.
type Content interface {
	// Class returns the definition of Source.Classes[index], the same pointer for
	// as long as one deployable is checked. Copies of a jar share it.
	// A *BadClassError means that the runtime would fail too.
	Class(index int) (*Class, error)
	// Details reads the class again, for its control flow; nil if that cannot be had. Its form may change.
	Details(index int) *flow.Class
	// Digest is equal for identical definitions, and empty where it is unknown.
	Digest(index int) string
	// Protection returns how the class's archive seals and signs it.
	Protection(index int) Protection
	// Resources lists the entries that are not classes or directories.
	Resources() []Resource
	// ReadResource returns the bytes of one of those.
	ReadResource(name string) ([]byte, error)
}

// Resource is an entry of a Source that is not a class.
type Resource struct {
	Name string
	Size int64
}

// Protection is what a jar's manifest and signatures say about a class.
type Protection struct {
	Sealed bool
	// Signers identifies the certificates that sign it; empty if there are none.
	Signers string
	// Tampered says why the signature does not verify; empty if it does.
	Tampered string
}

// ShortName is the file name of an archive, for a sentence. A dex file keeps
// the name of its package, and a directory the last two parts of its path.
func (s *Source) ShortName() string {
	name := strings.TrimRight(s.Name, `/\`)
	start := strings.LastIndexAny(name, `/\`) + 1
	if base := name[start:]; start > 0 && (!strings.Contains(base, ".") || strings.HasSuffix(base, ".dex")) {
		start = strings.LastIndexAny(name[:start-1], `/\`) + 1
	}
	return name[start:]
}

// Title is ShortName, but names a dex file by its APK: no build controls which file has a class.
func (s *Source) Title() string {
	if s.APK != nil && s.APK.Name != s.Name {
		return s.APK.Title()
	}
	return s.ShortName()
}

// Find returns this source's copy of a class.
func (s *Source) Find(class Name) (Copy, bool) {
	var index map[Name]int32
	if shared, is := s.Content.(interface{ Index() map[Name]int32 }); is {
		index = shared.Index()
	} else {
		s.indexOnce.Do(func() { s.index = symbol.Positions(s.Classes) })
		index = s.index
	}
	i, found := index[class]
	return Copy{s, int(i)}, found
}

// Copy is one class in one Source. Index is negative for an Assumed class.
type Copy struct {
	Source *Source
	Index  int
}

// Coordinates identify a library. Any part may be unknown.
type Coordinates struct{ Group, Artifact, Version string }

// String joins the known parts with colons.
func (c Coordinates) String() string {
	text := c.Artifact
	if text != "" && c.Group != "" {
		text = c.Group + ":" + text
	}
	if text != "" && c.Version != "" {
		text += ":" + c.Version
	}
	return text
}
