package link

import "github.com/cldoctor/cldoctor/model"

// Method is a method of a class that has been loaded.
type Method struct {
	owner *class
	at    int32
}

// Class returns the name of the class that declares it.
func (m Method) Class() model.Name { return m.owner.name }

// Member returns its declaration.
func (m Method) Member() model.Member { return m.owner.Methods[m.at] }

// Found returns where its class was found.
func (m Method) Found() model.Resolution { return m.owner.found }

// Title spells it p.A.m(I)V, with the names that it had before it was shrunk.
func (m Method) Title(g *model.Graph) string {
	return m.owner.title() + "." + g.MemberTitle(m.Class(), m.Member(), m.owner.found.Source)
}

// Callees returns the methods that the calls in a method resolve to.
func (s *Survey) Callees(m Method) (callees []Method) {
	r := s.linker.resolver()
	defer r.forget()
	scope := r.scope(m.owner)
	for _, use := range m.owner.Code.UsesOf(int(m.at)) {
		if !use.Op.IsCall() {
			continue
		}
		if t := scope.resolve(use.Ref); t.owner != nil {
			callees = append(callees, Method{t.owner, t.at})
		}
	}
	return callees
}
