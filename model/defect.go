package model

// Defect is a fault that shows while inputs are read or laid out, such as a gap
// in multidex numbering. It holds facts; a rule words and grades it.
type Defect struct {
	Kind DefectKind
	// Loader and Sources say where it is. A Source's own defects need neither.
	Loader  *Loader
	Sources []*Source
	// Classes are those affected. If code needs one of them and cannot load it,
	// that failure is put down to this defect.
	Classes []Name
	// Throws is what the runtime throws at start-up, if it does.
	Throws string
	// Uninstallable says that a device refuses the package.
	Uninstallable bool
	// Failure is set where it depends on the code whether something is thrown. It has original names, and no Severity.
	Failure *Failure

	// The rest are set as each kind says. In is at fault, where that is not Sources[0].
	In               *Artifact
	Entries, Modules []string
	Packages         []Name
	Found, Expected  string
	Count, Level     int
	Made             *Making
}

// Stops reports whether the deployable cannot be installed or started.
func (d Defect) Stops() bool { return d.Throws != "" || d.Uninstallable }

// DefectKind says what is wrong.
type DefectKind uint8

// The defects of what a JVM is given.
const (
	DexOnJVM          DefectKind = iota + 1
	SkippedZip                   // for the reason Found
	SkippedManifest              // with the syntax error Found
	SkippedClassPath             // for the URL Found
	BrokenManifest               // with the syntax error Found; the jar is searched all the same
	MisspelledEntries            // such as Found
	TrailingBytes
	NoDirectoryEntry // for a Spring Boot archive's classes
	CompressedNestedJar
	BrokenIndex // In has the line Found, and not a path in the folder Expected
	LibraryMisnamed
	LibraryInSubdirectory // of the folder Expected
)

// The defects of a module path. Modules has the module of each of the Sources.
const (
	InvalidModuleName DefectKind = iota + LibraryInSubdirectory + 1
	ClassInNoPackage             // the class Found
	ForeignProvider              // Entries[0] names the class Found
	ModuleOfJDK
	ModuleTwice
	ModuleHidden     // the first source by the second
	MissingModule    // the module Expected
	ProhibitedModule // for its Packages
	SplitModules     // they share Packages, with the JDK's module Found if that is set
)

// The defects of what Android is given.
const (
	RepeatedEntry  DefectKind = iota + SplitModules + 1 // named Found
	DexGap                                              // In has Entries beyond the missing Expected
	DexMisnamed                                         // In has Entries, and the next free name is Expected
	RejectedDex                                         // for the reason Found; Count files come after it
	DexInDirectory                                      // the Entries
	ClassFilesOnART
	TooManyDexFiles // In has Count, and devices below Level stop at MostDexFiles
	DeclaresNoCode  // In does, and has some
	CodeInAssets    // In has Entries, the first at the path Expected, and the user gave Found
	SplitCycle      // at In
	MissingSplit    // In uses the split Expected
	LoaderTooNew    // its kind needs Level
	DexTooNew       // the Sources need Level
	LatePatch       // In comes too late for Count classes
)

// The defects of what no instruction links to. Classes have their original names.
const (
	AbsentTarget   DefectKind = iota + LatePatch + 1 // the class Found, which Entries[0] names, to be Made; Expected is its new name, if it has one
	NoConstructor                                    // in the class Found, to be Made
	ServiceRenamed                                   // the type Found is now Expected
	AbsentLibrary                                    // Found, on the ABIs in Entries, of Count in all; the library Expected needs it, or else code
	RenamedNative                                    // the library Expected has the functions for the methods in Entries of the class Found
	NativeCopies                                     // of the library Found, in the two AARs that Entries name
)

// MostDexFiles is how many dex files Android 5 loads from one package.
const MostDexFiles = 99
