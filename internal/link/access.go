package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

const otherLoader = ", and another loader defines it: that makes it another package"

// classAccess says why from may not use the class; nothing if it may.
func (k *Linker) classAccess(from, c *class) string {
	switch {
	case c.Opaque:
		return ""
	case c.Access.Has(model.Public):
		return k.moduleAccess(c)
	case from.samePackage(c):
		return ""
	case accessKind(from, c) == SplitAccess:
		return "is package-private" + otherLoader
	}
	return "is not public"
}

func (k *Linker) moduleAccess(c *class) string {
	if !c.OnPlatform() || k.art {
		return ""
	}
	name := c.name.Package()
	if pkg, known := k.graph.Platform.Package(name); known && !pkg.Exported && !slices.Contains(k.graph.Opened, name) {
		return "is not exported by the module " + pkg.Module
	}
	return ""
}

func accessKind(from, c *class) Kind {
	if from.space != c.space && from.name.PackageText() == c.name.PackageText() {
		return SplitAccess
	}
	return Incompatible
}

// memberAccess says why from may not use a member that it names through another class.
func (k *Linker) memberAccess(from, through, owner *class, m model.Member) string {
	switch {
	case m.Access.Has(model.Public) || from == owner:
		return ""
	case m.Access.Has(model.Private):
		if k.nestmates(from, owner) {
			return ""
		}
		return "is private"
	case from.samePackage(owner):
		return ""
	}
	why := "is package-private"
	if m.Access.Has(model.Protected) {
		related := m.Access.Has(model.Static) || k.art || through == owner || from.IsA(through) || through.IsA(from)
		if from.unrooted || from.IsA(owner) && related {
			return ""
		}
		why = "is protected"
	}
	if accessKind(from, owner) == SplitAccess {
		why += otherLoader
	}
	return why
}

// accessError names what is thrown for a member that from may not use.
func (k *Linker) accessError(from, owner *class, m model.Member) string {
	// Later releases put a class that its host disowns in a nest of its own.
	const lastToRefuseNests = 14
	isDisowned := func(c *class) bool {
		return c.NestHost != 0 && k.nestHost(c) == c && k.class(c.space, c.NestHost).err == nil
	}
	if !k.art && k.release <= lastToRefuseNests && m.Access.Has(model.Private) && (isDisowned(from) || isDisowned(owner)) {
		return incompatibleChange
	}
	return illegalAccess
}

func (k *Linker) nestmates(a, b *class) bool {
	return !k.art && (a.NestHost != 0 || b.NestHost != 0) && k.nestHost(a) == k.nestHost(b)
}

// nestHost falls back to the class itself unless the host agrees. A host that
// lacks a supertype still counts, since the missing class is the cause to report.
func (k *Linker) nestHost(c *class) *class {
	if c.NestHost == 0 {
		return c
	}
	host := k.class(c.space, c.NestHost)
	isRead := host.err == nil || host.err.kind == MissingClass && host.err.subtype != nil
	if isRead && host.samePackage(c) && slices.Contains(host.NestMembers, c.name) {
		return host
	}
	return c
}
