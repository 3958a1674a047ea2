package evidence

import (
	"fmt"

	"github.com/cldoctor/cldoctor/model"
)

// question is a Reference, without what does not change the answer.
type question struct {
	referrer     *library
	class        model.Name
	target       *model.Source
	missingClass bool
}

func differs(dependency model.Coordinates, format string, args ...any) Verdict {
	return Verdict{Differs: true, Dependency: dependency, Reason: fmt.Sprintf(format, args...)}
}

func asShipped(dependency model.Coordinates, format string, args ...any) Verdict {
	return Verdict{Dependency: dependency, Reason: fmt.Sprintf(format, args...)}
}

var unknown model.Coordinates

// Judge says whether the deployment differs from what the referrer was built for.
// Hidden copies and loader constraints are for the caller to weigh.
func (e *Evidence) Judge(r Reference) Verdict {
	j := e.jarOf[r.Source]
	if j == nil {
		return differs(unknown, "the deployment names it")
	}
	referrer := j.libraryOf(r.From)
	if e.IsOwn(r.Source, r.From) {
		return e.judgeOwn(referrer, r)
	}
	return e.verdicts.get(question{referrer, r.Class, r.Target, r.MissingClass}, func() Verdict {
		switch {
		case r.MissingClass:
			return e.judgeMissing(referrer, r.Class)
		case r.OnPlatform:
			return e.judgePlatform(r.Class)
		}
		return e.judgeMismatch(referrer, r)
	})
}

// judgeOwn lets own code off only where its jar says that it can do without a package that nothing has.
func (e *Evidence) judgeOwn(own *library, r Reference) Verdict {
	v := differs(unknown, "the application's own code needs it")
	if r.MissingClass && e.isBareDex(own.jar) && len(e.present().byPackage[r.Class.PackageText()]) == 0 {
		return asShipped(unknown, "nothing has the package %s, and a bare dex file does not tell its own code from its libraries", packageOf(r.Class))
	}
	if !r.MissingClass || own.jar.Size() == 0 || len(e.present().byPackage[r.Class.PackageText()]) > 0 {
		return v
	}
	if optional, found := declaredOptional(own, r.Class); found {
		return optional
	}
	if n := e.likeliest(own.needs(), r.Class); n != nil {
		// What an application calls provided, the deployment must provide.
		if n.present == nil && (n.Optional || !n.Required() && own.project().Licensed) {
			return e.judgeAbsent(n)
		}
		v.Dependency = n.Coordinates
	}
	return v
}

// isBareDex is true of dex that stands alone: no root is in it, and no host is there to supply what it lacks.
func (e *Evidence) isBareDex(j *jar) bool {
	return j.source.DexVersion != 0 && len(j.homes()) == 0 && j.loader.Parent == nil
}

// judgeMismatch is for a class that is there and does not fit. What it lacks may be a supertype's to give.
func (e *Evidence) judgeMismatch(referrer *library, r Reference) Verdict {
	j := e.jarOf[r.Target]
	if j == nil {
		return differs(unknown, "%s is not the class that %s was compiled against", r.Class.Binary(), referrer.title)
	}
	target := j.libraryOf(r.Class)
	v := compare(referrer, target)
	if v.Differs {
		return v
	}
	for _, base := range e.bases(j.loader, r.Class) {
		if inherited := compare(target, base); inherited.Differs && base != referrer {
			return inherited
		}
	}
	return v
}

// bases returns the libraries that hold a class's supertypes.
func (e *Evidence) bases(l *model.Loader, class model.Name) []*library {
	var libraries []*library
	seen := map[model.Name]bool{0: true}
	for queue := []model.Name{class}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		found := e.graph.Lookup(l, name)
		if j := e.jarOf[found.Source]; j != nil && found.Index >= 0 {
			libraries = append(libraries, j.libraryOf(name))
			if c, err := e.graph.Define(name, found); err == nil {
				queue = append(append(queue, c.Super), c.Interfaces...)
			}
		}
	}
	return libraries
}

// compare says whether a library that is present is the one that the referrer was built with.
func compare(referrer, target *library) Verdict {
	if referrer.jar.source.DexVersion != 0 {
		return differs(unknown, "the class or its package is there, in another version than the code was compiled against")
	}
	if referrer == target {
		return asShipped(unknown, "both ends belong to %s", referrer.title)
	}
	d, declared := referrer.declaration(target)
	known := target.Version != "" && referrer.Version != ""
	switch {
	case declared && target.isExactly(d):
		return asShipped(d.Coordinates, "%s declares %s, which is the version present", referrer.title, d.Coordinates)
	case declared && d.Version != "" && target.Version != "":
		return differs(d.Coordinates, "%s declares %s, and %s is present", referrer.title, d.Coordinates, target.Version)
	case known && referrer.isSibling(target) && referrer.Version == target.Version:
		return asShipped(target.Coordinates, "%s and %s belong to one release", referrer.title, target.title)
	}
	return differs(moduleOf(target.Coordinates), "%s was compiled against another version than %s", referrer.title, target.title)
}
