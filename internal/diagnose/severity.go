package diagnose

import (
	"regexp"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// severity is the table of docs/severity.md: the first row that fits decides.
func (d *Diagnosis) severity(f *Failure) model.Severity {
	switch {
	case f.AtStartup:
		return model.Error
	case f.Caught, f.Optional, !f.Reachable && d.isOrphan(f):
		return model.Note
	case f.Reachable && (!f.Doubtful || f.Cure != nil):
		return model.Error
	case !d.graph.RootsComplete && (f.Cure != nil || f.Kind == link.Constraint):
		return model.Error
	case f.Kind == link.MissingClass && !f.Reachable:
		return model.Note
	}
	return model.Warning
}

// anonymousSuffix starts the names that compilers make up: Outer$1, Outer$$ExternalSyntheticLambda0.
var anonymousSuffix = regexp.MustCompile(`\$[$\d]`)

// isOrphan reports whether the failing class is an anonymous part of one that
// another loader's copy hides. The code that would use it never runs.
func (d *Diagnosis) isOrphan(f *Failure) bool {
	at := anonymousSuffix.FindStringIndex(f.From.String())
	if at == nil {
		return false
	}
	outer := d.survey.Found(f.Loader, model.ClassName(f.From.String()[:at[0]]))
	return outer.Found() && (outer.Loader == nil || outer.Loader.Name != f.Loader)
}

// expected reports whether a failure that no conflict causes is nothing to report.
func (d *Diagnosis) expected(f *Failure) bool {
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
func (d *Diagnosis) breaksRoot(f *Failure) bool {
	return f.Method.Name == 0 && f.From != 0 && thrown(f.Outcome) && d.graph.Platform.Runtime() != model.ART && len(f.Chain()) == 0
}

func (d *Diagnosis) isProvided(source *model.Source) bool {
	for _, l := range d.graph.AllLoaders() {
		if e := l.ElementOf(source); e != nil {
			return e.Provided
		}
	}
	return false
}

// hasPackage reports whether the platform or any input has a class of the same package.
func (d *Diagnosis) hasPackage(class model.Name) bool {
	_, ofPlatform := d.graph.Platform.Package(class.Package())
	return ofPlatform || d.packages()[class.PackageText()]
}

func (d *Diagnosis) shippedPackages() map[string]bool {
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

// Severity is the highest among the copies and the failures.
func (d *Diagnosis) Severity(c *Conflict) model.Severity {
	severity := model.Warning
	switch {
	case c.Sort == Duplicate && d.graph.ToDex, c.Sort == TooNew && !d.graph.PlatformGuessed:
		return model.Error
	case c.Difference == model.Identical, c.Sort == Duplicate && c.Parties[0].Source == nil:
		severity = model.Note
	}
	return Worst(severity, c.Failures)
}

// Worst returns the highest of a severity and those of the failures.
func Worst(severity model.Severity, failures []*Failure) model.Severity {
	for _, f := range failures {
		if f.Severity.Rank() > severity.Rank() {
			severity = f.Severity
		}
	}
	return severity
}

// DefectSeverity is that of a defect by itself, without the failures that follow from it.
func DefectSeverity(d model.Defect) model.Severity {
	switch {
	case d.Stops():
		return model.Error
	case d.Kind == model.CodeInAssets:
		return model.Note
	}
	return model.Warning
}
