package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/model"
)

const off model.Severity = "off"

// Rule bounds the severity of one rule's findings.
type Rule struct {
	Severity    model.Severity `toml:"severity"`
	MinSeverity model.Severity `toml:"min-severity"`
}

// Off reports whether the config switches a rule off.
func (c *Config) Off(rule string) bool { return c.Rules[rule].Severity == off }

// Severity applies a rule's cap and minimum. It leaves "off" to Off, so that
// the command line can switch such a rule on again.
func (c *Config) Severity(rule string, computed model.Severity) model.Severity {
	bounds := c.Rules[rule]
	if limit := bounds.Severity.Rank(); limit > 0 && computed.Rank() > limit {
		return bounds.Severity
	}
	if computed.Rank() < bounds.MinSeverity.Rank() {
		return bounds.MinSeverity
	}
	return computed
}

func (f *file) checkRules(c *Config, ruleIDs []string) {
	for id, rule := range c.Rules {
		k := at("rules", id)
		if !slices.Contains(ruleIDs, id) {
			f.fail(k, unknown("rule", id, ruleIDs))
		}
		f.oneOf(k.and("severity"), "severity", string(rule.Severity), "error", "warning", "note", "off")
		f.oneOf(k.and("min-severity"), "severity", string(rule.MinSeverity), "error", "warning", "note")
		if limit := rule.Severity.Rank(); limit > 0 && rule.MinSeverity.Rank() > limit {
			f.failf(k.and("min-severity"), "min-severity %q is above the cap, severity %q", rule.MinSeverity, rule.Severity)
		}
	}
}

func mergeRules(shipped, own map[string]Rule) map[string]Rule {
	merged := map[string]Rule{}
	for _, id := range append(keys(shipped), keys(own)...) {
		merged[id] = Rule{cmp.Or(own[id].Severity, shipped[id].Severity), cmp.Or(own[id].MinSeverity, shipped[id].MinSeverity)}
	}
	return merged
}

// Ignore accepts the findings that fit all of its conditions.
type Ignore struct {
	Rule        string   `toml:"rule"`
	Classes     []string `toml:"classes"`
	Resources   []string `toml:"resources"`
	Sources     []string `toml:"sources"`
	Deployable  string   `toml:"deployable"`
	Loader      string   `toml:"loader"`
	Fingerprint string   `toml:"fingerprint"`
	Reason      string   `toml:"reason"`
	Line        int      `toml:"-"`

	within *Deployable
}

// Matches reports whether the entry accepts the finding. Its globs must cover
// every class, resource and source, so a conflict that grows is reported again.
func (i *Ignore) Matches(f *model.Finding) bool {
	return (i.Rule == "" || i.Rule == f.Rule) &&
		(i.Loader == "" || i.Loader == f.Loader) &&
		(i.Fingerprint == "" || i.Fingerprint == f.Fingerprint) &&
		(i.Deployable == "" || matchSource(i.Deployable, f.Deployable)) &&
		(i.within == nil || i.within.Matches(f.Deployable)) &&
		covers(i.Classes, f.Classes, matchClass) &&
		covers(i.Resources, f.Resources, doublestar.MatchUnvalidated) &&
		covers(i.Sources, sourcesAtFault(f), matchSource)
}

func sourcesAtFault(f *model.Finding) []string {
	return slices.DeleteFunc(slices.Clone(f.Contenders()), func(name string) bool { return name == model.PlatformSource })
}

func covers(globs, names []string, match func(glob, name string) bool) bool {
	for _, name := range names {
		if len(globs) > 0 && !slices.ContainsFunc(globs, func(glob string) bool { return match(glob, name) }) {
			return false
		}
	}
	return len(globs) == 0 || len(names) > 0
}

func matchClass(glob, class string) bool {
	return doublestar.MatchUnvalidated(strings.ReplaceAll(glob, ".", "/"), strings.ReplaceAll(class, ".", "/"))
}

// matchSource matches the end of a source's name, or of an archive around it.
func matchSource(glob, source string) bool {
	glob = "**/" + strings.Trim(strings.TrimPrefix(strings.ReplaceAll(glob, "!/", "/"), "./"), "/")
	name := ""
	for part := range strings.SplitSeq(filepath.ToSlash(source), "!/") {
		name = strings.Trim(name+"/"+part, "/")
		if doublestar.MatchUnvalidated(glob, name) {
			return true
		}
	}
	return false
}

func (f *file) checkIgnores(c *Config, ruleIDs []string) {
	for n, ignore := range c.Ignores {
		f.checkIgnore(ignore, at("ignore", n), ruleIDs)
	}
	for d := range c.Deployables {
		for n, ignore := range c.Deployables[d].Ignores {
			ignore.within = &c.Deployables[d]
			f.checkIgnore(ignore, at("deployable", d, "ignore", n), ruleIDs)
			c.Ignores = append(c.Ignores, ignore)
		}
	}
}

func (f *file) checkIgnore(i *Ignore, k key, ruleIDs []string) {
	i.Line = f.line(k)
	f.oneOf(k.and("rule"), "rule", i.Rule, ruleIDs...)
	if strings.TrimSpace(i.Reason) == "" {
		f.failf(k, "an [[ignore]] needs a reason")
	}
	if i.Rule+i.Fingerprint == "" && len(i.Classes)+len(i.Resources)+len(i.Sources) == 0 {
		f.failf(k, "an [[ignore]] needs a rule, classes, resources, sources or a fingerprint")
	}
	f.checkGlobs(k.and("classes"), i.Classes...)
	f.checkGlobs(k.and("resources"), i.Resources...)
	f.checkGlobs(k.and("sources"), i.Sources...)
	f.checkGlobs(k.and("deployable"), i.Deployable)
}

func (f *file) checkGlobs(k key, globs ...string) {
	for n, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			f.failf(k.and(n), "%q is not a valid glob", glob)
		}
	}
}
