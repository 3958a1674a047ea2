package diagnose

import (
	"regexp"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// Failure is a fault with its consequence.
type Failure struct {
	*link.Fault
	link.Outcome
	Severity model.Severity
	// Cure is the hidden source that has what is needed, if one does.
	Cure *Party
	// Order is the source that must be listed first for it to fail; nil for the order at hand.
	Order *model.Source
	// Optional says that a library refers to a package which nothing has.
	Optional bool
	// Orphaned says that no root leads to it, and that its class has lost its outer class.
	Orphaned bool
}

// standing is the part of its report that ranks it.
func (f *Failure) standing() model.Failure {
	return model.Failure{Severity: f.Severity, Reachable: f.Reachable, Caught: f.Caught, Own: f.Own}
}

// Report describes it with the names that its classes had before they were shrunk.
func (f *Failure) Report(g *model.Graph) model.Failure {
	r := f.standing()
	r.Throws, r.Reason = f.Throws, f.Reason
	r.From, r.Method = g.ClassTitle(f.From, f.Source), g.MemberTitle(f.From, f.Method, f.Source)
	r.Class, r.Member = g.ClassTitle(f.Class, f.Source), g.MemberTitle(f.Class, f.Member, f.Source)
	for _, m := range f.Chain() {
		r.Chain = append(r.Chain, m.Title(g))
	}
	if f.Source != nil {
		r.Source = f.Source.Name
	}
	return r
}

// anonymousSuffix starts the names that compilers make up: Outer$1, Outer$$ExternalSyntheticLambda0.
var anonymousSuffix = regexp.MustCompile(`\$[$\d]`)

// isOrphan reports whether the failing class is an anonymous part of one that
// another loader's copy hides. The code that would use it never runs.
func (d *diagnosis) isOrphan(f *Failure) bool {
	at := anonymousSuffix.FindStringIndex(f.From.String())
	if at == nil {
		return false
	}
	outer := d.survey.Found(f.Loader, model.ClassName(f.From.String()[:at[0]]))
	return outer.Found() && (outer.Loader == nil || outer.Loader.Name != f.Loader)
}

// expected reports whether a failure that no conflict causes is nothing to report.
func (d *diagnosis) expected(f *Failure) bool {
	missing := f.Kind == link.MissingClass
	switch {
	case missing && d.graph.Optional.Match(f.Class):
		return true
	case f.Provided && (f.Target == nil || d.isProvided(f.Target)):
		// What a container does within itself is not the user's to change.
		return !thrown(f.Outcome) || f.Optional
	case d.graph.Platform.Runtime() != model.ART:
		return false
	}
	// The API is newer than the device, or than the tables.
	_, ofPlatform := d.graph.Platform.Package(f.Class.Package())
	return missing && ofPlatform && f.From != 0 || f.Kind == link.MissingMember && f.OnPlatform
}

// breaksRoot reports whether a root cannot be loaded for want of a supertype, which
// is then not optional. An Android manifest lists components that may never start.
func (d *diagnosis) breaksRoot(f *Failure) bool {
	return f.Method.Name == 0 && f.From != 0 && thrown(f.Outcome) && d.graph.Platform.Runtime() != model.ART && len(f.Chain()) == 0
}

func (d *diagnosis) isProvided(source *model.Source) bool {
	for _, l := range d.graph.AllLoaders() {
		if e := l.ElementOf(source); e != nil {
			return e.Provided
		}
	}
	return false
}

// hasPackage reports whether the platform or any input has a class of the same package.
func (d *diagnosis) hasPackage(class model.Name) bool {
	_, ofPlatform := d.graph.Platform.Package(class.Package())
	if d.packages == nil {
		d.packages = d.shippedPackages()
	}
	return ofPlatform || d.packages[class.PackageText()]
}

func (d *diagnosis) shippedPackages() map[string]bool {
	packages, previous := map[string]bool{}, "/"
	for _, l := range d.graph.AllLoaders() {
		for _, e := range l.Path {
			for _, name := range e.Source.Classes {
				if pkg := name.PackageText(); pkg != previous {
					packages[pkg], previous = true, pkg
				}
			}
		}
	}
	return packages
}
