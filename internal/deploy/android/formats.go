package android

import (
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
)

// format is what an archive's content makes it.
type format int

const (
	otherFormat format = iota
	dexFormat          // a dex file, or a zip of them with no manifest
	apkFormat
	bundleFormat
	setFormat // .apks, .xapk or .apkm
	aarFormat
)

const (
	moduleManifest = "manifest/" + manifestName
	baseModule     = "base"
	aarClasses     = "classes.jar"
)

// IsPackage reports whether an archive is finished Android code: a dex file, a
// zip of them, an APK, an app bundle or a set of APKs.
func IsPackage(a *archive.Archive) bool {
	f := formatOf(a)
	return f != otherFormat && f != aarFormat
}

// IsAAR reports whether an archive is an Android library.
func IsAAR(a *archive.Archive) bool { return formatOf(a) == aarFormat }

func formatOf(a *archive.Archive) format {
	switch a.Format {
	case archive.Dex:
		return dexFormat
	case archive.Directory:
		return otherFormat
	}
	var hasDex, hasClasses, hasAPK, hasManifest, hasModule, hasLibraryFile bool
	for e := range a.Entries() {
		if archive.IsClass(e.Name) {
			hasClasses = true
			continue
		}
		switch folder, name := path.Split(e.Name); {
		case strings.HasSuffix(name, ".apk"):
			hasAPK = hasAPK || slices.Contains(setFolders, folder)
		case folder != "":
			hasModule = hasModule || e.Name == baseModule+"/"+moduleManifest
		default:
			hasDex = hasDex || strings.HasSuffix(name, ".dex")
			hasManifest = hasManifest || name == manifestName
			hasLibraryFile = hasLibraryFile || name == aarClasses || name == "R.txt"
		}
	}
	switch {
	case hasModule:
		return bundleFormat
	case hasManifest && hasDex:
		return apkFormat
	case hasClasses: // the SDK's android.jar has a manifest, and some jars carry dex as a resource
		return otherFormat
	case hasManifest && hasLibraryFile, !hasDex && strings.EqualFold(path.Ext(a.Name), ".aar") && (hasManifest || hasLibraryFile):
		return aarFormat
	case hasManifest:
		return apkFormat
	case hasDex:
		return dexFormat
	case hasAPK:
		return setFormat
	}
	return otherFormat
}
