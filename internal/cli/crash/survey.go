package crash

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// survey is what the loader graphs say about the class of a crash.
type survey struct {
	facts []string
	// checked is false without inputs, or where the message names no class.
	checked bool
	// found and unseen say that some loader finds the class, and that some loader does not.
	found, unseen bool
	inTwoLoaders  bool
	// lacking says that a copy which is loaded lacks the crash's member.
	lacking bool
	// retraced says that the trace has original names, so that its member cannot be looked up.
	retraced bool
}

func (c *Crash) survey(deployables []*model.Deployable) survey {
	s := survey{facts: []string{}, checked: len(deployables) > 0 && c.Class != ""}
	if !s.checked {
		return s
	}
	for _, d := range deployables {
		prefix := ""
		if len(deployables) > 1 {
			prefix = "in " + d.Name + ", "
		}
		for _, fact := range s.add(c, d.Newest(), d.ShippedNames(model.ClassName(c.Class))[0]) {
			s.facts = append(s.facts, prefix+fact)
		}
	}
	return s
}

// add asks each loader for the class, and returns a sentence for each outcome.
func (s *survey) add(c *Crash, g *model.Graph, class model.Name) []string {
	const listed = 3
	var outcomes []string
	loaders, definers := map[string][]string{}, map[*model.Loader]bool{}
	for _, l := range g.Loaders {
		result := g.Lookup(l, class)
		outcome := "is not found"
		if result.Found() {
			s.found, definers[result.Loader] = true, true
			outcome = "comes from " + origin(g, result)
			if s.retraced = class.Binary() != c.Class; !s.retraced {
				outcome += s.memberRemark(c, g, result)
			}
		} else {
			s.unseen = true
		}
		if loaders[outcome] == nil {
			outcomes = append(outcomes, outcome)
		}
		loaders[outcome] = append(loaders[outcome], l.Name)
	}
	s.inTwoLoaders = s.inTwoLoaders || len(definers) > 1
	var facts []string
	for _, outcome := range outcomes {
		fact := c.Class + " " + outcome
		if len(outcomes) > 1 {
			fact = "for loader " + prose.Some(loaders[outcome], listed) + ", " + fact
		}
		facts = append(facts, fact)
	}
	if len(definers) == 0 {
		if holders := packageHolders(g, class.Package()); len(holders) > 0 {
			facts = append(facts, "its package is in "+prose.Some(holders, listed)+", so another version of that may have it")
		}
	}
	return facts
}

func origin(g *model.Graph, r model.Resolution) string {
	if r.Source == nil {
		return "the platform (" + model.PlatformName(g.Platform) + ")"
	}
	name := r.Source.Name
	for _, candidate := range r.Candidates {
		if candidate.Source != r.Source {
			name += " or " + candidate.Source.Name
		}
	}
	if len(g.Loaders) > 1 {
		name += " in loader " + r.Loader.Name
	}
	return name
}

func (s *survey) memberRemark(c *Crash, g *model.Graph, r model.Resolution) string {
	switch {
	case c.symptom != missingMember || c.Member == "":
		return ""
	case declares(g, r, model.ClassName(c.Class), c.Member, map[*model.Class]bool{}):
		return ", which has " + prose.Member("", c.Member)
	}
	s.lacking = true
	return ", which lacks " + prose.Member("", c.Member)
}

// declares reports whether the class or a supertype has the member.
func declares(g *model.Graph, r model.Resolution, name model.Name, member string, seen map[*model.Class]bool) bool {
	class, err := g.Define(name, r)
	if err != nil || seen[class] {
		return false
	}
	seen[class] = true
	is := func(m model.Member) bool { return m.String() == member || m.Name.String() == member }
	if slices.ContainsFunc(class.Methods, is) || slices.ContainsFunc(class.Fields, is) {
		return true
	}
	return !strings.HasPrefix(member, "<") && slices.ContainsFunc(append([]model.Name{class.Super}, class.Interfaces...), func(super model.Name) bool {
		found := model.Resolution{Tier: g.Platform.Locate(super)}
		if r.Loader != nil {
			found = g.Lookup(r.Loader, super)
		}
		return declares(g, found, super, member, seen)
	})
}

func packageHolders(g *model.Graph, pkg model.Name) []string {
	var holders []string
	for _, l := range g.Loaders {
		for _, element := range l.Path {
			inPackage := func(class model.Name) bool { return class.Package() == pkg }
			if slices.ContainsFunc(element.Source.Classes, inPackage) && !slices.Contains(holders, element.Source.Name) {
				holders = append(holders, element.Source.Name)
			}
		}
	}
	return holders
}

// conclusion says what to do about a crash that no finding predicts.
func (c *Crash) conclusion(s survey, verdict Verdict) []string {
	const elsewhere = "so the process that crashed did not run on these inputs alone: " +
		"add its container, agents or plugins, and name its platform"
	var text string
	switch {
	case !s.checked, c.symptom == failedInitialiser:
	case s.inTwoLoaders && verdict == Likely:
		text = "keep one copy, in a loader that both sides delegate to"
	case verdict == Likely:
	case c.symptom == missingClass && !s.found:
		text = "add the library that holds it"
	case c.symptom == missingClass && s.unseen:
		text = "move it to a loader that the code which needs it can see"
	case !s.found, c.symptom == missingClass, c.symptom == missingMember && !s.lacking && !s.retraced:
		text = elsewhere
	case c.symptom == twoIdentities:
		text = "the second definition comes from a loader that is not among these inputs, " +
			"or from the same file loaded twice, as after a redeployment or a hot restart"
	case c.symptom == missingMember:
		text = "use the version that the caller was compiled against"
	}
	if text == "" {
		return nil
	}
	return []string{text}
}
