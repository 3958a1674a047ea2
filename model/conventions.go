package model

// Conventions say how code that no call leads to comes to run. They are data in rules.toml.
type Conventions struct {
	// Settings are globs of the resources whose text may name classes.
	Settings   []string
	Frameworks map[string]Framework
	// Reflection is how libraries of Android find classes, and CustomaryCopies are the device's classes that apps ship to no effect.
	Reflection      map[string]Convention
	CustomaryCopies Patterns
}

// Framework says how one finds, makes and calls classes. It applies wherever one of StartedBy is on a path.
// Classes and annotations have their binary names. An annotation also counts where another carries it.
type Framework struct {
	Reason string `toml:"reason"`
	// StartedBy are the classes whose initialisation means that it runs.
	StartedBy []string `toml:"started-by"`
	// RegisteringFiles are globs of files that list classes under the name of a type: as properties,
	// or one to a line under the file's name. They are made where code has that type's literal.
	RegisteringFiles []string `toml:"registering-files"`
	// RegisteringNames are globs of files that do so by their own name and their folder's.
	RegisteringNames []string `toml:"registering-names"`
	// StartingFiles are globs of files whose classes it makes whatever they are listed under.
	StartingFiles []string `toml:"starting-files"`
	// Tolerates are the types under which a class that fails is passed over.
	Tolerates []string `toml:"tolerates"`

	// Components mark the classes that it makes, Factories the methods that make further ones, Calls
	// the other methods that it calls, and Binds the classes whose setters it calls.
	Components []string `toml:"components"`
	Factories  []string `toml:"factories"`
	Calls      []string `toml:"calls"`
	Binds      []string `toml:"binds"`
	// Accepts are the types whose instances it looks into, though code makes them.
	Accepts []string `toml:"accepts"`
	// Imports name further classes to make.
	Imports []string `toml:"imports"`
	// Scans name packages, or classes in them, whose components it makes. Without any they mean the class's own.
	Scans []string `toml:"scans"`
	// IfPresent and IfAbsent name classes that must be there, or must not. Conditions test anything else.
	IfPresent  []string `toml:"if-present"`
	IfAbsent   []string `toml:"if-absent"`
	Conditions []string `toml:"conditions"`
	// ListsMembers says that it reflects on the members and the generic supertypes of all that it makes.
	ListsMembers bool `toml:"lists-members"`
}
