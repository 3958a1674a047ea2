package diagnose

import (
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// Graded is something that has a severity of its own.
type Graded interface{ graded() }

// HiddenResource is a resource whose copies differ.
type HiddenResource struct{ OwnCopyWins bool }

// Clash is a conflict in which no link breaks.
type Clash struct{}

// Sighting is what a stack trace shows of a finding: one of its failures, or else only its class.
type Sighting struct{ Thrown bool }

// defect is a model.Defect to grade.
type defect struct{ *model.Defect }

func (*Failure) graded()       {}
func (*Conflict) graded()      {}
func (defect) graded()         {}
func (HiddenResource) graded() {}
func (Clash) graded()          {}
func (Sighting) graded()       {}

// Severity is the table of docs/severity.md: the first row that fits decides. A Sighting needs no graph.
func Severity(g *model.Graph, of Graded) model.Severity {
	switch x := of.(type) {
	case *Failure:
		switch {
		case x.AtStartup:
			return model.Error
		case x.Certainty == model.Guarded, x.Orphaned:
			return model.Note
		case x.Gap != link.NoGap && (x.Gap == link.Unlisted || x.Certainty == model.Possible || !g.RootsComplete):
			return model.Warning
		case x.Certainty == model.Always:
			return model.Error
		case !x.Differs, x.Usual && x.Certainty != model.Conditional:
			return model.Note
		case x.Vouched, x.Usual && x.Foreseen:
			return model.Warning
		case x.Certainty == model.Conditional:
			return model.Error
		case x.Reachable && (!x.Rumoured && (x.Managed || x.Cure != nil) || x.Doubtful && x.Cure != nil):
			return model.Error
		case !g.RootsComplete && (x.Cure != nil || x.Kind == link.Constraint):
			return model.Error
		}
	case *Conflict:
		switch {
		case x.Role == Patching, x.Role == Namesakes && x.Sort == Overriding:
			return model.Note
		case x.Sort == Duplicate && g.ToDex, x.Sort == TooNew && !g.PlatformGuessed:
			return model.Error
		case x.Difference == model.Identical, x.Sort == Duplicate && x.Parties[0].Source == nil, x.isCustomary(g):
			return model.Note
		}
	case defect:
		switch {
		case x.Stops():
			return model.Error
		case x.Kind == model.CodeInAssets:
			return model.Note
		case x.Failure == nil:
		case x.Failure.Certainty == model.Guarded, !x.Failure.Reachable && !x.Failure.Differs:
			return model.Note
		case x.Failure.Reachable && (x.Failure.Certainty != model.Possible || x.Failure.Differs):
			return model.Error
		}
	case HiddenResource:
		if x.OwnCopyWins {
			return model.Note
		}
	case Sighting:
		if x.Thrown {
			return model.Error
		}
	}
	return model.Warning
}
