package reach

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// deepestAnnotation bounds the chain of annotations on annotations.
const deepestAnnotation = 6

// nearRoot is how many calls and initialisers may lie between a root and the framework that runs the application.
const nearRoot = 7

// framework is one whose classes are on the path.
type framework struct {
	model.Framework
	// start is the node of its running.
	start *node
	// registered has the classes that its files list, by the type that code asks for.
	registered map[model.Name][]string
	registries map[*class]*node
	managed    map[management]*node
}

// management is a class that the framework looks into, and makes too unless code does.
type management struct {
	*class
	makes bool
}

func (g *Graph) findFrameworks() {
	for _, name := range slices.Sorted(maps.Keys(g.model.Conventions.Frameworks)) {
		f := &framework{Framework: g.model.Conventions.Frameworks[name], registries: map[*class]*node{}, managed: map[management]*node{}}
		isPresent := func(l *model.Loader) bool {
			return slices.ContainsFunc(f.StartedBy, func(class string) bool { return len(g.model.Copies(l, model.ClassName(class))) > 0 })
		}
		if slices.ContainsFunc(g.model.Loaders, isPresent) {
			g.frameworks = append(g.frameworks, f)
			g.readRegistrations(f)
		}
	}
}

func (g *Graph) readRegistrations(f *framework) {
	f.registered = map[model.Name][]string{}
	for source := range g.survey.Sources() {
		add := func(key, name string) {
			if !code.LooksLikeClass(key) {
				key = "" // no code asks for it, so it is made at the start
			}
			f.registered[model.ClassName(key)] = append(f.registered[model.ClassName(key)], name)
		}
		for _, resource := range source.Content.Resources() {
			read := func() string {
				data, _ := source.Content.ReadResource(resource.Name) // the scan reports an entry that it cannot read
				return string(data)
			}
			switch {
			case matchesAny(f.RegisteringNames, resource.Name):
				add(path.Base(path.Dir(resource.Name)), path.Base(resource.Name))
			case matchesAny(f.RegisteringFiles, resource.Name):
				eachRegistered(read(), strings.TrimSuffix(path.Base(resource.Name), path.Ext(resource.Name)), add)
			case matchesAny(f.StartingFiles, resource.Name):
				eachRegistered(read(), "", func(_, name string) { add("", name) })
			}
		}
	}
}

// eachRegistered reads properties whose values are lists of names, or one plain list, which then has the file's key.
func eachRegistered(text, key string, add func(key, name string)) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line, _, _ = strings.Cut(line, "#")
		if before, after, isProperty := strings.Cut(line, "="); isProperty {
			key, line = strings.TrimSpace(before), after
		}
		for _, name := range strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' || r == ',' || r == '\\' }) {
			add(key, name[strings.LastIndexByte(name, ':')+1:])
		}
	}
}

func (o origin) startFrameworks(c *class) {
	for _, f := range o.frameworks {
		if slices.Contains(f.StartedBy, c.Named().Binary()) {
			// A large program may have a framework in some corner, which does not run the rest.
			if o.managed = o.managed || o.from.depth <= nearRoot && o.from.best <= conditional; f.start == nil {
				f.start = o.newNode(func(o origin) { o.start(f, c) })
			}
			o.atMost(conditional).inside(detached{}).to(f.start)
		}
	}
}

// offer leads to what the frameworks that run do with an object which code has made for them.
func (o origin) offer(c *class) {
	for _, f := range o.frameworks {
		if slices.ContainsFunc(f.Accepts, func(name string) bool { return c.SupertypeNamed(model.ClassName(name)) != nil }) {
			o.atMost(conditional).inside(detached{}).manage(f, c, false)
		}
	}
}

// start leads to the application's components.
func (o origin) start(f *framework, starter *class) {
	o.makeAll(f, starter, f.registered[0], true)
	for _, own := range o.survey.OwnClasses() {
		if c := o.class(own); c.Exists() && o.carries(c, c.Annotations, f.Components, deepestAnnotation) {
			o.manage(f, c, true)
		}
	}
}

// registeredUnder leads, from the literal of a type, to the classes that a framework's files list for it.
func (o origin) registeredUnder(key *class) {
	for _, f := range o.frameworks {
		entries := f.registered[key.Named()]
		if len(entries) == 0 {
			continue
		}
		if f.registries[key] == nil {
			f.registries[key] = o.newNode(func(o origin) {
				o.makeAll(f, key, entries, key.IsAnnotation())
			})
		}
		if registry := o.atMost(conditional); slices.Contains(f.Tolerates, key.Named().Binary()) {
			registry.inside(recovering{}).to(f.registries[key])
		} else {
			registry.inside(detached{}).to(f.registries[key])
		}
	}
}

// makeAll leads to registered classes. The framework looks into those that are components, or all of them.
func (o origin) makeAll(f *framework, from *class, names []string, areComponents bool) {
	for _, name := range names {
		switch c := o.spelled(from, name); {
		case !c.Exists():
		case areComponents || o.carries(c, c.Annotations, f.Components, deepestAnnotation):
			o.manage(f, c, true)
		default:
			o.to(o.stage(c, constructed))
		}
	}
}

// recovering is a framework that passes over a class which fails.
type recovering struct{}

func (recovering) pass(*Graph, throwable) (throwable, bool) { return 0, false }

// spelled finds a class whose name may have a dot before its nested part, as in source.
func (g *Graph) spelled(from *class, name string) *class {
	c := g.survey.ByName(from.Class, model.ClassName(name))
	if dot := strings.LastIndexByte(name, '.'); !c.Exists() && dot > 0 {
		c = g.survey.ByName(from.Class, model.ClassName(name[:dot]+"$"+name[dot+1:]))
	}
	return g.class(c)
}

// carries reports whether one of the annotations is wanted, or is itself so annotated.
func (g *Graph) carries(from *class, annotations []model.Name, wanted []string, depth int) bool {
	return len(wanted) > 0 && slices.ContainsFunc(annotations, func(name model.Name) bool {
		if slices.Contains(wanted, name.Binary()) {
			return true
		}
		t := g.resolve(from, name)
		return depth > 0 && t.Loads() && !t.OnPlatform() && g.carries(t, t.Annotations, wanted, depth-1)
	})
}

// eachAnnotation visits annotations, and those on them.
func (g *Graph) eachAnnotation(from *class, annotations []flow.Annotation, visit func(flow.Annotation)) {
	seen := map[*class]bool{}
	for pending := slices.Clone(annotations); len(pending) > 0; pending = pending[1:] {
		visit(pending[0])
		if t := g.resolve(from, pending[0].Type); t.Loads() && !seen[t] && g.details(t) != nil {
			seen[t], pending = true, append(pending, g.details(t).Annotations...)
		}
	}
}

// classesIn returns those that the annotations of some types name, by literal or by text.
func (g *Graph) classesIn(from *class, annotations []flow.Annotation, types []string) (classes []*class) {
	g.eachAnnotation(from, annotations, func(a flow.Annotation) {
		for i := 0; i < len(a.Values) && slices.Contains(types, a.Type.Binary()); i++ {
			switch v := a.Values[i]; {
			case strings.HasPrefix(v.Element.String(), "exclude"):
			case v.Class != 0:
				classes = append(classes, g.resolve(from, v.Class))
			case code.LooksLikeClass(v.Text):
				classes = append(classes, g.spelled(from, v.Text))
			}
		}
	})
	return classes
}

// admits reports whether the conditions on the presence of classes hold.
func (g *Graph) admits(f *framework, c *class, annotations []flow.Annotation) bool {
	return !slices.ContainsFunc(g.classesIn(c, annotations, f.IfPresent), func(named *class) bool { return !named.Loads() }) &&
		!slices.ContainsFunc(g.classesIn(c, annotations, f.IfAbsent), (*class).Loads)
}

func (o origin) manage(f *framework, c *class, makes bool) {
	key := management{c, makes}
	if !c.Exists() || c.OnPlatform() {
		return
	}
	if f.managed[key] == nil {
		f.managed[key] = o.newNode(func(o origin) { o.configure(f, c, makes) })
	}
	o.to(f.managed[key])
}

// configure leads to all that the framework does with one of its classes.
func (o origin) configure(f *framework, c *class, makes bool) {
	details := o.details(c)
	if details == nil || makes && !o.admits(f, c, details.Annotations) {
		return
	}
	if o.carries(c, c.Annotations, f.Conditions, deepestAnnotation) {
		o = o.atMost(guessed)
	}
	if !o.load(c) {
		return
	}
	if makes {
		o.to(o.stage(c, constructed))
		o.importFor(f, c, details.Annotations)
		o.scanFor(f, c, details.Annotations)
		for _, name := range details.Nested {
			if nested := o.resolve(c, name); nested.Exists() && o.carries(c, nested.Annotations, f.Components, deepestAnnotation) {
				o.manage(f, nested, true)
			}
		}
	}
	binds := o.carries(c, c.Annotations, f.Binds, deepestAnnotation)
	for _, s := range append([]*link.Class{c.Class}, c.Supertypes()...) {
		if !s.OnPlatform() {
			o.introspect(f, c, o.class(s), binds)
		}
	}
}

// importFor leads to the classes that annotations bring in, and to those that the framework makes to read them.
func (o origin) importFor(f *framework, c *class, annotations []flow.Annotation) {
	for _, imported := range o.classesIn(c, annotations, f.Imports) {
		o.manage(f, imported, true)
	}
	for _, condition := range o.classesIn(c, annotations, f.Conditions) {
		o.to(o.stage(condition, constructed))
	}
}

// scanFor leads to the components in the packages that annotations name.
func (o origin) scanFor(f *framework, c *class, annotations []flow.Annotation) {
	var packages []string
	scans := false
	o.eachAnnotation(c, annotations, func(a flow.Annotation) {
		if !slices.Contains(f.Scans, a.Type.Binary()) {
			return
		}
		for _, v := range a.Values {
			// The values of nested annotations are filters.
			if v.Nested {
				continue
			} else if v.Class != 0 {
				packages = append(packages, v.Class.PackageText()+"/")
			} else if strings.Contains(v.Text, ".") {
				packages = append(packages, strings.ReplaceAll(v.Text, ".", "/")+"/")
			}
		}
		scans = true
	})
	if !scans {
		return
	}
	if len(packages) == 0 {
		packages = []string{c.Named().PackageText() + "/"}
	}
	for source := range o.survey.Sources() {
		for _, name := range source.Classes {
			if !slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(name.String(), prefix) }) {
				continue
			}
			if found := o.resolve(c, name); found.Exists() && o.carries(found, found.Annotations, f.Components, deepestAnnotation) {
				o.manage(f, found, true)
			}
		}
	}
}

// introspect leads to what the framework finds in one of the types of a class.
func (o origin) introspect(f *framework, c, t *class, binds bool) {
	details := o.details(t)
	if details == nil {
		return
	}
	if f.ListsMembers {
		if !t.IsInterface() {
			o.to(o.stage(t, listedMethods))
			o.to(o.stage(t, listedFields))
		}
		for _, name := range details.GenericTypes {
			if argument := o.resolve(t, name); !o.load(argument) && argument.BrokenBy() == nil {
				o.to(o.failure(o.survey.Unlistable(t.Class, model.Member{}, argument.Class)))
			}
		}
	}
	for at, m := range t.Methods {
		annotations, name := details.MethodAnnotations[at], m.Name.String()
		isFactory := slices.ContainsFunc(annotations, func(a flow.Annotation) bool { return slices.Contains(f.Factories, a.Type.Binary()) })
		isCalled := slices.ContainsFunc(annotations, func(a flow.Annotation) bool { return o.carries(t, []model.Name{a.Type}, f.Calls, deepestAnnotation) })
		switch {
		case m.Name == constructor:
		case isFactory && o.admits(f, t, annotations):
			o.produce(f, t, at, annotations)
		case isCalled:
			o.enter(c.Dispatch(t.MemberAt(at)))
		case binds && m.Access.Has(model.Public) && (strings.HasPrefix(name, "set") || strings.HasPrefix(name, "get")):
			o.atMost(guessed).enter(t.MemberAt(at))
		}
	}
}

// produce leads to a factory method, and to the classes of the objects that it makes.
func (o origin) produce(f *framework, c *class, at int, annotations []flow.Annotation) {
	if slices.ContainsFunc(annotations, func(a flow.Annotation) bool {
		return o.carries(c, []model.Name{a.Type}, f.Conditions, deepestAnnotation)
	}) {
		o = o.atMost(guessed)
	}
	o.enter(c.MemberAt(at))
	o.importFor(f, c, annotations)
	declared := code.ParseDescriptor(c.Methods[at].Desc.String()).Result.Type
	if declared == 0 || code.IsArray(declared) {
		return
	}
	product := o.resolve(c, declared)
	o.manage(f, product, false)
	for _, use := range c.Code.UsesOf(at) {
		if made := o.resolve(c, c.Code.Pool.Refs[use.Ref].Class); use.Op == code.New && product.Loads() && made.Loads() && made.IsA(product.Class) {
			o.needing(o.stage(made, instantiated)).manage(f, made, false)
		}
	}
}
