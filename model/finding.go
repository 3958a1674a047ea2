package model

import (
	"cmp"
	"slices"
)

// Severity is how bad a finding's consequence is.
type Severity string

// The severities.
const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Rank orders severities: 1 for Note to 3 for Error, and 0 for anything else.
func (s Severity) Rank() int {
	switch s {
	case Note:
		return 1
	case Warning:
		return 2
	case Error:
		return 3
	}
	return 0
}

// Difference grades how far two copies of a class are apart.
type Difference string

// The grades, from the smallest.
const (
	Identical    Difference = "identical"
	SameAPI      Difference = "same-api"
	DifferentAPI Difference = "different-api"
)

// Finding is one cause with all that follows from it. Sources are named by
// Source.Name or PlatformSource, and classes by their binary names.
type Finding struct {
	Rule        string    `json:"rule"`
	Severity    Severity  `json:"severity"`
	Message     string    `json:"message"`
	Fingerprint string    `json:"fingerprint"`
	Deployable  string    `json:"deployable"`
	Loader      string    `json:"loader"`
	Location    *Location `json:"location,omitempty"`
	Classes     []string  `json:"classes"`
	Resources   []string  `json:"resources,omitempty"`
	// Contest is nil for a rule that has no winner.
	*Contest
	Difference Difference  `json:"difference,omitempty"`
	Changes    []ClassDiff `json:"changes,omitempty"`
	Failures   []Failure   `json:"failures"`
	Fix        *Fix        `json:"fix,omitempty"`
	// Sources lists every source involved, the one to look at first in front.
	Sources []string `json:"sources"`
	Notes   []string `json:"notes,omitempty"`
	// APILevels holds the lowest and the highest Android level where it applies.
	APILevels []int `json:"api_levels,omitempty"`
	// RestsOnGuess marks a finding that another Java release could change, when
	// the user named none.
	RestsOnGuess bool `json:"rests_on_guess,omitempty"`
	// Subject tells apart findings of one rule on the same libraries, for the
	// fingerprint. It holds no version, path, count or obfuscated name.
	Subject string `json:"-"`
	// Key is what Fingerprint was made from. A report that was read from JSON lacks it.
	Key Key `json:"-"`
	// Parts are the findings that it was joined from, one for each pair of libraries, without
	// words. Baselines and ignores know these too, so they hold however findings are joined.
	Parts []Finding `json:"-"`
}

// Essentials returns the parts that must be accepted for the finding to be. Beside a warning or an error, notes need not.
func (f *Finding) Essentials() []Finding {
	return slices.DeleteFunc(slices.Clone(f.Parts), func(part Finding) bool { return part.Severity == Note && f.Severity != Note })
}

// Contenders returns the copies in a contest, the winner first, and otherwise the Sources.
func (f *Finding) Contenders() []string {
	switch {
	case f.Contest == nil:
		return f.Sources
	case f.Winner == nil:
		return f.Hidden
	}
	return append([]string{*f.Winner}, f.Hidden...)
}

// Contest says which copy is loaded.
type Contest struct {
	// Winner is nil when the order is undefined; Hidden then has every candidate.
	Winner *string  `json:"winner"`
	Hidden []string `json:"hidden"`
	// Why says what decides it, such as "first on the class path".
	Why string `json:"why,omitempty"`
}

// Location is a place in a file that a person can open.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Column and EndColumn, if not zero, narrow the line. They count UTF-16
	// units from 1, and the end is exclusive.
	Column    int `json:"-"`
	EndColumn int `json:"-"`
}

// ClassDiff lists how two copies of a class differ in what other classes can use.
type ClassDiff struct {
	Class string `json:"class"`
	// Loaded is the winner's source, or a candidate's when the order is undefined.
	Loaded string `json:"loaded"`
	Hidden string `json:"hidden"`
	// An item is a member with its modifiers, "public static m(I)V", or a fact
	// about the class, "extends p.Base".
	OnlyLoaded []string `json:"only_loaded"`
	OnlyHidden []string `json:"only_hidden"`
}

// Certainty says whether a run gets to a failure.
type Certainty string

// The certainties, from the highest.
const (
	// Always: every run from a root gets there.
	Always Certainty = "always"
	// Conditional: a live chain leads there, behind a branch that depends on input or options.
	Conditional Certainty = "conditional"
	// Possible: the chain needs a guess, or there is no root to start from.
	Possible Certainty = "possible"
	// Guarded: every chain is dead, or recovers from it.
	Guarded Certainty = "guarded"
	// Unreached: no chain is known.
	Unreached Certainty = "unreached"
)

// Failure is something that the runtime throws.
type Failure struct {
	// Throws is the simple name of the throwable.
	Throws string `json:"throws"`
	// From is the class that refers, and Class the one that it names.
	From   string `json:"from"`
	Class  string `json:"class"`
	Member string `json:"member,omitempty"`
	// Reachable says that a root leads to it, by the methods in Chain.
	Reachable bool     `json:"reachable"`
	Caught    bool     `json:"caught"`
	Chain     []string `json:"chain,omitempty"`
	// ChainAfter has the steps before Chain, if there are more than StretchLength in all. Steps joins them.
	ChainAfter *Stretch `json:"chain_after,omitempty"`

	Severity Severity `json:"severity"`
	// Because says what decides Certainty.
	Certainty Certainty `json:"certainty,omitempty"`
	Because   string    `json:"because,omitempty"`
	// Differs says that the deployment is not what From was built for, and Evidence how that is known, or the opposite.
	Differs  bool   `json:"differs,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	// Method is the member of From that holds the reference, if one does.
	Method string `json:"method,omitempty"`
	// Source holds From.
	Source string `json:"source,omitempty"`
	// Reason says why the reference fails.
	Reason string `json:"reason,omitempty"`
	// Places, if not nil, has the line of each of the PlacedSteps whose source is in the repository.
	Places []*Location `json:"-"`
	// Own says that From is the application's code.
	Own bool `json:"-"`
}

// CompareFailures puts first the failure that matters more: the more severe, then
// one that a root leads to, then one in the application's own code.
func CompareFailures(a, b Failure) int {
	first := func(a, b bool) int {
		switch {
		case a == b:
			return 0
		case a:
			return -1
		}
		return 1
	}
	return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), first(a.Reachable, b.Reachable),
		first(a.Certainty == Always, b.Certainty == Always), first(a.Certainty == Conditional, b.Certainty == Conditional), first(a.Own, b.Own))
}

// Action is the kind of change that a Fix makes.
type Action string

// The actions.
const (
	Remove      Action = "remove"
	MoveFirst   Action = "move-first"
	ParentFirst Action = "parent-first"
	SetVersion  Action = "set-version"
	Other       Action = "other"
)

// Fix is a change that a person can make.
type Fix struct {
	Action Action `json:"action"`
	Source string `json:"source,omitempty"`
	// Packages are the prefixes to mark for ParentFirst.
	Packages []string `json:"packages,omitempty"`
	// Set lists the libraries to move or to add for SetVersion, the one at fault first.
	Set []Pin `json:"set,omitempty"`
	// Candidates are the coordinates of jars that could not be tried, because no local
	// repository has them or what they depend on. A build plugin fetches them and checks again.
	Candidates []string `json:"candidates,omitempty"`
	// Verified says that the model was run again with the change, that the
	// finding's failures were gone and that no new one appeared.
	Verified bool   `json:"verified"`
	Text     string `json:"text"`
	// Snippet is text to paste into the build file.
	Snippet string `json:"snippet,omitempty"`
	// Edits make the same change, in order of file and place. They do not overlap.
	Edits []Edit `json:"-"`
}

// Edit puts text in place of a part of a file, which may be empty. It counts as Location does.
type Edit struct {
	File                             string
	Line, Column, EndLine, EndColumn int
	Text                             string
}

// Pin is a library with the version that it should have.
type Pin struct {
	Group    string `json:"group"`
	Artifact string `json:"artifact"`
	Version  string `json:"version"`
	// Replaces is the version that is there now; empty for a dependency to add.
	Replaces string `json:"replaces,omitempty"`
	// Source names the jar that is there now.
	Source string `json:"source,omitempty"`
}

// Coordinates are those of the jar that the pin asks for.
func (p Pin) Coordinates() Coordinates { return Coordinates{p.Group, p.Artifact, p.Version} }

// RuleDoc is the one description of a rule, for the terminal, SARIF and the manual.
type RuleDoc struct {
	ID string `json:"id"`
	// Summary is one line without a full stop.
	Summary string `json:"summary"`
	// Severity is the usual one; each finding's follows from its consequence.
	Severity Severity `json:"severity"`
	// The rest are paragraphs of Markdown.
	Finds   string `json:"finds"`
	Runtime string `json:"runtime"`
	Example string `json:"example"`
	Fix     string `json:"fix"`
	Limits  string `json:"limits"`
}
