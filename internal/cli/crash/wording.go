package crash

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/r8map"
)

// symptom is what a throwable says about a class, whatever its wording.
type symptom uint8

const (
	incompatible symptom = iota
	missingClass
	missingMember
	unimplemented
	inaccessible
	twoIdentities
	badCast
	rejectedFile
	badPackage
	badProvider
	failedInitialiser
	unlinked
)

var meanings = map[symptom]string{
	incompatible:      "the code was compiled against another version of a class than the one that is loaded",
	missingClass:      "the loader of the code that needs the class cannot see it",
	missingMember:     "the copy of the class that is loaded lacks the member; the code was compiled against another version",
	unimplemented:     "the class was compiled against another version of its supertype, and has no body for the method",
	inaccessible:      "access was narrowed in the version that is loaded, a module forbids it, or one package is spread over two loaders",
	twoIdentities:     "two loaders each define a class of this name, and to the runtime these are unrelated types",
	badCast:           "the object is not of that type; a conflict is behind it only if one of the two classes has several copies",
	rejectedFile:      "the runtime finds the class file and refuses it",
	badPackage:        "the runtime refuses the package: it is prohibited, or sealed, signed or owned by another jar",
	badProvider:       "a service file names a provider that its loader cannot use",
	unlinked:          "no link broke, but a library found its providers, its files or its siblings other than it expects",
	failedInitialiser: "the class's static initialiser failed earlier; the first error in the log has the cause",
}

// A wording is one form of a throwable's message. Its pattern sees methods as
// class files spell them, and may have the groups class, other, member and package.
type wording struct {
	pattern *regexp.Regexp
	symptom symptom
}

// throwable has the symptom of a message that no wording fits. The first wording that fits counts.
type throwable struct {
	symptom  symptom
	wordings []wording
}

const (
	identifier = `[\pL\pN\pM_$-]+`
	qualified  = identifier + `(?:[./]` + identifier + `)*`
	// A class is named in Java's way, in the class file's, or by a descriptor.
	typeName   = `\[*` + qualified + `;?(?:\[\])*`
	memberName = `(?:` + identifier + `|<init>|<clinit>)`
	descriptor = `\([^()\s]*\)\[*(?:L[^;\s]+;|[A-Z])`
	lambdaTail = `(?:\.0x\w+)?`
)

var placeholders = strings.NewReplacer(
	"CLASS", `(?P<class>`+typeName+`)`+lambdaTail,
	"OTHER", `(?P<other>`+typeName+`)`+lambdaTail,
	"METHOD", `(?P<member>`+memberName+descriptor+`)`,
	"NAME", `(?P<member>`+memberName+`)`,
	// A name that is a whole message may be followed by what a wrapper or a container adds.
	"END", `(?:$|[;,:"')\]]| [^a-z]| not found| from )`,
	"PACKAGE", `(?P<package>`+qualified+`)`,
)

func says(s symptom, patterns ...string) []wording {
	wordings := make([]wording, len(patterns))
	for i, pattern := range patterns {
		wordings[i] = wording{regexp.MustCompile(placeholders.Replace(pattern)), s}
	}
	return wordings
}

func usually(s symptom, patterns ...string) throwable { return throwable{s, says(s, patterns...)} }

func (t throwable) unless(s symptom, patterns ...string) throwable {
	return throwable{t.symptom, append(says(s, patterns...), t.wordings...)}
}

var changedSupertype = []string{
	`class OTHER has interface CLASS as super class`,
	`class OTHER (?:can not implement|cannot (?:inherit from|implement|extend) \w+ (?:class|interface)) CLASS`,
	`class OTHER is not a permitted subclass of CLASS`,
	`class OTHER overrides final method CLASS\.METHOD`,
	`class OTHER overrides final method NAME\.\(`,
	`Superclass CLASS of OTHER is`,
	`Class OTHER implements non-interface class CLASS`,
}

func throwables() map[string]throwable {
	return map[string]throwable{
		"NoClassDefFoundError": usually(missingClass, `Failed resolution of: CLASS`, `^CLASSEND`).
			unless(failedInitialiser, `Could not initialize class CLASS`, `<clinit> failed for class CLASS`).
			unless(rejectedFile, `^CLASS \(wrong name: OTHER\)`),
		"ClassNotFoundException": usually(missingClass, `Didn't find class "CLASS"`, `^CLASSEND`),
		"NoSuchMethodError": usually(missingMember,
			`[Nn]o (?:\w+ )?method METHOD in class CLASS`, `no (?:non-)?static method "CLASS\.?METHOD`,
			`CLASS: method '?METHOD`, `CLASS\.METHOD`, `^CLASS\.NAME$`, `^NAME$`),
		"NoSuchMethodException": usually(missingMember, `^CLASS\.NAME(?:\(| \[)`),
		"NoSuchFieldError": usually(missingMember,
			`No (?:\w+ )?field NAME of type \S+ in class CLASS`, `Class CLASS does not have member field '\S+ NAME'`,
			`^CLASS\.NAME$`, `^NAMEEND`),
		"NoSuchFieldException": usually(missingMember, `No field NAME in class CLASS`, `^NAME$`),
		"AbstractMethodError": usually(unimplemented,
			`Receiver class OTHER does not define .* method '?(?:abstract )?METHOD'? of (?:interface|abstract class|class) CLASS`,
			`abstract method "CLASS\.METHOD"(?: on receiver java\.lang\.Class<OTHER)?`, `CLASS\.METHOD`, `CLASS\.NAME`),
		"InstantiationError": usually(incompatible, `^CLASS`),
		"IllegalAccessError": usually(inaccessible,
			`(?:class OTHER )?tried to access (?:\w+ )*method '?CLASS\.METHOD`, `(?:class OTHER )?tried to access (?:\w+ )*field CLASS\.NAME`,
			`(?:tried|failed) to access class CLASS from class OTHER`, `class OTHER cannot access its (?:abstract )?super\w+ CLASS`,
			`class OTHER \(.*\) cannot access class CLASS`, `final field CLASS\.NAME attempted`,
			`Illegal class access:? \(?'OTHER' attempting to access 'CLASS'`,
			`Method 'CLASS\.METHOD' is inaccessible to class 'OTHER'`, `[Ff]ield '(?:\S+ )?CLASS\.NAME' (?:is inaccessible to class 'OTHER'|cannot be written)`,
			`(?:Class|Interface) CLASS (?:extended|implemented) by class OTHER is inaccessible`),
		"IncompatibleClassChangeError": usually(incompatible,
			`Found (?:class|interface) CLASS, but`,
			`Class '?CLASS'? does not implement (?:the requested )?interface '?OTHER`,
			`Conflicting default methods: CLASS\.NAME OTHER\.`, `Type OTHER is not a nest member of CLASS`,
			`[Mm]ethod '?CLASS\.METHOD`, `static field CLASS\.NAME`, `Expected '(?:\S+ )?CLASS\.NAME' to be`).
			unless(incompatible, changedSupertype...),
		"VerifyError": usually(incompatible,
			`Type 'CLASS' \(.*\) is not assignable to 'OTHER'`,
			`has type (?:\w+ )?Reference: CLASS but expected (?:\w+ )?Reference: OTHER`,
			`returning '(?:\w+ )?Reference: CLASS', but expected from declaration '(?:\w+ )?Reference: OTHER'`,
			`Verifier rejected class OTHER`, `\(class: OTHER, method`).
			unless(incompatible, changedSupertype...),
		"LinkageError": usually(incompatible, `Method OTHER\.METHOD overrides final method in class CLASS`).
			unless(missingClass, `While checking class OTHER method .* Failed to resolve (?:arg \d+|return) type CLASS`).
			unless(twoIdentities,
				`different Class objects for (?:the )?type CLASS`, `resolved type, CLASS, have different`,
				`wants to load (?:abstract )?\w+ CLASS`, `different type with name "CLASS"`,
				`Class OTHER method .* resolves differently in .* mismatch: (?:java\.lang\.Class<)?CLASS`,
				`Class OTHER method .* resolves differently in`),
		"ClassCastException": usually(badCast,
			`(?:class )?(?:[\w.]+/)?OTHER cannot be cast to (?:class )?(?:[\w.]+/)?CLASS`, `Cannot cast OTHER to CLASS`),
		"UnsupportedClassVersionError": usually(rejectedFile, `not enabled for CLASS`, `^CLASS (?:has been|:|\(class file)`),
		"ClassFormatError":             usually(rejectedFile, `(?:in|of) class file CLASS`),
		"ClassCircularityError":        usually(incompatible, `Class CLASS (?:extends|implements) itself`, `^CLASS$`),
		"ServiceConfigurationError":    usually(badProvider, `^OTHER: (?:Provider )?CLASS (?:not |could not|Unable)`),
		// These two have other uses, so that only a known wording counts.
		"SecurityException": usually(badPackage,
			`Prohibited package name: PACKAGE`, `sealing violation: (?:can't seal )?package PACKAGE`,
			`class "CLASS"'s signer information`, `digest error for CLASS\.class`, `Invalid signature file digest`),
		"ResolutionException": usually(badPackage, `(?:export|contains) package PACKAGE`),
	}
}

// read fills in what the message and the details below it say, and reports
// whether a class conflict can be the cause.
func (c *Crash) read(details string) bool {
	kind := patterns().throwables[c.Throws]
	text := withDescriptors(c.Message)
	if c.Throws == "VerifyError" {
		text += details
		if match := patterns().verifiedMethod.FindStringSubmatch(text); match != nil {
			c.frames = slices.Insert(c.frames, 0, className(match[1])+"."+match[2])
		}
	}
	if len(c.frames) > 0 {
		c.At = c.frames[0]
	}
	c.symptom = kind.symptom
	fits := slices.ContainsFunc(kind.wordings, func(w wording) bool { return c.take(w, text) })
	if c.symptom == badCast && fits && c.Class == c.other {
		c.symptom, c.other = twoIdentities, ""
	}
	if match := patterns().declaration.FindStringSubmatch(text); match != nil && className(match[1]) == c.Class {
		c.LoadedFrom = match[2]
	}
	return fits || c.symptom != badPackage
}

func (c *Crash) take(w wording, text string) bool {
	match := w.pattern.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	group := func(name string) string {
		if i := w.pattern.SubexpIndex(name); i >= 0 {
			return match[i]
		}
		return ""
	}
	c.symptom, c.Member, c.pkg = w.symptom, group("member"), className(group("package"))
	c.Class, c.other = className(group("class")), className(group("other"))
	return true
}

// className returns the binary name of a class or of an array's element.
func className(name string) string {
	name = strings.TrimLeft(strings.TrimRight(name, "[]"), "[")
	if inner, closed := strings.CutSuffix(name, ";"); closed {
		name = strings.TrimPrefix(inner, "L")
	}
	// The classes of lambdas have an address for a name.
	if host, _, isLambda := strings.Cut(name, "$$Lambda"); isLambda {
		name = host
	}
	return strings.ReplaceAll(name, "/", ".")
}

// withDescriptors respells each "void p.C.m(int)" as "p.C.m(I)V", as JDK 8 prints it.
func withDescriptors(message string) string {
	pattern := patterns().javaMethod
	return pattern.ReplaceAllStringFunc(message, func(method string) string {
		match := pattern.FindStringSubmatch(method)
		var parameters strings.Builder
		for parameter := range strings.FieldsFuncSeq(match[3], func(r rune) bool { return r == ',' || r == ' ' }) {
			parameters.WriteString(r8map.TypeDescriptor(parameter))
		}
		return match[2] + "(" + parameters.String() + ")" + r8map.TypeDescriptor(match[1]) + match[4]
	})
}
