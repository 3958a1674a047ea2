package code

// Caught is a set of the throwables that the linker predicts.
type Caught uint16

// The predicted throwables. Other stands for the remaining LinkageErrors.
const (
	NoClassDefFound Caught = 1 << iota
	NoSuchMethod
	NoSuchField
	AbstractMethod
	Instantiation
	IllegalAccess
	IncompatibleClassChange
	Verify
	ClassFormat
	UnsupportedClassVersion
	ClassCircularity
	Linkage
	ServiceConfiguration
	ClassCast
	Security
	ClassNotFound

	classChanges  = NoSuchMethod | NoSuchField | AbstractMethod | Instantiation | IllegalAccess | IncompatibleClassChange
	linkageErrors = classChanges | NoClassDefFound | Verify | ClassFormat | UnsupportedClassVersion | ClassCircularity | Linkage
)

var throwableNames = map[Caught]string{
	NoClassDefFound:         "NoClassDefFoundError",
	NoSuchMethod:            "NoSuchMethodError",
	NoSuchField:             "NoSuchFieldError",
	AbstractMethod:          "AbstractMethodError",
	Instantiation:           "InstantiationError",
	IllegalAccess:           "IllegalAccessError",
	IncompatibleClassChange: "IncompatibleClassChangeError",
	Verify:                  "VerifyError",
	ClassFormat:             "ClassFormatError",
	UnsupportedClassVersion: "UnsupportedClassVersionError",
	ClassCircularity:        "ClassCircularityError",
	Linkage:                 "LinkageError",
	ServiceConfiguration:    "ServiceConfigurationError",
	ClassCast:               "ClassCastException",
	Security:                "SecurityException",
	ClassNotFound:           "ClassNotFoundException",
}

var handlers = func() map[string]Caught {
	m := map[string]Caught{}
	for one, name := range throwableNames {
		m["java/lang/"+name] = one
	}
	m["java/util/ServiceConfigurationError"] = ServiceConfiguration
	m["java/lang/IncompatibleClassChangeError"] = classChanges
	m["java/lang/ClassFormatError"] = ClassFormat | UnsupportedClassVersion
	m["java/lang/LinkageError"] = linkageErrors
	m["java/lang/Error"] = linkageErrors | ServiceConfiguration
	m["java/lang/ReflectiveOperationException"] = ClassNotFound
	m["java/lang/RuntimeException"] = ClassCast | Security
	m["java/lang/Exception"] = ClassCast | Security | ClassNotFound
	m["java/lang/Throwable"] = ^Caught(0)
	return m
}()

// CaughtBy returns what a handler of the given class catches. Parsers leave out
// finally blocks and handlers that throw their exception again.
func CaughtBy(handler string) Caught { return handlers[handler] }

// Throwable returns the throwable with the given simple name.
func Throwable(simpleName string) Caught {
	for one, name := range throwableNames {
		if name == simpleName {
			return one
		}
	}
	return 0
}

// String returns the simple name of a single throwable.
func (c Caught) String() string { return throwableNames[c] }
