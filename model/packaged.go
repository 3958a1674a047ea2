package model

// Packaged is what the Content of a jar or a class directory knows beyond its classes and resources.
type Packaged interface {
	// Size is the length of the jar's file; zero for a directory.
	Size() int64
	// Attribute returns a main attribute of the manifest; empty if there is none.
	Attribute(name string) string
	// ClassSize is the length of the class file of Source.Classes[index].
	ClassSize(index int) int64
	// Has reports whether there is an entry of this name.
	Has(name string) bool
	// Metadata returns an entry that the runtime never reads; nil if it is absent, huge or damaged.
	Metadata(name string) []byte
	// ModuleInfo returns a module-info.class, of any release; nil if there is none.
	ModuleInfo() []byte
}
