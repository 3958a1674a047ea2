package android

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

const mostNamed = 3

// libraries names where classes came from or, failing that, their packages.
func (r refiner) libraries(k *apk, classes []string) string {
	var known, packages, usual []string
	for _, pkg := range outermostPackages(classes) {
		class := classes[slices.IndexFunc(classes, func(class string) bool { return pkg == "" || strings.HasPrefix(class, pkg+".") })]
		switch from := r.origins.of(k, class); {
		case from.guessedFrom != "":
			packages, usual = append(packages, from.guessedFrom), append(usual, from.name)
		case from.name != "":
			known = append(known, from.name)
		default:
			packages = append(packages, cmp.Or(pkg, class))
		}
	}
	var parts []string
	if known != nil {
		parts = append(parts, prose.Some(plan.Unique(known), mostNamed))
	}
	if packages != nil {
		parts = append(parts, "the library behind "+prose.Some(plan.Unique(packages), mostNamed))
	}
	text := strings.Join(parts, " and ")
	if usual != nil {
		text += " (usually " + prose.Some(plan.Unique(usual), mostNamed) + ")"
	}
	return text
}

// outermostPackages leaves out each package that lies within another.
func outermostPackages(classes []string) []string {
	var packages []string
	for _, class := range classes {
		packages = append(packages, packageOf(class))
	}
	slices.Sort(packages)
	var outermost []string
	for _, pkg := range slices.Compact(packages) {
		if !slices.ContainsFunc(outermost, func(outer string) bool { return strings.HasPrefix(pkg, outer+".") }) {
			outermost = append(outermost, pkg)
		}
	}
	return outermost
}

// culprits returns the contested classes that failures name, or with no such failure all of them.
func culprits(f *model.Finding) []string {
	var classes []string
	for _, failure := range f.Failures {
		if failure.Severity != model.Note && slices.Contains(f.Classes, failure.Class) {
			classes = append(classes, failure.Class)
		}
	}
	if classes == nil {
		return f.Classes
	}
	return plan.Unique(classes)
}

func keepRule(pattern string) string { return "-keep class " + pattern + " { *; }" }

// adviseOnDeviceCopy handles a class that the device has too, on its boot class path or in a library.
func (r refiner) adviseOnDeviceCopy(f, asShipped *model.Finding) {
	if r.holders[*f.Winner] != nil {
		return // a child-first loader takes the app's copy
	}
	newest := r.deployable.Newest()
	// What the highest level takes from the app must not be left out, whatever a trial on a lower one showed.
	found := newest.Lookup(newest.Loader(f.Loader), model.ClassName(asShipped.Classes[0]))
	neededLater := found.Source != nil && !found.Element.Provided
	if f.Fix != nil && f.Fix.Action == model.Remove && !neededLater {
		reword(f, func(text string) string { return strings.Replace(text, "remove ", "exclude ", 1) })
		return
	}
	library := r.libraries(r.holders[f.Hidden[0]], f.Classes)
	text := "exclude " + library + " or make it compileOnly; if the app needs that version, relocate it"
	switch {
	case neededLater:
		text = fmt.Sprintf("relocate %s to another package, or raise minSdk to %d", library, f.APILevels[1]+1)
	case worstFailure(f).Severity == model.Error:
		text = "relocate " + library + " to another package, or use only what the device's copy has; no other version can help"
	}
	for name, target := range map[string]int{platform.HTTPLegacy: platform.FirstWithHTTPLegacy, platform.TestBase: platform.FirstWithTestBase} {
		if source := platform.AndroidLibrary(name, platform.NewestAndroid); source.Name == *f.Winner {
			f.Notes = append(f.Notes, fmt.Sprintf("the device adds %s for a <uses-library> that needs it, and for any targetSdk below %d", name, target))
		}
	}
	advise(f, text)
}

func (r refiner) adviseOnDuplicate(f *model.Finding, winner, loser *apk) {
	library := r.libraries(loser, culprits(f))
	switch {
	case winner.manifest != nil && winner.manifest.instruments != "" && winner != loser:
		f.Contest = &model.Contest{Winner: f.Winner, Hidden: f.Hidden, Why: "a test APK comes before its app"}
		advise(f, "give androidTest the app's version of "+library+", or exclude it there")
	case winner.split() != loser.split():
		advise(f, "declare "+library+" in the base module only, and make it compileOnly in the features")
	default:
		advise(f, "exclude one of the two copies of "+library+" from the build, or relocate it")
	}
}

// adviseOnReplaced handles a plugin's classes in whose place the host's are loaded.
func (r refiner) adviseOnReplaced(f *model.Finding, host, plugin *apk) {
	classes := culprits(f)
	library := r.libraries(plugin, classes)
	if !fails(f) {
		advise(f, fmt.Sprintf("make %s compileOnly in %s, since its copies are never loaded", library, plugin.title()))
		return
	}
	text := fmt.Sprintf("use one version of %s in both, or relocate it in %s", library, plugin.title())
	if i := slices.IndexFunc(f.Changes, func(c model.ClassDiff) bool { return slices.Contains(classes, c.Class) && isTrimmed(c) }); i >= 0 {
		class := f.Changes[i].Class
		f.Notes = append([]string{fmt.Sprintf("%s has only part of %s: R8 has shrunk it, or it is older", host.title(), class)}, f.Notes...)
		text += fmt.Sprintf("; if R8 shrank it, add %s to the rules of %s", keepRule(strings.TrimPrefix(packageOf(class)+".**", ".")), host.title())
	}
	advise(f, text)
}

// isTrimmed reports whether the loaded copy lacks members and adds none. R8 also changes modifiers.
func isTrimmed(c model.ClassDiff) bool {
	members := func(items []string) (names []string) {
		for _, item := range items {
			if strings.ContainsAny(item, "(:") {
				names = append(names, item[strings.LastIndexByte(item, ' ')+1:])
			}
		}
		return names
	}
	loaded, hidden := members(c.OnlyLoaded), members(c.OnlyHidden)
	return len(hidden) > len(loaded) && !slices.ContainsFunc(loaded, func(member string) bool { return !slices.Contains(hidden, member) })
}

func (r refiner) adviseOnOverride(f *model.Finding, plugin *apk) {
	var crossing []string
	for _, failure := range f.Failures {
		if failure.Throws == "LinkageError" || failure.Throws == "ClassCastException" {
			crossing = append(crossing, failure.Class)
		}
	}
	if crossing = plan.Unique(crossing); crossing == nil {
		advise(f, fmt.Sprintf("if objects of these classes pass between the two, make %s compileOnly in %s", r.libraries(plugin, f.Classes), plugin.title()))
		return
	}
	f.Notes = append([]string{"with two identities across the boundary: " + prose.Some(crossing, mostNamed)}, f.Notes...)
	advise(f, fmt.Sprintf("make %s compileOnly in %s, so that both sides use the host's copy", r.libraries(plugin, crossing), plugin.title()))
}

func (r refiner) adviseOnLinkage(f *model.Finding) {
	worst := worstFailure(f)
	from, to := r.holders[worst.Source], r.holders[f.Sources[len(f.Sources)-1]]
	if from == nil || to == nil || f.Subject == model.PlatformSource || !strings.HasPrefix(worst.Throws, "NoSuch") {
		return
	}
	text := fmt.Sprintf("use the version of %s that %s was compiled against", r.libraries(to, []string{worst.Class}), r.referrer(worst))
	if known := r.origins.of(to, worst.Class); known.certain() {
		text = r.otherVersion(known, worst)
	}
	// R8 keeps what the code that it shrinks refers to.
	if from.input != to.input && from.split()+to.split() == "" {
		text += fmt.Sprintf("; if R8 removed the member, add %s to the rules of %s", keepRule(worst.Class), to.title())
	}
	advise(f, text)
}

func (r refiner) otherVersion(shipped origin, f model.Failure) string {
	return fmt.Sprintf("the app has %s, which lacks it; use the version that %s was compiled against", shipped.name, r.referrer(f))
}

// referrer names the library whose code fails, or else the class.
func (r refiner) referrer(f model.Failure) string {
	if from := r.origins.of(r.holders[f.Source], f.From); from.certain() {
		return from.name
	}
	return f.From
}

func (r refiner) adviseOnMissing(f, asShipped *model.Finding) {
	worst := worstFailure(f)
	class, from := model.ClassName(worstFailure(asShipped).Class), r.holders[worst.Source]
	holder := slices.IndexFunc(r.apks, func(k *apk) bool { return app{k}.defines(class) })
	switch library := deviceLibraryOf(class); {
	case worst.Class == "":
	case library != "":
		advise(f, fmt.Sprintf(`add <uses-library android:name=%q android:required="false"/> to <application>, or ship the classes`, library))
	case from == nil:
	case holder >= 0:
		r.adviseOnUnseen(f, worst, r.apks[holder])
	case worst.From == "" && from.mapping.Obfuscated(worst.Class) != worst.Class:
		f.Notes = append(f.Notes, "R8 renamed it to "+from.mapping.Obfuscated(worst.Class))
		advise(f, "add "+keepRule(worst.Class)+" to the R8 rules")
	case worst.From == "":
		advise(f, "correct or remove the name in the manifest; if R8 removed the class, add "+keepRule(worst.Class))
	case strings.HasPrefix(worst.Class, "java."):
		advise(f, "no Android level has it; if this code runs, replace "+r.referrer(worst)+" with a build for Android")
	default:
		if known := r.origins.of(from, worst.Class); known.certain() {
			advise(f, r.otherVersion(known, worst))
		}
	}
}

// adviseOnUnseen handles a class that an APK has, but out of the loader's sight.
func (r refiner) adviseOnUnseen(f *model.Finding, worst model.Failure, holder *apk) {
	switch l := r.Loader(f.Loader); {
	case l == nil:
	case holder.split() != "" && worst.From == "":
		advise(f, fmt.Sprintf("declare the component in the manifest of %s, which has the class, or move the class to the base module", holder.title()))
	case holder.split() != "" && r.on[l].splitOf != nil:
		advise(f, fmt.Sprintf("depend on %s with <uses-split android:name=%q/>, or move the class to the base module", holder.title(), holder.split()))
	case holder.split() != "":
		advise(f, fmt.Sprintf("move the class from %s to the base module, which sees no isolated split", holder.title()))
	case r.builder.Config.Kinds[l.Kind.Name].Framework == config.Whitelist && l.Parent != nil:
		advise(f, fmt.Sprintf("add %s to the plugin's whitelist, to take it from %s", packageOf(worst.Class), holder.title()))
	case r.builder.Config.Kinds[l.Kind.Name].Framework == config.HostFallback && l.Parent != nil:
		advise(f, fmt.Sprintf("ship the class in the plugin, or switch on useHostClassIfNotFound to take it from %s", holder.title()))
	}
}

// deviceLibraryOf returns the shared library that has a class; empty if none is known to.
func deviceLibraryOf(class model.Name) string {
	for _, name := range knownLibraries {
		if _, found := platform.AndroidLibrary(name, platform.NewestAndroid).Find(class); found {
			return name
		}
	}
	return ""
}
