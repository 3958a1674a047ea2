package classgen

// Module is what a module-info.class declares.
type Module struct {
	Name string
	// Requires and Optional name modules; the second are static.
	Requires, Optional []string
	// Exports go to every module, and Qualified to java.base alone. Packages has them all.
	Exports, Qualified, Packages []string
	// Uses names services, and Provides gives a service and its provider.
	Uses     []string
	Provides [][2]string
	// Incubating keeps it from being resolved by default.
	Incubating bool
}

// File returns module-info.class.
func (m Module) File() File {
	const isModule, static, tagModule, tagPackage = 0x8000, 0x40, 19, 20
	c := New("module-info").Flags(isModule).Extends("").Release(9)
	c.attribute("Module", func(p *pool) []byte {
		module := func(name string) int { return p.entry(tagModule, p.utf8(name)) }
		out := u2(nil, module(m.Name), 0, 0, len(m.Requires)+len(m.Optional))
		for _, name := range m.Requires {
			out = u2(out, module(name), 0, 0)
		}
		for _, name := range m.Optional {
			out = u2(out, module(name), static, 0)
		}
		out = u2(out, len(m.Exports)+len(m.Qualified))
		for _, name := range m.Exports {
			out = u2(out, p.entry(tagPackage, p.utf8(internal(name))), 0, 0)
		}
		for _, name := range m.Qualified {
			out = u2(out, p.entry(tagPackage, p.utf8(internal(name))), 0, 1, module("java.base"))
		}
		out = u2(append(u2(out, 0), p.classList(m.Uses)...), len(m.Provides))
		for _, pair := range m.Provides {
			out = u2(out, p.class(pair[0]), 1, p.class(pair[1]))
		}
		return out
	})
	c.attribute("ModulePackages", func(p *pool) []byte {
		out := u2(nil, len(m.Packages))
		for _, name := range m.Packages {
			out = u2(out, p.entry(tagPackage, p.utf8(internal(name))))
		}
		return out
	})
	if m.Incubating {
		c.attribute("ModuleResolution", func(*pool) []byte { return u2(nil, 1) })
	}
	return c.File()
}
