package diagnose

import (
	"cmp"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// The rules that report what a diagnosis finds.
const (
	ClassVersion         = "class-version"
	DelegateLastOverride = "delegate-last-override"
	DuplicateClass       = "duplicate-class"
	LinkageError         = "linkage-error"
	LostResource         = "lost-resource"
	MissingAPI           = "missing-api"
	MissingClass         = "missing-class"
	NativeLibrary        = "native-library"
	MixedVersions        = "mixed-versions"
	ParentFirstShadow    = "parent-first-shadow"
	ProhibitedPackage    = "prohibited-package"
	ReflectionTarget     = "reflection-target"
	ProviderConflict     = "provider-conflict"
	ShadowedCoreClass    = "shadowed-core-class"
	SplitPackage         = "split-package"
	UnloadableCode       = "unloadable-code"
)

var ruleOfSort = [...]string{
	Core: ShadowedCoreClass, Duplicate: DuplicateClass, Shadowed: ParentFirstShadow, Overriding: DelegateLastOverride,
	ModuleOwned: SplitPackage, Prohibited: ProhibitedPackage, TooNew: ClassVersion, Malformed: UnloadableCode,
}

// Rule returns the rule that reports the conflict.
func (c *Conflict) Rule() string { return ruleOfSort[c.Sort] }

// ruleFor returns the rule for a failure that has no reported cause. A crash whose
// own rule is off falls to linkage-error, which fits whatever the linker throws.
func (d *diagnosis) ruleFor(f *Failure) string {
	if f.Gap != link.NoGap {
		return MissingAPI
	}
	rule := LinkageError
	switch f.Kind {
	case link.MissingClass:
		rule = MissingClass
	case link.SplitProtection:
		rule = SplitPackage
	}
	if f.Severity == model.Error && !d.Runs(rule) {
		return LinkageError
	}
	return rule
}

// ruleOf returns the rule that reports a defect. One that stops the start-up falls like a crash.
func (d *diagnosis) ruleOf(defect model.Defect) string {
	if defect.Throws != "" && !d.Runs(OwnRule(defect.Kind)) {
		return LinkageError
	}
	return OwnRule(defect.Kind)
}

var ruleOfDefect = map[model.DefectKind]string{
	model.LoaderTooNew: ClassVersion, model.DexTooNew: ClassVersion, model.ModuleTwice: DuplicateClass, model.MissingModule: MissingClass,
	model.LatePatch: ParentFirstShadow, model.ProhibitedModule: ProhibitedPackage, model.SplitModules: SplitPackage,
	model.AbsentTarget: ReflectionTarget, model.NoConstructor: ReflectionTarget, model.ServiceRenamed: ReflectionTarget,
	model.AbsentLibrary: NativeLibrary, model.RenamedNative: NativeLibrary, model.NativeCopies: NativeLibrary,
}

// OwnRule returns the rule that words a kind of defect.
func OwnRule(kind model.DefectKind) string { return cmp.Or(ruleOfDefect[kind], UnloadableCode) }
