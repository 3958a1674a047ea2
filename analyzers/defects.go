package analyzers

import (
	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

// defectText words a defect. The subject is for the fingerprint, and holds no version, path or count.
type defectText struct{ subject, message, fix string }

// defectWords has the wording of each rule that has defects of its own.
var defectWords = map[string]func(model.Defect) defectText{
	diagnose.ClassVersion:      wordLoaderTooNew,
	diagnose.DuplicateClass:    wordModuleTwice,
	diagnose.MissingClass:      wordMissingModule,
	diagnose.ParentFirstShadow: wordLatePatch,
	diagnose.ProhibitedPackage: wordProhibitedModule,
	diagnose.SplitPackage:      wordSplitModules,
	diagnose.UnloadableCode:    wordUnloadable,
}

// defectFindings reports the defects that fall to the rule.
func (p *Pass) defectFindings(rule string) (findings []model.Finding) {
	for _, defect := range diagnose.Defects(p.Graph) {
		if p.diagnosis().RuleOf(defect) != rule {
			continue
		}
		var caused []*diagnose.Failure
		for _, name := range defect.Classes {
			caused = append(caused, p.diagnosis().OfDefects[name]...)
		}
		text, severity := defectWords[diagnose.OwnRule(defect.Kind)](defect), diagnose.DefectSeverity(defect)
		f := model.Finding{
			Severity: diagnose.Worst(severity, caused), Message: text.message + consequence(caused), Subject: text.subject,
			Classes: binaryNames(defect.Classes), Failures: failures(caused), Fix: &model.Fix{Action: model.Other, Text: text.fix},
		}
		if defect.Throws != "" {
			f.Failures = append(f.Failures, model.Failure{Throws: defect.Throws, Reachable: true, Severity: severity})
		}
		if defect.Loader != nil {
			f.Loader = defect.Loader.Name
		}
		for _, source := range defect.Sources {
			f.Sources = append(f.Sources, source.Name)
		}
		findings = append(findings, f)
	}
	return findings
}
