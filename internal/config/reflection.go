package config

import "cmp"

// mergeReflection lets a project's table replace the shipped one of its name.
func (f *file) mergeReflection(c, shipped *Config) {
	for name, convention := range c.Reflection {
		switch {
		case (convention.Extends == "") != (convention.Suffix == ""):
			f.failf(at("reflection", name), "extends and suffix need each other")
		case convention.MetaData+convention.Suffix+convention.Class == "":
			f.failf(at("reflection", name), "it needs meta-data, class, or extends and suffix")
		}
		convention.Throws = cmp.Or(convention.Throws, "ReflectiveOperationException")
		shipped.Reflection[name] = convention
	}
	c.Reflection = shipped.Reflection
}
