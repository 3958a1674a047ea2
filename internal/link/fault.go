package link

import (
	"cmp"
	"slices"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	abstractMethod       = "AbstractMethodError"
	bootstrapMethod      = "BootstrapMethodError"
	classCast            = "ClassCastException"
	classCircularity     = "ClassCircularityError"
	classNotFound        = "ClassNotFoundException"
	illegalAccess        = "IllegalAccessError"
	incompatibleChange   = "IncompatibleClassChangeError"
	instantiation        = "InstantiationError"
	linkageError         = "LinkageError"
	noClassDefFound      = "NoClassDefFoundError"
	noSuchField          = "NoSuchFieldError"
	noSuchMethod         = "NoSuchMethodError"
	securityException    = "SecurityException"
	serviceConfiguration = "ServiceConfigurationError"
	verifyError          = "VerifyError"
)

// Kind sorts faults by their sort of cause.
type Kind uint8

// The kinds.
const (
	// MissingClass is a class that the loader does not find.
	MissingClass Kind = iota
	// Rejected is a class that is found, in a copy that cannot be defined.
	Rejected
	// MissingMember is a field or method that the class lacks.
	MissingMember
	// Incompatible is a class or member of the wrong sort, or out of reach.
	Incompatible
	// Unimplemented is a method that is called on a class which has no body for it that may run.
	Unimplemented
	// SplitAccess is package access between two loaders.
	SplitAccess
	// Constraint is a descriptor that means different classes to its two sides.
	Constraint
	// TwoIdentities is an object of one loader's class, used as another's.
	TwoIdentities
	// SplitProtection is a package whose jars are sealed or signed differently.
	SplitProtection
	// MalformedServiceFile is a list of providers that ServiceLoader refuses to read.
	MalformedServiceFile
)

// Identity is what stays the same about a Fault when its graph changes.
type Identity struct {
	Throws string
	// Loader defines From, the class that refers. From is zero for a root.
	Loader string
	From   model.Name
	Method model.Member // zero if the declaration of From fails
	Class  model.Name
	Member model.Member
}

// Fault is something that the runtime throws if execution gets there.
type Fault struct {
	Identity
	Kind   Kind
	Reason string
	// Source holds From, or the file NamedBy, which names Class.
	Source  *model.Source
	NamedBy string
	// Own and Provided describe From.
	Own, Provided bool
	// Target holds Class; it is nil if the platform does, or nothing.
	Target     *model.Source
	OnPlatform bool
	// Suspects are the classes of which another copy might not fail.
	Suspects []model.Name
	// Expected is the type that a value of Class is used as, if that is the fault.
	Expected model.Name
	// Gap is set where Android lacks the class API or a member of it. Since is the first level that has it, if one does.
	Gap   Gap
	API   model.Name
	Since int
	// Doubtful says that it depends on something that cannot be known.
	Doubtful bool
	// AtStartup says that the deployable cannot start.
	AtStartup bool

	// It is thrown at site if that and all of needs are reached; for a cast, one of them.
	site  point
	needs []point
	// broken is the class whose supertype is at fault, where the verifier needs a class that does not load.
	broken classKey
	// service is set for what ServiceLoader finds, and byName for what other reflection does.
	service model.Name
	byName  bool
}

// point is a method, or a stage in the life of a class.
type point struct {
	classKey
	at int32
}

// The stages, in place of a method's position.
const (
	Loaded int32 = -1 - iota
	Linked
)

// fault starts a Fault of from, in one of its methods or at one of its stages.
func (k *Linker) fault(from *class, at int32, kind Kind, throws string, culprit *class, reason string) *Fault {
	f := &Fault{
		Identity: Identity{Throws: throws, Loader: k.loaderName(from.space), From: from.name, Class: culprit.name},
		Kind:     kind, Reason: reason, Source: from.found.Source, Own: from.IsOwn(), Provided: from.IsProvided(),
		Target: culprit.found.Source, OnPlatform: culprit.OnPlatform(), site: point{from.classKey, at},
	}
	if at >= 0 {
		f.Method = bare(from.Methods[at])
	}
	if kind == MissingClass {
		f.API = culprit.name
		f.Gap, f.Since = k.classGap(culprit.name)
	}
	if kind == Incompatible && culprit.OnPlatform() {
		// A hidden class may have had the name of a later API.
		const sort = model.Public | model.Final | model.Interface
		k.dateFault(f, culprit, func(later *class) bool { return later.name == culprit.name && (later.Access^culprit.Access)&sort != 0 })
	}
	f.suspect(culprit)
	return f
}

func bare(m model.Member) model.Member { return model.Member{Name: m.Name, Desc: m.Desc} }

// suspect adds a class and its supertypes.
func (f *Fault) suspect(c *class) {
	f.Suspects = append(f.Suspects, c.name)
	if c.err == nil {
		for _, s := range c.Supertypes() {
			f.Suspects = append(f.Suspects, s.name)
		}
	}
}

// Compare is a total order that does not depend on how the work was shared out.
func (a Identity) Compare(b Identity) int {
	switch {
	case a.Class != b.Class:
		return symbol.Compare(a.Class, b.Class)
	case a.Member != b.Member:
		return CompareMembers(a.Member, b.Member)
	case a.From != b.From:
		return symbol.Compare(a.From, b.From)
	}
	return cmp.Or(CompareMembers(a.Method, b.Method), cmp.Compare(a.Throws, b.Throws), cmp.Compare(a.Loader, b.Loader))
}

// CompareMembers orders them by name and descriptor.
func CompareMembers(a, b model.Member) int {
	if a.Name != b.Name {
		return symbol.Compare(a.Name, b.Name)
	}
	return symbol.Compare(a.Desc, b.Desc)
}

// distinct merges the faults of one method that have one Identity.
func distinct(faults []*Fault) []*Fault {
	if len(faults) < 2 {
		return faults
	}
	first := make(map[Identity]*Fault, len(faults))
	return slices.DeleteFunc(faults, func(f *Fault) bool {
		kept, repeated := first[f.Identity]
		if !repeated {
			first[f.Identity] = f
			return false
		}
		if f.site.at == Linked {
			*kept = *f // the verifier comes first, and no handler of the method helps
		} else if kept.site.at != Linked {
			kept.Doubtful = kept.Doubtful && f.Doubtful
		}
		return true
	})
}

// IsOfArrangement reports whether loaders, signatures or service files are at fault, whatever was compiled against what.
func (f *Fault) IsOfArrangement() bool {
	return f.Kind >= SplitAccess || f.service != 0 && f.Kind != MissingClass || f.From == 0
}
