package plan

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// Role is what the deployables of a run make of an archive.
type Role uint8

// The roles.
const (
	// Placed is on a loader's path, or is a module of a deployable.
	Placed Role = 1 << iota
	// Alone is all that a deployable was drafted from.
	Alone
	// Started has its Main-Class as a root.
	Started
	// Understood has a runtime whose rules say what is loaded from it.
	Understood
)

// Mark gives the entries a role.
func (b *Builder) Mark(role Role, entries ...Entry) {
	for _, e := range entries {
		if b.roles[b.Identify(e.Archive)] |= role; role&Started != 0 {
			b.started = append(b.started, e.Archive)
		}
	}
}

// Excuse keeps an archive or a class directory that is left out by design from being refused.
func (b *Builder) Excuse(name string) { b.roles[name] |= Placed }

func (b *Builder) isPlaced(name string) bool {
	return (b.roles[name]|b.roles[b.RealPath(name)])&Placed != 0
}

// refuseLeftovers makes a Problem of the code in the inputs that no loader has.
// Without it a layout that cldoctor does not know would pass the gate.
func (b *Builder) refuseLeftovers() {
	for _, a := range b.started {
		b.refuseLaunched(a)
	}
	for _, a := range Unique(b.given) {
		if b.roles[b.Identify(a)]&Understood != 0 {
			continue
		}
		if left := b.leftIn(a); len(left) > 0 {
			b.refuse(a, left)
		} else if a.Format == archive.Directory || !IsWildcardJar(a.Name) {
			b.refuseMisplaced(a)
		}
	}
}

// leftIn returns the archives within an input that are meant to run, and that no loader has.
func (b *Builder) leftIn(a *archive.Archive) []string {
	classes := 0
	var left []string
	for e := range a.Entries() {
		if archive.IsClass(e.Name) {
			classes++
		} else if IsArchiveName(e.Name) && !MatchesAny(b.Config.List("resource-archives"), e.Name) {
			left = append(left, e.Name)
		}
	}
	if left == nil {
		return nil
	}
	role, shape, isJar := b.roles[b.Identify(a)], ShapeOf(a), a.Format == archive.Zip && IsWildcardJar(a.Name)
	isLibrary := isJar && shape == Plain && role&Started == 0 && (classes > 0 || role&Alone == 0)
	if isLibrary && classes > 0 && role&Alone == 0 {
		return nil // the JVM takes them for resources
	}
	var declared []string
	for _, attribute := range b.Config.List("nested-path-attributes") {
		declared = append(declared, strings.FieldsFunc(a.Attribute(attribute), func(r rune) bool { return strings.ContainsRune(" ,;", r) })...)
	}
	var all, meant []string
	nestedClasses := 0
	for _, name := range Unique(left) {
		inExplodedWar := shape == EnterpriseArchive && strings.Contains(name, ".war/")
		if inExplodedWar || b.isPlaced(a.NameOf(name)) {
			continue
		}
		count := codeIn(a, name)
		if count == 0 {
			continue
		}
		all, nestedClasses = append(all, name), nestedClasses+count
		isPlacedAsLibrary := MatchesAny(b.Config.List("library-folders"), name) || !isJar && !strings.Contains(name, "/")
		if slices.Contains(declared, name) || isPlacedAsLibrary && (!isLibrary || classes == 0) {
			meant = append(meant, name)
		}
	}
	if shape == EnterpriseArchive || !isLibrary && nestedClasses > classes {
		return all // it is a wrapper around them
	}
	return meant
}

// IsArchiveName reports whether a file may hold code, by its name.
func IsArchiveName(name string) bool {
	return isPackage(name) || archive.HasExtension(name, ".zip", ".rar", ".sar", ".nar", ".kar", ".hpi", ".jpi", ".tar", ".tgz") ||
		strings.Contains(path.Base(name), ".tar.") && archive.HasExtension(name, ".gz", ".bz2", ".xz", ".zst")
}

// codeIn counts the classes and archives in an entry. One that cannot be opened may hold any.
func codeIn(a *archive.Archive, name string) (count int) {
	nested, err := a.Nested(name)
	if err != nil || nested.Format == archive.Dex {
		return 1
	}
	for e := range nested.Entries() {
		if archive.IsClass(e.Name) || isPackage(e.Name) {
			count++
		}
	}
	return count
}

func (b *Builder) refuse(a *archive.Archive, left []string) {
	var instead []string
	for _, name := range left {
		switch {
		case IsWildcardJar(name):
			instead = append(instead, "'"+a.NameOf(path.Join(path.Dir(name), "*"))+"'")
		case isPackage(name), archive.HasExtension(name, ".zip"):
			instead = append(instead, "'"+a.NameOf(name)+"'")
		default:
			instead = append(instead, "the unpacked "+path.Base(name))
		}
	}
	advice := "add " + prose.Some(Unique(instead), 8)
	switch {
	case a.HasClasses() || ShapeOf(a) != Plain:
	case a.Format != archive.Directory:
		advice = "in its place pass " + prose.Some(Unique(instead), 8)
	default:
		advice += ", pass '" + a.NameOf("*") + "' for the jars at its top alone"
	}
	b.Fail(a.Name, fmt.Errorf("no loader has %s in it, so that code was not checked; %s, or list what never runs under [lists.resource-archives]",
		prose.Some(left, 3), advice))
}

// refuseLaunched covers a launcher that finds the application beside itself, by means other than Class-Path.
func (b *Builder) refuseLaunched(a *archive.Archive) {
	for _, line := range b.Config.List("launchers") {
		class, pattern, _ := strings.Cut(line, "=")
		if class != a.MainClass() || a.Name != a.File {
			continue
		}
		var left, instead []string
		for _, name := range FilesMatching(filepath.Dir(a.Name), []string{pattern}) {
			if !b.isPlaced(name) {
				left, instead = append(left, name), append(instead, "'"+filepath.Join(filepath.Dir(name), "*")+"'")
			}
		}
		if len(left) > 0 {
			b.Fail(a.Name, fmt.Errorf("it launches %s, so that code was not checked; add %s", prose.Some(left, 3), prose.Some(Unique(instead), 8)))
		}
	}
}

// refuseMisplaced covers an input that lies above the root of its classes, as target does above target/classes.
func (b *Builder) refuseMisplaced(a *archive.Archive) {
	if ShapeOf(a) != Plain {
		return
	}
	var roots []string
	for _, root := range ClassRoots(a) {
		if !b.isPlaced(a.NameOf(root)) {
			roots = append(roots, "'"+a.NameOf(root)+"'")
		}
	}
	if len(roots) > 0 {
		b.Fail(a.Name, fmt.Errorf("its packages start further down, so those classes were not checked; in its place pass %s", prose.Some(roots, 8)))
	}
}

// ClassRoots returns the folders, below an archive's top, at which packages start.
func ClassRoots(a *archive.Archive) (roots []string) {
	const mostRoots = 100
	sampled := map[string]bool{}
	for e := range a.Entries() {
		top, _, below := strings.Cut(e.Name, "/")
		if !below || !archive.IsClass(e.Name) || top == "META-INF" || strings.HasSuffix(e.Name, "-info.class") ||
			sampled[top] || len(roots) == mostRoots || slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(e.Name, root+"/") }) {
			continue
		}
		data, _ := a.Read(e.Name) // the scan reports a class that cannot be read
		if class, err := classfile.NewParser().Parse(data); err == nil {
			if root, found := strings.CutSuffix(e.Name, "/"+class.Name.String()+".class"); found {
				roots = append(roots, root)
				continue
			}
		}
		sampled[top] = true
	}
	return roots
}
