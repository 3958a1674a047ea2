package model

import "strings"

// ReportSchema is the version of the JSON report. Fields may be added without raising it.
const ReportSchema = 1

// Report is the result of a check. Its JSON form is the JSON report.
type Report struct {
	Schema int `json:"schema"`
	// Version is that of cldoctor.
	Version string `json:"version,omitempty"`
	// Complete is false if there are Problems.
	Complete    bool                  `json:"complete"`
	Deployables []DeployableInfo      `json:"deployables"`
	Sources     map[string]SourceInfo `json:"sources"`
	// Findings are those that count for the exit status, the most severe first.
	Findings []Finding `json:"findings"`
	// Accepted are the findings that a baseline or an ignore entry covers.
	Accepted []Accepted `json:"accepted"`
	// Stale are the baseline and ignore entries that cover nothing.
	Stale    []StaleEntry `json:"stale"`
	Problems []Problem    `json:"problems"`
	// Diff is set when two releases are compared. The rest then describes the
	// new one, and Findings holds only what it adds or makes worse.
	Diff *Diff `json:"diff,omitempty"`
	// Chains spells out each ChainAfter, and what comes before it first. ListChains fills it.
	Chains []ListedStretch `json:"chains,omitempty"`
	// Module is the name that a build plugin gave, if one ran.
	Module string `json:"-"`
	// Rules describes every rule, fired or not.
	Rules []RuleDoc `json:"-"`
}

// Count returns the number of Findings of a severity.
func (r *Report) Count(severity Severity) int {
	count := 0
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			count++
		}
	}
	return count
}

// Fails reports whether any of the Findings is at or above the level.
func (r *Report) Fails(level Severity) bool {
	for i := range r.Findings {
		if r.Findings[i].Severity.Rank() >= level.Rank() {
			return true
		}
	}
	return false
}

// DeployableInfo says what was checked, and against what.
type DeployableInfo struct {
	Name string `json:"name"`
	// Identity is Name without path or version.
	Identity string `json:"identity,omitempty"`
	// Platform is "jdk 17", "android 34" or "android 21-36".
	Platform        string `json:"platform"`
	PlatformReason  string `json:"platform_reason,omitempty"`
	PlatformGuessed bool   `json:"platform_guessed,omitempty"`
	// Roots are the classes where execution starts.
	Roots         []string `json:"roots"`
	RootsComplete bool     `json:"roots_complete"`
	// Classes counts the definitions in all sources, every copy included.
	Classes int `json:"classes"`
	// Jars counts those with classes, and JarsWithPOM those of them whose POM was at hand.
	Jars        int `json:"jars,omitempty"`
	JarsWithPOM int `json:"jars_with_pom,omitempty"`
	// Loaders has each loader after those that it delegates to.
	Loaders []LoaderInfo `json:"loaders"`
	// Notes are the assumptions that were made.
	Notes []string `json:"notes,omitempty"`
}

// LoaderInfo is a node of the loader graph.
type LoaderInfo struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Parent is a loader's name, "platform", or "boot" for a null parent.
	Parent string `json:"parent"`
	// Order is where it looks for a class that no exception covers.
	Order          []Step      `json:"order"`
	Libraries      []string    `json:"libraries,omitempty"`
	AfterLibraries []string    `json:"after_libraries,omitempty"`
	ParentFirst    []string    `json:"parent_first,omitempty"`
	Path           []PathEntry `json:"path"`
	// APILevels holds the lowest and the highest Android level that has this
	// loader, if others lack it.
	APILevels []int `json:"api_levels,omitempty"`
}

// PathEntry is a source on a loader's path.
type PathEntry struct {
	// Source is a key of Report.Sources.
	Source string `json:"source"`
	// Group, if not zero, is shared by neighbours whose order is undefined.
	Group    int    `json:"group,omitempty"`
	Module   string `json:"module,omitempty"`
	Provided bool   `json:"provided,omitempty"`
	Own      bool   `json:"own,omitempty"`
}

// SourceInfo holds the facts about a source.
type SourceInfo struct {
	Coordinates string `json:"coordinates,omitempty"`
	// Library names it without version, path or dex number.
	Library string `json:"library,omitempty"`
	// Classes counts the definitions that the runtime would find in it.
	Classes int `json:"classes,omitempty"`
	// Embeds has the coordinates of the libraries inside a shaded jar.
	Embeds []string `json:"embeds,omitempty"`
	// Via is the dependency path that brings it in, from the direct dependency on.
	Via []string `json:"via,omitempty"`
	// Asked lists who asks for which version, if the build had to choose. The nearest comes first.
	Asked []Request `json:"asked,omitempty"`
	// Declared is the line that declares it or that direct dependency.
	Declared *Location `json:"declared,omitempty"`
	// File is the outermost file or directory on disk.
	File string `json:"-"`
	// Nested says that it lies inside that file.
	Nested bool `json:"-"`
}

// Request is a version of a library that a part of the build asks for.
type Request struct {
	Version string `json:"version"`
	// Via leads from a direct dependency to the one that asks; empty for the module itself.
	Via []string `json:"via,omitempty"`
}

// Problem is an input that could not be read.
type Problem struct {
	Source  string `json:"source"`
	Message string `json:"message"`
}

// String returns the source and the message.
func (p Problem) String() string {
	if p.Source == "" || strings.HasPrefix(p.Message, p.Source+":") {
		return p.Message
	}
	return p.Source + ": " + p.Message
}

// Acceptance is what lets a finding pass.
type Acceptance string

// The ways to accept a finding.
const (
	ByBaseline Acceptance = "baseline"
	ByIgnore   Acceptance = "ignore"
)

// Accepted is a finding that does not count for the exit status.
type Accepted struct {
	Finding
	By Acceptance `json:"accepted_by"`
	// Reason is the one that the entry gives.
	Reason string `json:"reason,omitempty"`
}

// StaleEntry is an entry of a baseline or of the config that can be deleted.
type StaleEntry struct {
	Kind Acceptance `json:"kind"`
	Rule string     `json:"rule,omitempty"`
	// Entry says what it was meant to cover.
	Entry    string   `json:"entry"`
	Location Location `json:"location"`
}

// Diff is the rest of a comparison between two releases.
type Diff struct {
	Old string `json:"old"`
	New string `json:"new"`
	// Worse has the fingerprints of the Findings that Old has in a milder form.
	Worse []string `json:"worse"`
	// Removed are the findings that only Old has.
	Removed []Finding `json:"removed"`
	// Unchanged counts the findings of New that are no worse than in Old.
	Unchanged int `json:"unchanged"`
}
