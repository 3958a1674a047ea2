package model

import "strings"

// Convention says how a library of Android finds classes to make by reflection. It is data in rules.toml.
type Convention struct {
	Reason string `toml:"reason"`
	// MetaData is the value of each <meta-data> whose name is such a class, after NamePrefix.
	MetaData   string `toml:"meta-data"`
	NamePrefix string `toml:"name-prefix"`
	// For an abstract class that Extends this one, it makes the class of the same name with the Suffix.
	Extends string `toml:"extends"`
	Suffix  string `toml:"suffix"`
	// Class is one that it makes if it is there.
	Class string `toml:"class"`
	// Parameters are the classes that the constructor takes.
	Parameters []string `toml:"parameters"`
	// Throws is the simple name of what the app dies of.
	Throws string `toml:"throws"`
}

// MadeAs is what reflection makes a class as.
type MadeAs uint8

// The sorts of class that Android and its libraries make.
const (
	AsComponent MadeAs = iota
	AsView
	AsFragment
	// AsRegistered is named by <meta-data>, and AsGenerated has a name that a Convention knows or derives.
	AsRegistered
	AsGenerated
)

// Making says how reflection makes a Root.
type Making struct {
	As MadeAs
	// Parameters are the classes that the constructor takes.
	Parameters []string
	Throws     string
	// Resources are the ids of those that name it.
	Resources []uint32
}

// Constructor returns the descriptor.
func (m *Making) Constructor() string {
	descriptor := "("
	for _, class := range m.Parameters {
		descriptor += "L" + ClassName(class).String() + ";"
	}
	return descriptor + ")V"
}

// Derive returns the name of the class that is made for an abstract one.
func (c Convention) Derive(abstract Name) Name {
	return ClassName(strings.ReplaceAll(abstract.String(), "$", "_") + c.Suffix)
}
