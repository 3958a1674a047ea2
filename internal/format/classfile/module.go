package classfile

import "github.com/cldoctor/cldoctor/model"

// Module is the content of a module-info.class. Packages and classes are Names
// as class files spell them.
type Module struct {
	Name     string
	Requires []Requirement
	Exports  []Export
	Uses     []model.Name
	Provides []Provision
	// Packages is empty unless the compiler or packager listed them.
	Packages []model.Name
	// MainClass is zero if the packager named none.
	MainClass model.Name
	// NotResolvedByDefault marks an incubator module.
	NotResolvedByDefault bool
}

// Requirement is a requires clause.
type Requirement struct {
	Module             string
	Transitive, Static bool
}

// Export is an exports clause; To is empty when every module may read it.
type Export struct {
	Package model.Name
	To      []string
}

// Provision is a provides clause.
type Provision struct {
	Service   model.Name
	Providers []model.Name
}

// ParseModule reads a module-info.class. Its error is a *model.BadClassError.
func ParseModule(data []byte) (*Module, error) {
	var p Parser
	_, _, in := p.open(data)
	if p.err != nil {
		return nil, p.err
	}
	in.bytes(6) // flags, name and superclass
	p.list(&in, tagClass)
	p.members(&in)
	p.members(&in)
	m := &Module{}
	p.attributes(&in, func(name, body []byte) {
		attribute := cursor{rest: body}
		switch string(name) {
		case "Module":
			p.moduleClauses(m, &attribute)
		case "ModulePackages":
			m.Packages = p.list(&attribute, tagPackage)
		case "ModuleMainClass":
			m.MainClass = p.class(attribute.u2())
		case "ModuleResolution":
			m.NotResolvedByDefault = attribute.u2()&1 != 0
		}
		if attribute.short {
			p.fail("truncated %s attribute", name)
		}
	})
	p.finish(&in)
	if m.Name == "" {
		p.fail("no Module attribute")
	}
	if p.err != nil {
		return nil, p.err
	}
	return m, nil
}

func (p *Parser) moduleClauses(m *Module, in *cursor) {
	const transitive, static = 0x20, 0x40
	m.Name = p.named(in.u2(), tagModule).String()
	in.bytes(4) // flags and version
	for range in.count(6) {
		name, flags := p.named(in.u2(), tagModule), in.u2()
		in.u2()
		m.Requires = append(m.Requires, Requirement{name.String(), flags&transitive != 0, flags&static != 0})
	}
	m.Exports = p.exports(in)
	p.exports(in) // opens clauses have the same form
	m.Uses = p.list(in, tagClass)
	for range in.count(4) {
		m.Provides = append(m.Provides, Provision{p.class(in.u2()), p.list(in, tagClass)})
	}
}

func (p *Parser) exports(in *cursor) []Export {
	var exports []Export
	for range in.count(6) {
		export := Export{Package: p.named(in.u2(), tagPackage)}
		in.u2()
		for _, module := range p.list(in, tagModule) {
			export.To = append(export.To, module.String())
		}
		exports = append(exports, export)
	}
	return exports
}
