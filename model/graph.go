package model

import (
	"slices"
	"sync"
)

// Deployable is something that runs on its own: a class path, a war, an app.
type Deployable struct {
	// Name is what reports call it.
	Name string
	// Identity is Name without path or version. Fingerprints are made from it.
	Identity string
	// Graphs has one Graph for the JVM, and one for each API level, lowest first,
	// for Android. Levels use the same loader names and share their Sources.
	Graphs []*Graph
	// PlatformReason says why this platform was chosen.
	PlatformReason string
	// Notes are assumptions that the reader of a report should know.
	Notes []string
	// Origin finds the library behind a class of an Android app, by its original name.
	// The holder may be nil. It is safe for concurrent use.
	Origin func(holder *Source, class string) Origin
}

// Newest returns the Graph of the highest level.
func (d *Deployable) Newest() *Graph { return d.Graphs[len(d.Graphs)-1] }

// Graph is the loaders of a Deployable on one platform.
type Graph struct {
	Platform Platform
	// PlatformGuessed says that the user did not name the platform.
	PlatformGuessed bool
	// Boot holds what a vendor adds to the boot class path; it may be nil.
	Boot *Loader
	// Loaders has every other loader, each after its parent and its libraries.
	Loaders []*Loader

	// Roots are where execution starts. Unless RootsComplete, own code counts too.
	Roots         []Root
	RootsComplete bool

	// ToDex says that the sources are the inputs of an Android build, which
	// rejects any duplicate.
	ToDex bool
	// Optional names classes that may be absent by design.
	Optional Patterns
	// Opened lists JDK packages that the launch exports to the class path.
	Opened []Name
	// Preview says that the launch enables the preview features of its release.
	Preview bool
	// StandIn, if not zero, is the older release whose classes the Platform has for want of its own.
	StandIn int
	// Resolved says that the build listed the jars, so it left out on purpose any dependency that is absent.
	Resolved bool
	// APKs has those on any path.
	APKs []*APK
	// Native is nil unless all the native libraries of an app are known.
	Native *NativeCode
	// Conventions say how frameworks run code.
	Conventions Conventions
	// Defects are faults of the arrangement as a whole.
	Defects []Defect

	changes []Change
}

// Loader is a class loader.
type Loader struct {
	Name string
	Kind *Kind
	// Parent is nil for a loader directly under the platform loader or, with
	// BootParent, under the bootstrap loader.
	Parent     *Loader
	BootParent bool
	// Libraries and AfterLibraries are Android's shared-library loaders.
	Libraries, AfterLibraries []*Loader
	Path                      []Element
	// ParentFirst names classes that are looked up in the parent, then here.
	ParentFirst Patterns

	indexOnce sync.Once
	index     loaderIndex
}

// Element is a Source's place on a loader's path.
type Element struct {
	Source *Source
	// Group, if not zero, is shared by neighbours whose order is undefined.
	Group int
	// Brings lists, in order, what it puts straight after itself through its manifest.
	// Brought marks an entry that is in its Group only for that reason, and Unlisted
	// one that is on the path only for that reason.
	Brings            []*Source
	Brought, Unlisted bool
	// Module is the name of the module that a module-path entry defines.
	Module string
	// Provided says that the user cannot change it.
	Provided bool
	// Own says that it is the application's code and no library. OwnClasses, if
	// not empty, narrows that to some of its classes.
	Own        bool
	OwnClasses Patterns
}

// RootKind says how the runtime enters a Root.
type RootKind uint8

// The kinds of root.
const (
	// EntryRoot is entered through main or, if it has none, through any method.
	EntryRoot RootKind = iota
	// ComponentRoot is instantiated by a framework, which may call any method.
	ComponentRoot
	// StartupRoot is a component without which the deployable does not start.
	StartupRoot
	// OptionalRoot is a component that a framework uses only if it can be
	// loaded, and of which it runs what it pleases.
	OptionalRoot
	// MadeRoot is a class that Android or a library makes by reflection, as Root.Made says.
	MadeRoot
)

// Root is a class where execution starts.
type Root struct {
	Class  Name
	Loader *Loader
	Kind   RootKind
	// NamedBy says what names it, such as "AndroidManifest.xml" or "--entry".
	NamedBy string
	// Source holds that file; nil for the command line and the config.
	Source *Source
	// Made is nil unless it is known which constructor reflection calls.
	Made *Making
}

// AllLoaders returns Loaders, with Boot in front if there is one.
func (g *Graph) AllLoaders() []*Loader {
	if g.Boot == nil {
		return g.Loaders
	}
	return append([]*Loader{g.Boot}, g.Loaders...)
}

// Sees reports whether other is this loader or one that it delegates to.
func (l *Loader) Sees(other *Loader) bool {
	for ; l != nil; l = l.Parent {
		sees := func(library *Loader) bool { return library.Sees(other) }
		if l == other || slices.ContainsFunc(l.Libraries, sees) || slices.ContainsFunc(l.AfterLibraries, sees) {
			return true
		}
	}
	return false
}

// ElementOf returns the source's place on the path, or nil.
func (l *Loader) ElementOf(source *Source) *Element {
	for i := range l.Path {
		if l.Path[i].Source == source {
			return &l.Path[i]
		}
	}
	return nil
}

// Loader returns the loader with the given name, or nil.
func (g *Graph) Loader(name string) *Loader {
	for _, l := range g.Loaders {
		if l.Name == name {
			return l
		}
	}
	return nil
}
