package reach

import (
	"strconv"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

var (
	buildVersion = symbol.Of("android/os/Build$VERSION")
	sdkInt       = symbol.Of("SDK_INT")
	serializable = symbol.Of("java/io/Serializable")
	runtimeClass = symbol.Of("java/lang/Runtime")
	systemClass  = symbol.Of("java/lang/System")
)

// These are the private methods that a method of an object stream calls.
var (
	writeObject, writeReplace                 = symbol.Of("writeObject"), symbol.Of("writeReplace")
	readObject, readResolve, readObjectNoData = symbol.Of("readObject"), symbol.Of("readResolve"), symbol.Of("readObjectNoData")
)

// isProbe reports whether a member of the platform tells what the runtime has, or uses it by reflection.
func isProbe(ref code.Ref) bool {
	return ref.Name == sdkInt || ref.Class == runtimeClass && ref.Name.String() == "version" || isReflective(ref)
}

func (r *interpreter) platformField(c *class, f model.Member) value {
	if c.Named() == buildVersion && f.Name == sdkInt {
		return integer(r.level())
	}
	if c.Named() == buildVersion && f.Name.String() == "CODENAME" {
		return r.text(symbol.Of("REL")) // a release, not a preview
	}
	return unknown
}

func (g *Graph) level() int32 {
	g.asksLevel = true
	return int32(g.release)
}

// intrinsic evaluates the methods of the platform that decide guards.
func (r *interpreter) intrinsic(c *invocation) (answer value, goesOn, known bool) {
	if answer, goesOn, known = r.reflect(c); known {
		return answer, goesOn, true
	}
	owner, name, first := c.member.Owner().Named(), c.Ref.Name.String(), c.value(0)
	s, isText := first.only(text)
	switch {
	case owner == systemClass && name == "exit", owner == runtimeClass && (name == "exit" || name == "halt"):
		r.exit(c.value(len(c.values) - 1))
		return nil, false, true
	case owner == classClass && name == "desiredAssertionStatus":
		return zero, true, true
	case owner == classClass && name == "cast":
		return c.value(1), true, true
	case name == "requireNonNull", name == "fillInStackTrace":
		return first, true, true
	case name == "initCause":
		if a, known := first.only(object); known {
			r.wrap(c, a.class)
		}
		return r.arg(c.Instruction, 0), true, true
	case first.has(thrown) && (name == "getCause" || name == "getTargetException" || name == "getException"):
		return value{{kind: thrown, given: first[0].given, class: r.platformClass(linkageError)}, {}}, true, true
	case r.survey.IsART():
	case owner == runtimeClass && name == "version":
		return value{{kind: version}}, true, true
	case first.has(version) && (name == "feature" || name == "major"):
		return integer(r.level()), true, true
	case owner == systemClass && name == "getProperty" && isText && s.name.String() == "java.specification.version":
		const lastWithPrefix = 8
		release := strconv.Itoa(int(r.level()))
		if r.level() <= lastWithPrefix {
			release = "1." + release
		}
		return r.text(symbol.Of(release)), true, true
	}
	if !isText || owner != stringClass && name != "parseInt" {
		return nil, true, false
	}
	answer = r.onText(s.name.String(), name, c)
	return answer, true, answer != nil
}

// onText evaluates a method of String on a constant; nil if it cannot.
func (r *interpreter) onText(s, method string, c *invocation) value {
	if n, err := strconv.ParseInt(s, 10, 32); method == "parseInt" && len(c.values) == 1 && err == nil {
		return integer(int32(n))
	}
	if from, known := c.value(1).only(number); method == "substring" && known && len(c.values) == 2 && from.number >= 0 && int(from.number) <= len(s) {
		return r.text(symbol.Of(s[from.number:]))
	}
	other, known := c.value(1).only(text)
	if !known || len(c.values) != 2 {
		return nil
	}
	switch t := other.name.String(); {
	case method == "equals":
		return boolean(s == t)
	case method == "startsWith":
		return boolean(strings.HasPrefix(s, t))
	case method == "contains":
		return boolean(strings.Contains(s, t))
	case method == "concat" && len(s+t) <= code.LongestName:
		return r.text(symbol.Of(s + t))
	}
	return nil
}

// onlyCompares reports whether a method of the platform is known not to keep its arguments.
func onlyCompares(c *invocation) bool {
	owner, name := c.member.Owner().Named(), c.Ref.Name.String()
	return owner == classClass || owner == stringClass || owner.PackageText() == "java/lang/invoke" || owner.PackageText() == "java/util/logging" ||
		name == "equals" || name == "get" || name == "append" || name == "getAnnotation" || name == "isAnnotationPresent" ||
		strings.HasPrefix(name, "contains") || strings.HasPrefix(name, "print")
}

// handoff is a parameter of a platform method that takes a function, and so stands for a call of it.
type handoff struct {
	param    int
	call     *call
	strength strength
	// detached says that it runs on another thread, or later.
	detached bool
}

func (g *Graph) handoffsOf(m link.Member) []handoff {
	all, known := g.handoffs[m]
	if known {
		return all
	}
	owner, name := m.Owner().Named().String(), m.Method().Name.String()
	later := strings.HasPrefix(owner, "java/lang/Thread") && owner != "java/lang/ThreadLocal" || strings.HasPrefix(owner, "android/") ||
		strings.Contains(owner, "Executor") || strings.Contains(owner, "Future") || strings.HasSuffix(name, "Async") || strings.HasSuffix(name, "Later")
	for i, param := range g.signature(m.Method().Desc).Params {
		if param.Type == 0 || code.IsArray(param.Type) {
			continue
		}
		if t := g.platformClass(param.Type); t.Loads() {
			if function := t.function(); function.Owner() != nil {
				all = append(all, handoff{i, g.callOf(t, function), conditional, later})
			}
		}
	}
	g.handoffs[m] = all
	return all
}

// function returns the one abstract method of an interface, if it has just one.
func (c *class) function() link.Member {
	if !c.knowsFunction {
		c.soleAbstract, c.knowsFunction = functionOf(c.Class), true
	}
	return c.soleAbstract
}

func functionOf(c *link.Class) (function link.Member) {
	if !c.IsInterface() || c.Opaque {
		return function
	}
	for _, t := range append([]*link.Class{c}, c.Supertypes()...) {
		for at, m := range t.Methods {
			switch {
			case !m.Access.Has(model.Abstract) || m.Name.String() == "equals":
			case function.Owner() == nil:
				function = t.MemberAt(at)
			case function.Method().Name != m.Name:
				return link.Member{}
			}
		}
	}
	return function
}

// usePlatform leads to the code that a method of the platform finds by itself.
func (o origin) usePlatform(m link.Member) {
	if !o.counts() {
		return
	}
	owner, declared := m.Owner().Named(), m.Method()
	o.args, o.call = nil, nil
	if (declared.Name == writeObject || declared.Name == readObject) && strings.HasPrefix(owner.String(), "java/io/Object") {
		o.atMost(conditional).to(o.serialisation(declared.Name))
	}
	// A factory of the platform loads the providers of the services beside it, and the objects behind its interfaces are theirs.
	if declared.Access.Has(model.Static) || declared.Name == constructor || m.Owner().IsInterface() {
		if n := o.platformServices[owner.Package()]; n != nil {
			o.atMost(conditional).to(n)
		}
	}
}

func (g *Graph) findPlatformServices() {
	byPackage := map[model.Name][]*class{}
	for _, name := range g.survey.Services() {
		if g.model.Platform.Locate(name) != model.NoTier {
			pkg := symbol.Of(strings.TrimSuffix(name.PackageText(), "/spi"))
			byPackage[pkg] = append(byPackage[pkg], g.platformClass(name))
		}
	}
	for pkg, all := range byPackage {
		g.platformServices[pkg] = g.newNode(func(o origin) {
			for _, service := range all {
				o.provide(service, nil, true, true)
			}
		})
	}
}

// serialisation returns the node of writing or reading any object.
func (g *Graph) serialisation(method model.Name) *node {
	if g.serialised[method] == nil {
		g.serialised[method] = g.newNode(func(origin) {})
	}
	return g.serialised[method]
}

// callBack leads to the methods that the platform or a container may call on an instance.
func (o origin) callBack(c *class) {
	o = o.atMost(conditional)
	// The platform's classes have thousands of methods, and a call can leave it only by one of these names.
	var declared nameFilter
	declared.addMethods(c.Class)
	for _, s := range c.Supertypes() {
		declared.addMethods(s)
	}
	for _, s := range c.Supertypes() {
		if !s.OnPlatform() && (!s.IsProvided() || c.IsProvided()) {
			continue
		}
		if s.Opaque && s.Named() != objectClass {
			o.atMost(o.choice()).enterAll(c, func(m model.Member) bool { return link.IsVirtual(m) && m.Access.Has(model.Public|model.Protected) })
			break
		}
		back := o
		// A function is followed to where it is handed over, but the platform finds a Comparable by a cast.
		if s.OnPlatform() && s.IsInterface() && o.class(s).function().Owner() != nil && s.Named().String() != "java/lang/Comparable" {
			back = o.atMost(rumoured)
		}
		for at, m := range s.Methods {
			if declared.mayHave(m.Name) && link.IsVirtual(m) && !m.Access.Has(model.Final) {
				if run := c.Dispatch(s.MemberAt(at)); c.IsProvided() || !run.Owner().IsProvided() {
					back.atMost(o.likelihoodOf(m)).enter(run)
				}
			}
		}
	}
	if c.SupertypeNamed(serializable) != nil {
		o.serialise(c)
	}
}

// nameFilter is a set that may claim names which it was not given.
type nameFilter [64]uint64

func (f *nameFilter) mayHave(name model.Name) bool { return f[name/64%64]&(1<<(name%64)) != 0 }

// addMethods adds those of a class, unless it is the platform's.
func (f *nameFilter) addMethods(c *link.Class) {
	for i := 0; !c.OnPlatform() && i < len(c.Methods); i++ {
		name := c.Methods[i].Name
		f[name/64%64] |= 1 << (name % 64)
	}
}

// serialise leads to the private methods that object streams call.
func (o origin) serialise(c *class) {
	for s := c.Class; s != nil && !s.OnPlatform(); s = s.Superclass() {
		for at, m := range s.Methods {
			switch m.Name {
			case writeObject, writeReplace:
				o.needing(o.serialisation(writeObject)).enter(s.MemberAt(at))
			case readObject, readResolve, readObjectNoData:
				o.needing(o.serialisation(readObject)).enter(s.MemberAt(at))
			}
		}
	}
}
