package model

import "strconv"

// Runtime is the kind of virtual machine.
type Runtime uint8

// The runtimes.
const (
	JVM Runtime = iota
	ART
)

// Tier says which of the runtime's own loaders defines a platform class.
type Tier uint8

// The tiers, in delegation order. Android has only BootTier. On JDK 8
// PlatformTier is the extension loader.
const (
	NoTier Tier = iota
	BootTier
	PlatformTier
	AppTier
)

// Package describes a package of the platform.
type Package struct {
	Module   string // empty before JDK 9 and on Android
	Tier     Tier
	Exported bool // to every module; always true where there are no modules
}

// Platform is the set of classes that a JDK or a device brings. On JDK 9 and
// later it is that of a class-path application: unresolved modules are left out.
// It is safe for concurrent use.
type Platform interface {
	Runtime() Runtime
	// Level is the Java release or the Android API level.
	Level() int
	// Locate is cheap, and returns NoTier for a class that the platform lacks.
	Locate(class Name) Tier
	// Class returns the same pointer every time; nil if there is no such class.
	Class(class Name) *Class
	Package(pkg Name) (Package, bool)
}

// PlatformSource is how reports name the platform, as a source and as a loader.
const PlatformSource = "platform"

// PlatformName returns "jdk 17" or "android 34".
func PlatformName(p Platform) string {
	if p.Runtime() == ART {
		return "android " + strconv.Itoa(p.Level())
	}
	return "jdk " + strconv.Itoa(p.Level())
}
