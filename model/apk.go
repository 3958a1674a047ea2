package model

import (
	"github.com/cldoctor/cldoctor/internal/format/r8map"
)

// APK is one entry of a dex path: an APK, a module of a bundle or a bare dex file.
type APK struct {
	// Artifact has its entries, and Input is the file that the user named.
	*Artifact
	Input   *Artifact
	Sources []*Source
	// Mapping has the original names of its classes. A nil Mapping renames nothing.
	Mapping *r8map.Mapping
	// Package and Split are the manifest's.
	Package, Split string
	// TargetSDK is zero if no manifest gives it.
	TargetSDK int
	// IsTest says that it instruments an app, and IsPatch that it is meant to replace an app's classes.
	IsTest, IsPatch bool
	// BuildsOn has those with which it was shrunk, or whose mapping it applies.
	BuildsOn []*APK
	// Includers has, for the id of a resource, those of the layouts and navigation graphs that point to it.
	Includers map[uint32][]uint32
}

// Find returns the copy of a class that a loader of this APK alone would take.
func (k *APK) Find(class Name) (Copy, bool) {
	for _, s := range k.Sources {
		if c, found := s.Find(class); found {
			return c, true
		}
	}
	return Copy{}, false
}

// Origin is the library that a class came from; its Library is empty if that is unknown.
type Origin struct {
	Library string
	// GuessedFrom is the class's package, if nothing else speaks for the library.
	GuessedFrom string
}

// Certain reports whether the library is known and no guess.
func (o Origin) Certain() bool { return o.Library != "" && o.GuessedFrom == "" }
