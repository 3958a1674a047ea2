package link

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// interest says, by names alone, which moves some cast to a twin may depend on. Most are of no interest,
// and are dropped unresolved. It covers every copy of every class, and reads a library once however many loaders have it.
type interest struct {
	// targets are the twins that are cast to.
	targets symbol.Set
	// members are the methods and fields whose objects may get to a cast, and casters the methods that cast a parameter.
	members, casters symbol.Set
	// parameters pairs a caster with its targets, and containers a class with those of what comes out of it.
	parameters, containers map[[2]model.Name]bool
}

func (f *facts) indexInterest() *interest {
	in := &interest{parameters: map[[2]model.Name]bool{}, containers: map[[2]model.Name]bool{}}
	if f.twins.Empty() {
		return in
	}
	var members []model.Name
	var containers [][2]model.Name
	returned, supertypes := map[model.Name][]model.Name{}, map[model.Name][]model.Name{}
	seen := map[*outline.Batch]bool{}
	for _, b := range f.batches {
		for at := 0; !seen[b.Batch] && at < len(b.classes); at++ {
			c := holder{b, at}.read()
			supertypes[c.Name] = append(append(supertypes[c.Name], c.Super), c.Interfaces...)
			if c.Code == nil {
				continue
			}
			for _, flow := range c.Code.Flows {
				switch method := c.Methods[flow.Method].Name; {
				case flow.Kind == code.ReturnResult:
					returned[method] = append(returned[method], c.Code.Pool.Refs[flow.Via].Name)
				case !isCast(flow) || !f.twins.Has(flow.Type):
				case flow.Kind == code.CastParam:
					in.targets.Add(flow.Type)
					in.casters.Add(method)
					in.parameters[[2]model.Name{method, flow.Type}] = true
				default:
					in.targets.Add(flow.Type)
					via := c.Code.Pool.Refs[flow.Via]
					members, containers = append(members, via.Name), append(containers, [2]model.Name{via.Class, flow.Type})
				}
			}
		}
		seen[b.Batch] = true
	}
	for ; len(members) > 0; members = members[1:] {
		if in.members.Add(members[0]) {
			members = append(members, returned[members[0]]...)
		}
	}
	// A member may be inherited.
	for ; len(containers) > 0; containers = containers[1:] {
		if pair := containers[0]; !in.containers[pair] {
			in.containers[pair] = true
			for _, super := range supertypes[pair[0]] {
				containers = append(containers, [2]model.Name{super, pair[1]})
			}
		}
	}
	return in
}

// eachTarget visits those among a class and its supertypes.
func (in *interest) eachTarget(c *class, visit func(model.Name)) {
	if in.targets.Has(c.name) {
		visit(c.name)
	}
	for _, s := range c.Supertypes() {
		if in.targets.Has(s.name) {
			visit(s.name)
		}
	}
}

// wantsArgument reports whether a cast may get an object that is passed to a method: as the parameter, and out of the method's class.
func (in *interest) wantsArgument(o, owner *class, method model.Name) (asParameter, asContent bool) {
	in.eachTarget(o, func(target model.Name) {
		asParameter = asParameter || in.casters.Has(method) && in.parameters[[2]model.Name{method, target}]
		asContent = asContent || owner.OnPlatform() || in.containers[[2]model.Name{owner.name, target}]
	})
	return asParameter, asContent
}
