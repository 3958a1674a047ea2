package jvm

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/android"
	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// usage is what the deployables of a run make of the archives, each under its identity.
type usage struct {
	loaded map[string]bool
	// started has the jars whose Main-Class is a root, and alone those that are all of a deployable.
	started, alone map[string]bool
}

// refuseLeftovers makes a Problem of the code in the inputs that no loader has.
// Without it a layout that cldoctor does not know would pass the gate.
func (b *builder) refuseLeftovers() {
	u := usage{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, a := range b.placed {
		u.loaded[b.identify(a)] = true
	}
	for _, p := range b.plans {
		if len(p.inputs) == 1 {
			u.alone[b.identify(p.inputs[0].Archive)] = true
		}
		for _, a := range p.started {
			u.started[b.identify(a)] = true
			b.refuseLaunched(a, u)
		}
	}
	for _, a := range distinct(b.given) {
		if android.IsPackage(a) || android.IsAAR(a) {
			continue
		}
		if left := b.leftIn(a, u); len(left) > 0 {
			b.refuse(a, left)
		} else if a.Format == archive.Directory || !isWildcardJar(a.Name) {
			b.refuseMisplaced(a, u)
		}
	}
}

// leftIn returns the archives within an input that are meant to run, and that no loader has.
func (b *builder) leftIn(a *archive.Archive, u usage) []string {
	classes := 0
	var left []string
	for e := range a.Entries() {
		if isClassFile(e.Name) {
			classes++
		} else if isArchiveName(e.Name) && !matchesAny(b.Config.List("resource-archives"), e.Name) {
			left = append(left, e.Name)
		}
	}
	if left == nil {
		return nil
	}
	id, shape, isJar := b.identify(a), shapeOf(a), a.Format == archive.Zip && isWildcardJar(a.Name)
	isDeployed := slices.ContainsFunc(b.plans, func(p *plan) bool { return b.realPath(p.name) == id && p.reflective && !p.isJob })
	isLibrary := isJar && shape == plain && !u.started[id] && (classes > 0 || !u.alone[id])
	if isDeployed && shape != enterpriseArchive || isLibrary && classes > 0 && !u.alone[id] {
		return nil // its runtime is known, and takes them for resources
	}
	var declared []string
	for _, attribute := range b.Config.List("nested-path-attributes") {
		declared = append(declared, strings.FieldsFunc(a.Attribute(attribute), func(r rune) bool { return strings.ContainsRune(" ,;", r) })...)
	}
	var all, meant []string
	nestedClasses := 0
	for _, name := range distinct(left) {
		inExplodedWar := shape == enterpriseArchive && strings.Contains(name, ".war/")
		if inExplodedWar || u.loaded[entryName(a, name)] || a.Name == a.File && a.Format == archive.Directory && u.loaded[b.realPath(entryName(a, name))] {
			continue
		}
		count := codeIn(a, name)
		if count == 0 {
			continue
		}
		all, nestedClasses = append(all, name), nestedClasses+count
		isPlacedAsLibrary := matchesAny(b.Config.List("library-folders"), name) || !isJar && !strings.Contains(name, "/")
		if slices.Contains(declared, name) || isPlacedAsLibrary && (!isLibrary || classes == 0) {
			meant = append(meant, name)
		}
	}
	if shape == enterpriseArchive || !isLibrary && nestedClasses > classes {
		return all // it is a wrapper around them
	}
	return meant
}

func isArchiveName(name string) bool {
	return isPackage(name) || hasSuffixFold(name, ".zip", ".rar", ".sar", ".nar", ".kar", ".hpi", ".jpi", ".jmod", ".tar", ".tgz") ||
		strings.Contains(path.Base(name), ".tar.") && hasSuffixFold(name, ".gz", ".bz2", ".xz", ".zst")
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// codeIn counts the classes and archives in an entry. One that cannot be opened may hold any.
func codeIn(a *archive.Archive, name string) (count int) {
	nested, err := a.Nested(name)
	if err != nil || nested.Format == archive.Dex {
		return 1
	}
	for e := range nested.Entries() {
		if isClassFile(e.Name) || isPackage(e.Name) {
			count++
		}
	}
	return count
}

func (b *builder) refuse(a *archive.Archive, left []string) {
	var instead []string
	for _, name := range left {
		switch {
		case isWildcardJar(name):
			instead = append(instead, "'"+entryName(a, path.Join(path.Dir(name), "*"))+"'")
		case isPackage(name), hasSuffixFold(name, ".zip"):
			instead = append(instead, "'"+entryName(a, name)+"'")
		default:
			instead = append(instead, "the unpacked "+path.Base(name))
		}
	}
	advice := "add " + prose.Some(distinct(instead), 8)
	switch {
	case firstFile(a, isClassFile) != "" || shapeOf(a) != plain:
	case a.Format == archive.Zip:
		advice = "in its place pass " + prose.Some(distinct(instead), 8)
	default:
		advice += ", pass '" + entryName(a, "*") + "' for the jars at its top alone"
	}
	b.fail(a.Name, fmt.Errorf("no loader has %s in it, so that code was not checked; %s, or list what never runs under [lists.resource-archives]",
		prose.Some(left, 3), advice))
}

// refuseLaunched covers a launcher that finds the application beside itself, by means other than Class-Path.
func (b *builder) refuseLaunched(a *archive.Archive, u usage) {
	for _, line := range b.Config.List("launchers") {
		class, pattern, _ := strings.Cut(line, "=")
		if class != mainClass(a) || a.Name != a.File {
			continue
		}
		var left, instead []string
		for _, name := range filesMatching(filepath.Dir(a.Name), []string{pattern}) {
			if !u.loaded[b.realPath(name)] {
				left, instead = append(left, name), append(instead, "'"+filepath.Join(filepath.Dir(name), "*")+"'")
			}
		}
		if len(left) > 0 {
			b.fail(a.Name, fmt.Errorf("it launches %s, so that code was not checked; add %s", prose.Some(left, 3), prose.Some(distinct(instead), 8)))
		}
	}
}

// refuseMisplaced covers an input that lies above the root of its classes, as target does above target/classes.
func (b *builder) refuseMisplaced(a *archive.Archive, u usage) {
	if shapeOf(a) != plain {
		return
	}
	var roots []string
	sampled := map[string]bool{}
	for e := range a.Entries() {
		top, _, below := strings.Cut(e.Name, "/")
		if !below || sampled[top] || !isClassFile(e.Name) || top == "META-INF" || strings.HasSuffix(e.Name, "-info.class") {
			continue
		}
		sampled[top] = true
		data, _ := a.Read(e.Name) // the scan reports a class that cannot be read
		if class, err := classfile.NewParser().Parse(data); err == nil {
			if root, found := strings.CutSuffix(e.Name, "/"+class.Name.String()+".class"); found && !u.loaded[b.identify(a.Sub(root))] && !u.loaded[b.realPath(entryName(a, root))] {
				roots = append(roots, "'"+entryName(a, root)+"'")
			}
		}
	}
	if len(roots) > 0 {
		b.fail(a.Name, fmt.Errorf("its packages start further down, so those classes were not checked; in its place pass %s", prose.Some(roots, 8)))
	}
}

// distinct returns each item once, in the order of first appearance.
func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
