package analyzers

import (
	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

// defectText words a defect. The subject is for the fingerprint, and holds no version, path or count.
type defectText struct{ subject, message, fix string }

// defectWords has the wording of each rule that has defects of its own.
var defectWords = map[string]func(model.Defect) defectText{
	diagnose.ClassVersion:      wordTooNewForDevice,
	diagnose.DuplicateClass:    wordModuleTwice,
	diagnose.MissingClass:      wordMissingModule,
	diagnose.NativeLibrary:     wordNativeLibrary,
	diagnose.ParentFirstShadow: wordLatePatch,
	diagnose.ProhibitedPackage: wordProhibitedModule,
	diagnose.ReflectionTarget:  wordReflectionTarget,
	diagnose.SplitPackage:      wordSplitModules,
	diagnose.UnloadableCode:    wordUnloadable,
}

// defectFindings reports the defects that fall to the rule.
func (p *Pass) defectFindings(rule string) []model.Finding {
	wanted := func(c *diagnose.Case) bool { return c.Rule == rule && c.Defect != nil }
	return p.findings(wanted, func(c *diagnose.Case, f *model.Finding) {
		text := defectWords[diagnose.OwnRule(c.Defect.Kind)](*c.Defect)
		f.Subject, f.Message, f.Fix = text.subject, text.message+p.consequence(c), advice(text.fix)
		if c.Defect.Failure != nil {
			failure := *c.Defect.Failure
			if failure.Severity = c.Severity; failure.Class != "" {
				f.Classes = []string{failure.Class}
			}
			f.Failures = append(f.Failures, failure)
		}
		if c.Defect.Throws != "" {
			f.Failures = append(f.Failures, model.Failure{Throws: c.Defect.Throws, Reachable: true, Severity: c.Severity})
		}
	})
}
