package diagnose

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

var binderInterface = model.ClassName("android.os.IInterface")

// isCustomary reports whether an app ships these copies of the device's classes as a matter of course. The SDK
// hides an AIDL interface, so an app has to compile its own, in the knowledge that the device's will be taken.
func (c *Conflict) isCustomary(g *model.Graph) bool {
	if c.Sort != Core || g.Platform.Runtime() != model.ART {
		return false
	}
	return !slices.ContainsFunc(c.Classes, func(class model.Name) bool {
		return !g.Conventions.CustomaryCopies.Match(class) && !isAIDL(g, c.Loader, class)
	})
}

// isAIDL covers an interface and the classes that are generated within it.
func isAIDL(g *model.Graph, l *model.Loader, class model.Name) bool {
	outer, _, _ := strings.Cut(class.String(), "$")
	return slices.ContainsFunc(g.Copies(l, model.ClassName(outer)), func(shipped model.Copy) bool {
		if shipped.Index < 0 {
			return false
		}
		defined, err := shipped.Source.Content.Class(shipped.Index)
		return err == nil && defined.Access.Has(model.Interface) && slices.Contains(defined.Interfaces, binderInterface)
	})
}
