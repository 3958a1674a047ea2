package link

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// share is the classes of one package that one source contributes.
type share struct {
	source  *model.Source
	classes []model.Name
}

// sharedPackage is a package that several sources have, one of them sealed or signed.
type sharedPackage struct {
	space  spaceID
	shares []share
}

// protectedPackages holds for derived graphs too, since it counts hidden copies.
func (k *Linker) protectedPackages() (packages []sharedPackage) {
	if k.art {
		return nil
	}
	for id, s := range k.spaces {
		protected := map[string]int{}
		for _, e := range s.loader.Path {
			previous := "/"
			for i, name := range e.Source.Classes {
				pkg := name.PackageText()
				if _, known := protected[pkg]; pkg != previous && !known && e.Source.Content.Protection(i) != (model.Protection{}) {
					protected[pkg] = len(packages)
					packages = append(packages, sharedPackage{space: spaceID(id)})
				}
				previous = pkg
			}
		}
		if len(protected) > 0 {
			collectShares(s.loader, protected, packages)
		}
	}
	return slices.DeleteFunc(packages, func(p sharedPackage) bool { return len(p.shares) < 2 })
}

func collectShares(l *model.Loader, positions map[string]int, packages []sharedPackage) {
	for _, e := range l.Path {
		for _, name := range e.Source.Classes {
			at, wanted := positions[name.PackageText()]
			if !wanted {
				continue
			}
			p := &packages[at]
			if n := len(p.shares); n == 0 || p.shares[n-1].source != e.Source {
				p.shares = append(p.shares, share{source: e.Source})
			}
			last := &p.shares[len(p.shares)-1]
			last.classes = append(last.classes, name)
		}
	}
}

// ProtectionFaults reports each pair of sources that cannot both define classes of a package.
func (s *Survey) ProtectionFaults(isLoaded func(*Class) bool) (faults []*Fault) {
	for _, p := range s.facts.protected() {
		var defined []*class
		for _, share := range p.shares {
			if c := s.representative(p.space, share, isLoaded); c != nil {
				defined = append(defined, c)
			}
		}
		for i, second := range defined {
			for _, first := range defined[:i] {
				if why := clash(first, second); why != "" {
					f := s.linker.fault(second, Loaded, SplitProtection, securityException, first, why)
					f.needs, f.Suspects = []point{{first.classKey, Loaded}}, []model.Name{first.name, second.name}
					faults = append(faults, f)
				}
			}
		}
	}
	return faults
}

// representative returns a class that the share really defines, if possible one that is reached.
func (s *Survey) representative(id spaceID, share share, isLoaded func(*class) bool) (chosen *class) {
	for _, name := range share.classes {
		if c := s.linker.class(id, name); c.err == nil && c.space == id && c.found.Source == share.source {
			if isLoaded(c) {
				return c
			}
			if chosen == nil {
				chosen = c
			}
		}
	}
	return chosen
}

func clash(first, second *class) string {
	kind, pkg := first.found.Loader.Kind, first.name.Package().Binary()
	a, b := first.found.Source.Content.Protection(first.found.Index), second.found.Source.Content.Protection(second.found.Index)
	switch {
	case a.Sealed && !kind.IgnoresSealing:
		return fmt.Sprintf("%s seals the package %s", first.where(), pkg)
	case b.Sealed && !kind.IgnoresSealing:
		return fmt.Sprintf("%s seals the package %s", second.where(), pkg)
	case a.Signers != b.Signers && !kind.IgnoresSigners:
		return fmt.Sprintf("the signers of the package %s differ between %s and %s", pkg, first.where(), second.where())
	}
	return ""
}
