package analyzers

import (
	"fmt"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/format/elfdeps"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var nativeLibrary = NewRule(model.RuleDoc{
	ID:       diagnose.NativeLibrary,
	Summary:  "Native code that an Android app lacks for an ABI, or cannot bind",
	Severity: model.Warning,
	Finds: "A library that `System.loadLibrary` or another library needs and an ABI lacks; a native method whose JNI\n" +
		"function has its former name; two AARs with different copies of one library.",
	Runtime: "`UnsatisfiedLinkError`. A device takes all its libraries from one ABI's folder, and never falls back to another.",
	Example: "One dependency brings `lib/arm64-v8a`, and the app's own library is built for `armeabi-v7a` alone.",
	Fix:     "Ship each library for every ABI of the app, or leave the ABI out. Keep the names of native methods.",
	Limits: "The name must be a constant where `loadLibrary` is called. Methods that `JNI_OnLoad` registers are not\n" +
		"checked, nor is a base APK without its splits.",
}, func(p *Pass) []model.Finding { return p.defectFindings(diagnose.NativeLibrary) }, causes)

func wordNativeLibrary(d model.Defect) defectText {
	switch d.Kind {
	case model.NativeCopies:
		first, second := d.Entries[0], d.Entries[1]
		return defectText{
			subject: d.Found, message: fmt.Sprintf("%s and %s have different copies of %s, and an app can hold only one", first, second, d.Found),
			fix: "use versions of the two that ship the same copy; pickFirst lets the build pass, but runs one of them on the other's",
		}
	case model.RenamedNative:
		return defectText{
			subject: d.Found,
			message: fmt.Sprintf("%s has %s, but in %s the class or the method has another name", d.Expected, elfdeps.Function(d.Found, d.Entries[0])+prose.More(len(d.Entries)-1), d.Sources[0].Title()),
			fix:     "add -keepclasseswithmembernames,includedescriptorclasses class " + d.Found + " { native <methods>; } to the R8 rules; if its source was renamed, rename the functions too",
		}
	}
	return wordAbsentLibrary(d)
}

func wordAbsentLibrary(d model.Defect) defectText {
	user := d.Expected + " needs"
	if d.Expected == "" {
		user = d.Failure.From + " loads"
	}
	text := defectText{
		subject: strings.TrimSpace(d.Found + " " + d.Expected), message: fmt.Sprintf("%s lacks %s, which %s", d.Sources[0].Title(), d.Found, user),
		fix: "add the dependency that has " + d.Found + ", or put it in jniLibs; if devices supply it, declare it with <uses-native-library>",
	}
	if abis := strings.Join(d.Entries, " and "); len(d.Entries) < d.Count {
		text.message = fmt.Sprintf("on %s, %s", abis, text.message)
		text.fix = fmt.Sprintf("ship %s for %s too, or leave %[2]s out with ndk.abiFilters", d.Found, abis)
	}
	return text
}
