package diagnose

import (
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/model"
)

// unchecked is what a handler must catch to recover from reflection that fails.
const unchecked = "RuntimeException"

func isConstructor(m model.Member) bool { return m.Name.String() == "<init>" }

// checkMade looks at each root that reflection makes. An absent one of another kind than MadeRoot is a fault of linking.
func (n *needs) checkMade() {
	for _, root := range n.graph.Roots {
		if root.Made == nil || root.Source == nil {
			continue
		}
		c := n.survey.Class(root.Loader, root.Class)
		d := model.Defect{Loader: root.Loader, Sources: []*model.Source{root.Source}, Made: root.Made, Entries: []string{root.NamedBy}}
		_, ofPlatform := n.graph.Platform.Package(root.Class.Package())
		switch {
		case !c.Exists() && root.Kind == model.MadeRoot && !ofPlatform && !n.graph.Optional.Match(root.Class):
			d.Kind, d.Found = model.AbsentTarget, root.Class.Binary()
			if renamed := n.shippedName(root.Class); renamed != root.Class {
				d.Expected = renamed.Binary()
			}
		case c.Loads() && n.lacksConstructor(c, root.Made):
			d.Kind, d.Found = model.NoConstructor, n.title(c)
		default:
			continue
		}
		failure := n.failureOf(root, c)
		failure.Throws, failure.Class, d.Failure = root.Made.Throws, d.Found, &failure
		if d.Kind == model.AbsentTarget && root.Made.As == model.AsComponent {
			failure.Throws = "ClassNotFoundException"
		}
		n.defects = append(n.defects, d)
	}
}

// shippedName returns what a mapping has made of a class's name.
func (n *needs) shippedName(original model.Name) model.Name {
	for _, k := range n.graph.APKs {
		if renamed := model.ClassName(k.Mapping.Obfuscated(original.Binary())); renamed != original {
			if _, found := k.Find(renamed); found {
				return renamed
			}
		}
	}
	return original
}

// lacksConstructor is false for a class that code makes, since a factory may then take the place of reflection.
func (n *needs) lacksConstructor(c *link.Class, making *model.Making) bool {
	switch descriptor := making.Constructor(); {
	case c.OnPlatform() || c.Opaque || slices.ContainsFunc(c.Methods, func(m model.Member) bool { return isConstructor(m) && m.Desc.String() == descriptor }):
		return false
	case slices.ContainsFunc(c.Methods, isConstructor) && (making.As == model.AsGenerated || making.As == model.AsComponent && !c.IsConcrete()):
		// It only looks like a generated class, or is a base class that nothing starts.
		return false
	}
	return making.As == model.AsRegistered || len(n.sitesOf(c.Named(), isClass, isNew)) == 0
}

// failureOf says how sure it is that a root is made.
func (n *needs) failureOf(root model.Root, c *link.Class) model.Failure {
	switch making := root.Made; {
	case making.Resources != nil:
		return n.surest(n.usesOf(making.Resources), unchecked)
	case root.Kind == model.StartupRoot:
		return model.Failure{Certainty: model.Always, Because: "the app makes it when it starts", Reachable: true, Differs: true}
	case making.As == model.AsComponent && !c.Exists():
		return n.surest(n.mentionsOf(n.shippedName(root.Class)), unchecked)
	case making.As == model.AsComponent && slices.ContainsFunc(c.Methods, isConstructor):
		return model.Failure{Certainty: model.Possible, Because: "it has another constructor, so it may be meant as a base class", Differs: true}
	}
	return model.Failure{Certainty: model.Conditional, Because: "it is made when it is first needed", Reachable: true, Differs: true}
}

// mentionsOf returns where code has a class's literal or its name.
func (n *needs) mentionsOf(class model.Name) []reach.Site {
	return n.reach.Sites(n.survey.Users(class, isClass), func(in *flow.Instruction) bool {
		return isLiteral(in) && in.Ref.Class == class || in.Op == flow.Text && in.Ref.Name.String() == class.Binary()
	})
}

// checkGenerated finds the abstract classes for which a library will look up a generated one in vain.
func (n *needs) checkGenerated() {
	conventions := n.graph.Conventions.Reflection
	for _, name := range slices.Sorted(maps.Keys(conventions)) {
		convention := conventions[name]
		base := n.shippedName(model.ClassName(convention.Extends))
		if convention.Extends == "" || !slices.ContainsFunc(n.graph.Loaders, func(l *model.Loader) bool { return n.survey.Class(l, base).Exists() }) {
			continue
		}
		var family []*link.Class
		for c := range n.classes {
			if c.Named() != base && c.SupertypeNamed(base) != nil {
				family = append(family, c)
			}
		}
		for _, c := range family {
			if !c.IsConcrete() && !n.survey.Resolve(c, convention.Derive(c.Named())).Exists() {
				n.reportNotGenerated(c, family, convention)
			}
		}
	}
}

// reportNotGenerated passes over a base class of other abstract ones, and a class of which code makes a subclass itself.
func (n *needs) reportNotGenerated(c *link.Class, family []*link.Class, convention model.Convention) {
	literals := n.sitesOf(c.Named(), isClass, isLiteral)
	if len(literals) == 0 || slices.ContainsFunc(family, func(sub *link.Class) bool {
		return sub.Superclass() == c && (!sub.IsConcrete() && slices.ContainsFunc(sub.Methods, isConstructor) || len(n.sitesOf(sub.Named(), isClass, isNew)) > 0)
	}) {
		return
	}
	d, failure := at(model.AbsentTarget, c), n.surest(literals, unchecked)
	d.Found, d.Entries = convention.Derive(model.ClassName(n.title(c))).Binary(), []string{n.title(c)}
	d.Made = &model.Making{As: model.AsGenerated, Parameters: convention.Parameters}
	failure.Throws, failure.Class, d.Failure = convention.Throws, d.Found, &failure
	n.defects = append(n.defects, d)
}

// checkServiceFiles finds those that have kept the name which their interface has lost.
func (n *needs) checkServiceFiles() {
	for _, service := range n.survey.Services() {
		for _, l := range n.graph.Loaders {
			for _, e := range l.Path {
				if e.Source.APK == nil || e.Source.Content == nil || n.survey.Class(l, service).Exists() {
					continue
				}
				// Other sources lack the file, and the scan reports one that cannot be read.
				data, _ := e.Source.Content.ReadResource(servicefile.Folder + service.Binary())
				if renamed := n.loadedInPlaceOf(service, l, servicefile.Lines(string(data))); renamed != nil {
					n.defects = append(n.defects, model.Defect{
						Kind: model.ServiceRenamed, Loader: l, Sources: []*model.Source{e.Source}, Found: service.Binary(), Expected: renamed.Named().Binary(),
					})
				}
			}
		}
	}
}

// loadedInPlaceOf returns a type of the providers that has no file, although code gives it to ServiceLoader.
func (n *needs) loadedInPlaceOf(service model.Name, l *model.Loader, providers []string) *link.Class {
	for _, name := range providers {
		provider := n.survey.Class(l, model.ClassName(name))
		if !provider.Loads() {
			continue
		}
		for _, super := range provider.Supertypes() {
			if super.OnPlatform() || n.survey.HasProviders(super.Named()) {
				continue
			}
			loaders := n.survey.Users(model.ClassName("java.util.ServiceLoader"), func(code.Ref) bool { return true })
			if super.Named() == n.shippedName(service) || len(n.reach.Sites(loaders, func(in *flow.Instruction) bool { return isLiteral(in) && in.Ref.Class == super.Named() })) > 0 {
				return super
			}
		}
	}
	return nil
}
