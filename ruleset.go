package cldoctor

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// ruleSet is every rule, and those of them that run.
type ruleSet struct {
	all, chosen []*analyzers.Rule
	// narrowed says that an option left out a rule which the config would run.
	narrowed bool
}

func newRuleSet(added []*analyzers.Rule) (ruleSet, error) {
	set := ruleSet{all: slices.Clone(analyzers.All())}
	for _, rule := range added {
		if rule.Doc.ID == "" || slices.Contains(set.ids(), rule.Doc.ID) {
			return set, fmt.Errorf("an added rule needs an id of its own, not %q", rule.Doc.ID)
		}
		set.all = append(set.all, rule)
	}
	return set, nil
}

func (set *ruleSet) ids() []string {
	ids := make([]string, len(set.all))
	for i, rule := range set.all {
		ids[i] = rule.Doc.ID
	}
	return ids
}

func (set *ruleSet) docs() []model.RuleDoc {
	docs := make([]model.RuleDoc, len(set.all))
	for i, rule := range set.all {
		docs[i] = rule.Doc
	}
	return docs
}

// choose starts from Only or else from the config, adds Enable and takes away Disable.
func (set *ruleSet) choose(c *config.Config, o Options) error {
	ids := set.ids()
	for _, id := range slices.Concat(o.Only, o.Enable, o.Disable) {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("unknown rule %q; did you mean %q? cldoctor rules lists them", id, config.Nearest(id, ids))
		}
	}
	for _, rule := range set.all {
		id := rule.Doc.ID
		runs := slices.Contains(o.Only, id) || len(o.Only) == 0 && !c.Off(id) || slices.Contains(o.Enable, id)
		if runs && !slices.Contains(o.Disable, id) {
			set.chosen = append(set.chosen, rule)
		} else if !c.Off(id) {
			set.narrowed = true
		}
	}
	return nil
}

// readsAllClasses reports whether a chosen rule links, or is the user's own and so may. The others read the few that they need.
func (set *ruleSet) readsAllClasses() bool {
	return slices.ContainsFunc(set.chosen, func(rule *analyzers.Rule) bool {
		return !slices.Contains(analyzers.All(), rule) || links(rule.Analyzer)
	})
}

func links(a *analysis.Analyzer) bool {
	return a == analyzers.Links || slices.ContainsFunc(a.Requires, links)
}

func (set *ruleSet) ran(id string) bool {
	return slices.ContainsFunc(set.chosen, func(rule *analyzers.Rule) bool { return rule.Doc.ID == id })
}
