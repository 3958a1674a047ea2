package reach

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

var (
	serviceLoader = symbol.Of("java/util/ServiceLoader")
	lookupClass   = symbol.Of("java/lang/invoke/MethodHandles$Lookup")
	forName       = symbol.Of("forName")
	loadClass     = symbol.Of("loadClass")
	invokeMethod  = symbol.Of("invoke")
	newInstance   = symbol.Of("newInstance")
	iterator      = symbol.Of("iterator")
	hasNext       = symbol.Of("hasNext")
)

// listings are the methods of Class that reflect on members.
var listings = map[string]stage{
	"getMethod": listedPublicMethods, "getMethods": listedPublicMethods, "getDeclaredMethod": listedMethods, "getDeclaredMethods": listedMethods,
	"getDeclaredField": listedFields, "getDeclaredFields": listedFields, "getDeclaredConstructor": listedConstructors, "getDeclaredConstructors": listedConstructors,
}

// isReflective reports whether a method of the platform finds or uses a class by reflection.
func isReflective(ref code.Ref) bool {
	switch ref.Class {
	case serviceLoader, lookupClass:
		return ref.Desc != 0
	case classClass:
		name := ref.Name.String()
		return ref.Name == forName || name == "newInstance" || listings[name] != 0 || name == "getField" || name == "getConstructor"
	}
	return ref.Name == loadClass || ref.Desc != 0 && (ref.Name == invokeMethod || ref.Name == newInstance) && strings.HasPrefix(ref.Class.String(), "java/lang/reflect/")
}

// reflect evaluates a call of the reflection API whose subject is known.
func (r *interpreter) reflect(c *invocation) (answer value, goesOn, known bool) {
	name, owner, params := c.Ref.Name.String(), c.member.Owner().Named(), c.params()
	takesName := len(params) > 0 && c.sig.Params[0].Type == stringClass && c.sig.Result.Type == classClass
	switch subject := c.value(0); {
	case takesName && (c.Ref.Name == forName && owner == classClass || c.Ref.Name == loadClass || name == "findClass" && owner == lookupClass):
		return r.lookUp(c)
	case owner == serviceLoader && c.Use == code.InvokeStatic:
		for _, a := range slices.Concat(params...) {
			if a.kind == literal {
				// An app's failure is reported even where the use of the loader is not in sight.
				if a.kind = services; r.survey.IsART() && !r.calls(iterator) && r.signature(r.node.method().Desc).Result.Width == 0 {
					r.about(a, nil).atMost(conditional).provide(a.class, a.node, true, false)
				}
				answer = append(answer, a)
			}
		}
		return answer, true, len(answer) > 0
	case subject.has(services):
		return r.iterate(c), true, name == "iterator"
	case subject.has(handle):
		for _, a := range subject {
			if a.kind == handle && (name == "invoke" || name == "newInstance") {
				r.about(a, subject).inside(wrapped{invocationTarget}).invokeHandle(a)
			}
		}
	case owner == lookupClass && strings.HasPrefix(name, "find") && len(params) > 1 && !strings.HasSuffix(name, "etter") && !strings.HasSuffix(name, "Handle"):
		member := params[1]
		if name == "findConstructor" {
			member = value{{kind: text, name: constructor}}
		}
		answer, goesOn = r.findMethod(params[0], member, unknown, true)
		r.release(answer)
		return unknown, goesOn, true
	case owner == classClass && subject.has(literal):
		return r.useLiteral(c)
	}
	return nil, true, false
}

// lookUp evaluates Class.forName and its like.
func (r *interpreter) lookUp(c *invocation) (answer value, goesOn, known bool) {
	params := c.params()
	names, byCaller := params[0], c.Ref.Name == forName && len(params) == 1
	initialises := byCaller || c.Ref.Name == forName && len(params) > 1 && !slices.Equal(params[1], zero)
	for _, a := range names {
		class := model.ClassName(a.name.String())
		if a.kind != text || class == 0 || code.IsArray(class) || r.mayExist(class) && !r.survey.ByName(r.node.class.Class, class).Loads() {
			answer = union(answer, unknown)
			r.mayThrow(true)
			continue
		}
		found, o, namer := r.class(r.survey.ByName(r.node.class.Class, class)), r.about(a, names), a.node
		if byCaller {
			found = r.resolve(r.node.class, class)
		}
		if namer == nil {
			namer = r.node
		}
		sought := value{{kind: literal, given: a.given, class: found, node: namer}}
		if a.given && len(names) == 1 {
			r.looked = union(r.looked, sought)
		}
		switch {
		case o.load(found):
			if !initialises || r.initialiseHere(o, found) {
				answer = union(answer, sought)
			}
			if found.Opaque && !found.OnPlatform() {
				r.mayThrow(true) // it is only assumed to be there
			} else if len(names) == 1 {
				r.noteProbe(classNotFound)
			}
			continue
		case found.BrokenBy() == nil:
			// Another loader, made at run time, may have it.
			if !byCaller || len(names) > 1 {
				o = o.atMost(rumoured)
			}
			o.to(r.failure(r.survey.NotFound(namer.member(), found.Class)))
		}
		thrown := value{{kind: object, class: r.thrownAs(found.Throws())}}
		r.raise(thrown, len(names) == 1)
		if _, caught := r.handlerOf(r.at, thrown[0].class); !caught {
			r.leave()
		}
	}
	return answer, len(answer) > 0, true
}

// useLiteral evaluates a method of Class.
func (r *interpreter) useLiteral(c *invocation) (answer value, goesOn, known bool) {
	name, classes := c.Ref.Name.String(), c.value(0)
	for _, a := range classes {
		if a.kind != literal {
			answer = union(answer, unknown)
			continue
		}
		o := r.about(a, classes)
		if s := listings[name]; s != 0 {
			o.to(r.stage(a.class, s))
		}
		switch name {
		case "newInstance":
			o.construct(a.class, takesNothing)
			answer = union(answer, value{{kind: object, class: a.class}})
		case "getConstructors", "getDeclaredConstructors", "getEnumConstants":
			o.to(r.stage(a.class, handedOn))
		case "getName":
			// Some libraries read service files themselves.
			o.atMost(guessed).provide(a.class, nil, true, true)
			answer = union(answer, value{{kind: text, name: symbol.Of(a.class.Named().Binary())}})
		case "isInstance":
			answer = union(answer, r.isInstance(c.value(1), a.class))
		}
	}
	switch name {
	case "getMethod", "getDeclaredMethod":
		answer, goesOn = r.findMethod(classes, c.value(1), c.value(2), name == "getMethod")
		return answer, goesOn, true
	case "getConstructor", "getDeclaredConstructor":
		answer, goesOn = r.findMethod(classes, value{{kind: text, name: constructor}}, c.value(1), false)
		return answer, goesOn, true
	case "getField", "getDeclaredField":
		return unknown, r.findField(classes, c.value(1)), true
	case "asSubclass":
		answer = classes
	case "newInstance":
		r.mayThrow(true)
	}
	if len(answer) == 0 {
		answer = unknown
	}
	return answer, true, true
}

// findMethod evaluates the search for a method or a constructor.
func (r *interpreter) findMethod(classes, names, types value, inherited bool) (answer value, goesOn bool) {
	name, isNamed := names.only(text)
	count, literals := int32(-1), value(nil)
	if a, known := types.only(array); known {
		count, literals = int32(a.name), r.arrays[place{a.node, a.number}]
	} else if slices.Equal(types, zero) {
		count = 0
	}
	for _, a := range classes {
		if a.kind != literal || !isNamed {
			answer = union(answer, unknown)
			r.mayThrow(false)
			continue
		}
		sought := atom{kind: handle, given: a.given, class: a.class, name: name.name, number: count}
		found := slices.ContainsFunc(sought.methods(), func(m link.Member) bool {
			params := code.ParseDescriptor(m.Method().Desc.String()).Params
			return (inherited || m.Owner() == a.class.Class) && !slices.ContainsFunc(literals, func(wanted atom) bool {
				return wanted.kind == literal && !slices.ContainsFunc(params, func(p code.Slot) bool { return p.Type == wanted.class.Named() })
			})
		})
		if r.probe(a.class, found, count >= 0, noSuchMethod) {
			answer = union(answer, value{sought})
		}
	}
	return answer, len(answer) > 0
}

func (r *interpreter) findField(classes, names value) bool {
	a, isKnown := classes.only(literal)
	name, isNamed := names.only(text)
	if !isKnown || !isNamed {
		r.mayThrow(false)
		return true
	}
	declares := func(c *link.Class) bool {
		return slices.ContainsFunc(c.Fields, func(f model.Member) bool { return f.Name == name.name })
	}
	return r.probe(a.class, declares(a.class.Class) || slices.ContainsFunc(a.class.Supertypes(), declares), true, noSuchField)
}

// probe takes the outcome of the search for a member, and reports whether it may succeed.
func (r *interpreter) probe(c *class, found, exactly bool, exception model.Name) bool {
	switch {
	case found && exactly:
		r.noteProbe(exception)
	case found || c.IsVague() || c.OnPlatform() && exception == noSuchField || r.mayHaveMore(c):
		r.mayThrow(false)
	default:
		r.raise(value{{kind: object, class: r.platformClass(exception)}}, true)
		return false
	}
	return true
}

// methods returns those that a handle may stand for.
func (a atom) methods() (members []link.Member) {
	for i, c := range append([]*link.Class{a.class.Class}, a.class.Supertypes()...) {
		for at, m := range c.Methods {
			if m.Name == a.name && (i == 0 || m.Name != constructor) && (a.number < 0 || len(code.ParseDescriptor(m.Desc.String()).Params) == int(a.number)) {
				members = append(members, c.MemberAt(at))
			}
		}
	}
	return members
}

func (o origin) invokeHandle(a atom) {
	members := a.methods()
	if len(members) > 1 {
		o = o.atMost(conditional)
	}
	for _, m := range members {
		switch declared := m.Method(); {
		case a.name == constructor:
			o.construct(a.class, func(other model.Member) bool { return other == declared })
		case declared.Access.Has(model.Static):
			o.useMember(a.class, code.InvokeStatic, a.class, m)
		default:
			o.useMember(a.class, code.InvokeVirtual, a.class, m)
		}
	}
}

// calls reports whether the method calls any of that name.
func (r *interpreter) calls(name model.Name) bool {
	body := r.node.class.Code
	return slices.ContainsFunc(body.UsesOf(int(r.node.at)), func(use code.Use) bool { return body.Pool.Refs[use.Ref].Name == name })
}

// iterate evaluates a method of a ServiceLoader or of its iterator, which is where providers fail.
func (r *interpreter) iterate(c *invocation) value {
	const lastToLoadLate = 8
	name, loaders := c.Ref.Name.String(), c.value(0)
	loadsEarly := (r.survey.IsART() || r.model.Platform.Level() > lastToLoadLate) &&
		r.calls(hasNext)
	for _, a := range loaders {
		switch o := r.about(a, loaders); {
		case a.kind != services || name == "iterator" || name == "reload":
		case name == "hasNext":
			o.provide(a.class, a.node, loadsEarly && !r.survey.IsART(), false)
		default:
			o.provide(a.class, a.node, name != "next" || !loadsEarly || r.survey.IsART(), true)
		}
	}
	return loaders
}

// provide leads to the providers of a service. Its files' faults are put down to the method that names it, if one does.
func (o origin) provide(service *class, namer *node, loads, makes bool) {
	if !o.survey.HasProviders(service.Named()) {
		return
	}
	user := o.from
	if namer != nil {
		user = namer
	}
	var by link.Member
	if user.isMethod() {
		by = user.member()
	}
	providers, faults := o.survey.Providers(service.Class, by)
	for i := 0; loads && namer != nil && i < len(faults); i++ {
		o.to(o.failure(faults[i]))
	}
	for _, p := range providers {
		if loads {
			o.load(o.class(p))
		}
		if makes && p.Loads() {
			o.inside(wrapped{configurationError}).construct(o.class(p), takesNothing)
		}
	}
}

// handOn is for the name or the literal of a class, where it cannot be followed any further.
func (o origin) handOn(c *class) {
	if !c.OnPlatform() {
		o.to(o.stage(c, handedOn))
	}
	if c.Loads() {
		o.provide(c, nil, true, true)
	}
}
