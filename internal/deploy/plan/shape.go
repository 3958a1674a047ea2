package plan

import (
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
)

// Shape is what an archive's content makes it.
type Shape int

// The shapes.
const (
	Plain Shape = iota
	BootArchive
	WebArchive
	EnterpriseArchive
)

// The descriptors of a war and of an ear.
const (
	WebXML         = "WEB-INF/web.xml"
	ApplicationXML = "META-INF/application.xml"
)

// ShapeOf tells an archive that brings its own loaders from a plain one.
func ShapeOf(a *archive.Archive) Shape {
	// Libraries are known to carry stray descriptors, so those alone decide nothing beside classes.
	describedBy := func(descriptor string) bool { return a.Has(descriptor) && !a.HasClasses() }
	isWar := func(name string) bool { return archive.HasExtension(name, ".war") }
	switch {
	case a.HasUnder("BOOT-INF/classes/"), a.HasUnder("BOOT-INF/lib/"):
		return BootArchive
	case a.HasUnder("WEB-INF/classes/"), a.HasUnder("WEB-INF/lib/"), describedBy(WebXML):
		if a.Attribute("Start-Class") != "" {
			return BootArchive
		}
		return WebArchive
	case describedBy(ApplicationXML), archive.HasExtension(strings.TrimRight(a.Name, `/\`), ".ear"),
		a.Format == archive.Zip && !a.HasClasses() && len(a.FilesIn("", isWar)) > 0:
		return EnterpriseArchive
	}
	return Plain
}

// IsImage reports whether an archive is a container image, as OCI lays one out or docker saves it.
func IsImage(a *archive.Archive) bool {
	isLayer := func(name string) bool {
		return archive.HasExtension(name, ".tar", ".gz") || strings.HasPrefix(name, "blobs/")
	}
	return a.Has("oci-layout") || a.Has("manifest.json") && a.Format == archive.Tar && a.First(isLayer) != "" && a.First(isPackage) == ""
}
