package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// An app's build works on libraries and R8 rules, and not on the dex files that a finding names.

const mostNamed = 3

// betweenAPKs reports whether the winner and the first loser both belong to APKs.
func betweenAPKs(c *diagnose.Case) bool {
	return c.Conflict.Parties[0].APK() != nil && c.Conflict.Parties[1].APK() != nil
}

// libraries names where classes came from or, failing that, their packages.
func (p *Pass) libraries(holder *model.Source, classes []string) string {
	var known, packages, usual []string
	for _, pkg := range outermostPackages(classes) {
		class := classes[slices.IndexFunc(classes, func(class string) bool { return pkg == "" || strings.HasPrefix(class, pkg+".") })]
		switch from := p.Deployable.Origin(holder, class); {
		case from.GuessedFrom != "":
			packages, usual = append(packages, from.GuessedFrom), append(usual, from.Library)
		case from.Library != "":
			known = append(known, from.Library)
		default:
			packages = append(packages, cmp.Or(pkg, class))
		}
	}
	var parts []string
	if known != nil {
		parts = append(parts, someOf(known))
	}
	if packages != nil {
		parts = append(parts, "the library behind "+someOf(packages))
	}
	text := strings.Join(parts, " and ")
	if usual != nil {
		text += " (usually " + someOf(usual) + ")"
	}
	return text
}

func someOf(names []string) string {
	var distinct []string
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return prose.Some(distinct, mostNamed)
}

func packageOf(class string) string { return class[:max(0, strings.LastIndexByte(class, '.'))] }

// outermostPackages leaves out each package that lies within another.
func outermostPackages(classes []string) (outermost []string) {
	var packages []string
	for _, class := range classes {
		packages = append(packages, packageOf(class))
	}
	slices.Sort(packages)
	for _, pkg := range slices.Compact(packages) {
		if !slices.ContainsFunc(outermost, func(outer string) bool { return strings.HasPrefix(pkg, outer+".") }) {
			outermost = append(outermost, pkg)
		}
	}
	return outermost
}

// culprits returns the contested classes that failures name, or with no such failure all of them.
func culprits(f *model.Finding) (classes []string) {
	for _, failure := range f.Failures {
		if failure.Severity != model.Note && slices.Contains(f.Classes, failure.Class) {
			classes = append(classes, failure.Class)
		}
	}
	if classes == nil {
		return f.Classes
	}
	return classes
}

func keepRule(pattern string) string { return "-keep class " + pattern + " { *; }" }

// adviseOnDeviceCopy is for a class that the device has too, on its boot class path or in a library.
func (p *Pass) adviseOnDeviceCopy(c *diagnose.Case, f *model.Finding) (advice string, notes []string) {
	implicitBelow := map[string]int{platform.HTTPLegacy: platform.FirstWithHTTPLegacy, platform.TestBase: platform.FirstWithTestBase}
	if winner := c.Conflict.Parties[0].Source; winner != nil && winner.OfDevice && implicitBelow[winner.Library] > 0 && c.Fix == nil {
		notes = []string{fmt.Sprintf("the device adds %s for a <uses-library> that needs it, and for any targetSdk below %d", winner.Library, implicitBelow[winner.Library])}
	}
	switch library := p.libraries(c.Conflict.Parties[1].Source, f.Classes); {
	case c.NeededLater:
		return fmt.Sprintf("relocate %s to another package, or raise minSdk to %d", library, c.Levels[1]+1), notes
	case c.Severity == model.Error:
		return "relocate " + library + " to another package, or use only what the device's copy has; no other version can help", notes
	default:
		return "exclude " + library + " or make it compileOnly; if the app needs that version, relocate it", notes
	}
}

func (p *Pass) adviseOnDuplicate(c *diagnose.Case, f *model.Finding) string {
	winner, loser := c.Conflict.Parties[0].APK(), c.Conflict.Parties[1].APK()
	library := p.libraries(c.Conflict.Parties[1].Source, culprits(f))
	switch {
	case winner.IsTest && winner != loser:
		return "give androidTest the app's version of " + library + ", or exclude it there"
	case winner.Split != loser.Split:
		return "declare " + library + " in the base module only, and make it compileOnly in the features"
	}
	return "exclude one of the two copies of " + library + " from the build, or relocate it"
}

// adviseOnReplaced is for a plugin's classes in whose place the host's are loaded.
func (p *Pass) adviseOnReplaced(c *diagnose.Case, f *model.Finding) (advice string, notes []string) {
	host, plugin, classes := c.Conflict.Parties[0], c.Conflict.Parties[1], culprits(f)
	library := p.libraries(plugin.Source, classes)
	if !fails(c) {
		return fmt.Sprintf("make %s compileOnly in %s, since its copies are never loaded", library, plugin.APK().Title()), nil
	}
	advice = fmt.Sprintf("use one version of %s in both, or relocate it in %s", library, plugin.APK().Title())
	for _, name := range c.Conflict.Trimmed {
		if class, title := p.Graph.ClassTitle(name, plugin.Source), host.APK().Title(); slices.Contains(classes, class) {
			return advice + fmt.Sprintf("; if R8 shrank it, add %s to the rules of %s", keepRule(strings.TrimPrefix(packageOf(class)+".**", ".")), title),
				[]string{fmt.Sprintf("%s has only part of %s: R8 has shrunk it, or it is older", title, class)}
		}
	}
	return advice, nil
}

func (p *Pass) adviseOnOverride(c *diagnose.Case, f *model.Finding) (advice string, notes []string) {
	plugin := c.Conflict.Parties[0]
	var crossing []string
	for _, failure := range f.Failures {
		if failure.Throws == "LinkageError" || failure.Throws == "ClassCastException" {
			crossing = append(crossing, failure.Class)
		}
	}
	if crossing == nil {
		return fmt.Sprintf("if objects of these classes pass between the two, make %s compileOnly in %s", p.libraries(plugin.Source, f.Classes), plugin.APK().Title()), nil
	}
	return fmt.Sprintf("make %s compileOnly in %s, so that both sides use the host's copy", p.libraries(plugin.Source, crossing), plugin.APK().Title()),
		[]string{"with two identities across the boundary: " + someOf(crossing)}
}

// adviseOnLinkage has no advice where that for the JVM will do.
func (p *Pass) adviseOnLinkage(f *diagnose.Failure) string {
	if f.Source == nil || f.Source.APK == nil || f.Kind != link.MissingMember && f.Kind != link.Incompatible && f.Kind != link.Unimplemented {
		return ""
	}
	from, class := p.Graph.ClassTitle(f.From, f.Source), p.Graph.ClassTitle(f.Class, f.Source)
	user := p.libraries(f.Source, []string{from})
	switch {
	case f.OnPlatform:
		return "upgrade " + user + ", or keep the code that leads to " + from + " from running on these levels"
	case f.Target == nil || f.Target.APK == nil:
		return ""
	case f.Target.APK == f.Source.APK && user == p.libraries(f.Target, []string{class}):
		text := fmt.Sprintf("give all artifacts of %s the version that %s was compiled against", user, from)
		// R8 keeps the members that the code which it shrinks refers to.
		if f.Kind != link.MissingMember {
			text += "; if they have it, add " + keepRule(class) + " to the R8 rules"
		}
		return text
	case f.Kind == link.MissingMember:
		return p.adviseOnMissingMember(f)
	}
	return fmt.Sprintf("use the version of %s that %s was compiled against", p.libraries(f.Target, []string{class}), p.caller(f))
}

// adviseOnMissingMember is for a failure from one APK into one.
func (p *Pass) adviseOnMissingMember(f *diagnose.Failure) string {
	from, to, class := f.Source.APK, f.Target.APK, p.Graph.ClassTitle(f.Class, f.Source)
	text := cmp.Or(p.otherVersion(f, f.Target), fmt.Sprintf("use the version of %s that %s was compiled against", p.libraries(f.Target, []string{class}), p.caller(f)))
	// R8 keeps what the code that it shrinks refers to.
	if from.Input != to.Input && from.Split+to.Split == "" {
		text += fmt.Sprintf("; if R8 removed the member, add %s to the rules of %s", keepRule(class), to.Title())
	}
	return text
}

// otherVersion is empty unless the holder is known to have the library that lacks something.
func (p *Pass) otherVersion(f *diagnose.Failure, holder *model.Source) string {
	if shipped := p.Deployable.Origin(holder, p.Graph.ClassTitle(f.Class, f.Source)); shipped.Certain() {
		return fmt.Sprintf("the app has %s, which lacks it; use the version that %s was compiled against", shipped.Library, p.caller(f))
	}
	return ""
}

// caller names the library whose code fails, or else the class.
func (p *Pass) caller(f *diagnose.Failure) string {
	class := p.Graph.ClassTitle(f.From, f.Source)
	if from := p.Deployable.Origin(f.Source, class); from.Certain() {
		return from.Library
	}
	return class
}

// adviseOnMissing has no advice where that for the JVM will do.
func (p *Pass) adviseOnMissing(f *diagnose.Failure) (advice string, notes []string) {
	if library := platform.AndroidLibraryOf(f.Class); library != "" {
		return fmt.Sprintf(`add <uses-library android:name=%q android:required="false"/> to <application>, or ship the classes`, library), nil
	}
	if f.Source == nil || f.Source.APK == nil {
		return "", nil
	}
	for _, holder := range p.Graph.APKs {
		if _, has := holder.Find(f.Class); has {
			return p.adviseOnUnseen(f, holder), nil
		}
	}
	switch class, names := p.Graph.ClassTitle(f.Class, f.Source), f.Source.APK.Mapping; {
	case f.From == 0 && names.Obfuscated(class) != class:
		return "add " + keepRule(class) + " to the R8 rules", []string{"R8 renamed it to " + names.Obfuscated(class)}
	case f.From == 0:
		return "correct or remove the name in the manifest; if R8 removed the class, add " + keepRule(class), nil
	case strings.HasPrefix(class, "java."):
		return "no Android level has it; if this code runs, replace " + p.caller(f) + " with a build for Android", nil
	}
	return p.otherVersion(f, f.Source), nil
}

// adviseOnUnseen is for a class that an APK has, but out of the loader's sight.
func (p *Pass) adviseOnUnseen(f *diagnose.Failure, holder *model.APK) string {
	switch l := p.Graph.Loader(f.Loader); {
	case holder.Split != "" && f.From == 0:
		return fmt.Sprintf("declare the component in the manifest of %s, which has the class, or move the class to the base module", holder.Title())
	case holder.Split != "" && f.Source.APK.Split != "":
		return fmt.Sprintf("depend on %s with <uses-split android:name=%q/>, or move the class to the base module", holder.Title(), holder.Split)
	case holder.Split != "":
		return fmt.Sprintf("move the class from %s to the base module, which sees no isolated split", holder.Title())
	case l == nil || l.Parent == nil:
	case l.Kind.Framework == model.Whitelist:
		return fmt.Sprintf("add %s to the plugin's whitelist, to take it from %s", packageOf(p.Graph.ClassTitle(f.Class, f.Source)), holder.Title())
	case l.Kind.Framework == model.HostFallback:
		return "ship the class in the plugin, or switch on useHostClassIfNotFound to take it from " + holder.Title()
	}
	return ""
}
