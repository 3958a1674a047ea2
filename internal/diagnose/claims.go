package diagnose

import (
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// claim ranks the reasons to keep one library's copy and not another's.
func (d *diagnosis) claim(c *Conflict, p Party) int {
	switch {
	case c.Sort != Duplicate || c.hasOtherVersion(p.Source):
		return 0
	case d.bridged(c, p) != nil:
		return 2
	case d.isRequired(c, p):
		return 1
	}
	return 0
}

// bridged returns the library that a party's copies forward to, if no rival's forward to any.
func (d *diagnosis) bridged(c *Conflict, p Party) *model.Source {
	if p.Source == nil || c.Sort != Duplicate || c.Difference == model.Identical || c.hasOtherVersion(p.Source) {
		return nil
	}
	targets := d.forwardsTo(c, p.Source)
	if len(targets) == 0 || slices.ContainsFunc(c.Parties, func(other Party) bool {
		return other != p && other.Source != nil && len(d.forwardsTo(c, other.Source)) > 0
	}) {
		return nil
	}
	return targets[0]
}

// bridgeLost returns the library that the contested classes would no longer forward to after a change.
func (d *diagnosis) bridgeLost(c *Conflict, change model.Change) *model.Source {
	for _, p := range c.Parties {
		if isChanged := p.Source == change.Source; isChanged == (change.Kind == model.Removing) {
			if library := d.bridged(c, p); library != nil {
				return library
			}
		}
	}
	return nil
}

// forwardsTo returns the other libraries that a source's contested classes use, by themselves or through its other classes.
func (d *diagnosis) forwardsTo(c *Conflict, s *model.Source) (targets []*model.Source) {
	var seen symbol.Set
	for pending := slices.Clone(c.Classes); len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if name == 0 || !seen.Add(name) {
			continue
		}
		if class := d.definition(Party{c.Loader, s}, name); class != nil {
			pending = append(append(pending, class.Super), class.Interfaces...)
			for at := range class.Methods {
				for _, use := range class.Code.UsesOf(at) {
					pending = append(pending, class.Code.Pool.Refs[use.Ref].Class)
				}
			}
		} else if found := d.survey.Found(c.Loader.Name, name).Source; found != nil && !slices.Contains(targets, found) &&
			!slices.ContainsFunc(c.Parties, func(p Party) bool { return p.Source == found }) {
			targets = append(targets, found)
		}
	}
	return targets
}

// isRequired reports whether the POM inside another jar depends on the party's library.
func (d *diagnosis) isRequired(c *Conflict, p Party) bool {
	wanted := p.Source.Coordinates
	if wanted.Artifact == "" {
		return false
	}
	return slices.ContainsFunc(d.poms(), func(pom embeddedPOM) bool {
		return bytes.Contains(pom.text, []byte(">"+wanted.Artifact+"<")) && !slices.ContainsFunc(c.Parties, func(p Party) bool { return p.Source == pom.source }) &&
			slices.ContainsFunc(pom.dependencies(), func(dep dependency) bool {
				return dep.Artifact == wanted.Artifact && (wanted.Group == "" || dep.Group == wanted.Group) &&
					dep.Optional != "true" && slices.Contains([]string{"", "compile", "runtime"}, dep.Scope)
			})
	})
}

// embeddedPOM is the one that a jar has of itself.
type embeddedPOM struct {
	source       *model.Source
	text         []byte
	dependencies func() []dependency
}

type dependency struct {
	Group    string `xml:"groupId"`
	Artifact string `xml:"artifactId"`
	Scope    string `xml:"scope"`
	Optional string `xml:"optional"`
}

func embeddedPOMs(g *model.Graph) (poms []embeddedPOM) {
	for _, l := range g.Loaders {
		for _, e := range l.Path {
			if own := e.Source.Coordinates; own.Group != "" && e.Source.Content != nil {
				if text, err := e.Source.Content.ReadResource(path.Join("META-INF/maven", own.Group, own.Artifact, "pom.xml")); err == nil {
					poms = append(poms, embeddedPOM{e.Source, text, sync.OnceValue(func() []dependency { return dependenciesIn(text) })})
				}
			}
		}
	}
	return poms
}

func dependenciesIn(text []byte) []dependency {
	var project struct {
		Dependencies []dependency `xml:"dependencies>dependency"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, nil)))
	// Coordinates are ASCII in any charset, and a damaged POM only loses its say.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	_ = decoder.Decode(&project)
	return project.Dependencies
}
