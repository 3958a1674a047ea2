package android

import (
	"os"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

func usesLibrary(name string) string {
	return `<uses-library android:name="` + name + `" android:required="false"/>`
}

func TestLibrariesThatLeftTheBootClassPath(t *testing.T) {
	w := newWorkspace(t)
	http := w.dex(activity("com.acme.Main", cg.Construct("org.apache.http.impl.client.DefaultHttpClient")))
	w.zip("http.apk", apk(t, manifest{}, http))
	w.check("http.apk", want{rule: "missing-class", severity: model.Error, levels: "28-37", says: []string{`<uses-library android:name="org.apache.http.legacy"`}})
	w.check("http.apk --android-api 21-27")
	w.zip("declared.apk", apk(t, manifest{body: mainActivity + usesLibrary("org.apache.http.legacy")}, http))
	w.check("declared.apk")
	w.zip("implicit.apk", apk(t, manifest{target: 27}, http))
	w.check("implicit.apk")

	junit := w.dex(activity("com.acme.Main", call("junit.framework.Assert", "fail")))
	w.zip("junit.apk", apk(t, manifest{target: 30}, junit))
	w.check("junit.apk", want{rule: "missing-class", severity: model.Error, levels: "30-37", says: []string{"android.test.base"}})
	w.zip("junit-implicit.apk", apk(t, manifest{target: 29}, junit))
	w.check("junit-implicit.apk")
	w.zip("runner.apk", apk(t, manifest{body: mainActivity + usesLibrary("android.test.runner")}, junit))
	w.check("runner.apk")
}

func TestDeviceLibraryHidesTheAppsCopy(t *testing.T) {
	w := newWorkspace(t)
	const hex = "org.apache.commons.codec.binary.Hex"
	code := w.dex(activity("com.acme.Main", call(hex, "added")), utility(hex, "added"))
	w.zip("modern.apk", apk(t, manifest{min: 28}, code))
	w.check("modern.apk")
	w.zip("legacy.apk", apk(t, manifest{target: 27}, code))
	w.check("legacy.apk",
		want{rule: "shadowed-core-class", severity: model.Error, levels: "21-27", says: []string{"relocate"}, omits: []string{"minSdk"}},
		want{rule: "shadowed-core-class", severity: model.Error, levels: "28-37", says: []string{"org.apache.http.legacy", "targetSdk"}},
	)
}

func TestDexVersionAgainstMinSDK(t *testing.T) {
	w := newWorkspace(t)
	code := droid.Smali(t, 26, mainRunning())
	w.zip("old.apk", apk(t, manifest{min: 24}, code))
	w.check("old.apk", want{rule: "class-version", severity: model.Error, levels: "24-25", says: []string{"038", "minSdk"}})
	w.zip("new.apk", apk(t, manifest{min: 26}, code))
	w.check("new.apk")
}

func TestMinSDKBelowTheOldestLevel(t *testing.T) {
	w := newWorkspace(t)
	text := strings.Replace(manifest{}.String(), `"21"`, `"16"`, 1)
	w.zip("app.apk", files(cg.File{Name: "AndroidManifest.xml", Data: droid.Manifest(t, text)}, cg.File{Name: "classes.dex", Data: w.dex(activity("com.acme.Main"))}))
	w.requireNote(w.check("app.apk"), "minSdk is 16, but levels below 21")
}

func TestVendorJarOnTheBootClassPath(t *testing.T) {
	w := newWorkspace(t)
	w.zip("app.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main", call("lib.Util", "added")), utility("lib.Util", "added"))))
	w.zip("vendor.jar", files(utility("lib.Util")))
	w.write("vendor.toml", "[platform]\nboot = ['vendor.jar']\n")
	w.check("app.apk")
	w.check("app.apk --config vendor.toml", want{rule: "shadowed-core-class", severity: model.Error, failure: "NoSuchMethodError lib.Util.added", says: []string{"vendor.jar"}})
}

func TestWhatMustStayQuiet(t *testing.T) {
	w := newWorkspace(t)
	stub, err := os.ReadFile("testdata/BackEvent.smali")
	if err != nil {
		t.Fatal(err)
	}
	resources := cg.New("com.acme.R$id").Field(cg.Public|cg.Static, "title", "I")
	code := w.dex(activity("com.acme.Main",
		cg.Call(cg.Load(0), cg.Virtual, "com.acme.Main", "getColor", "(I)I"),
		cg.Construct("android.app.Person$Builder"),
		cg.Construct("com.acme.Callback"),
		cg.CallStatic("java.time.Instant", "now", "()Ljava/time/Instant;"),
		cg.Construct("android.app.FromAFutureLevel"),
		call("j$.util.Optional", "empty"),
		call("com.google.android.maps.MapView", "show"),
		call("com.android.future.usb.UsbManager", "open"),
		cg.CallVirtual("android.window.BackEvent", "getProgress", "()F"),
	), cg.New("com.acme.Callback").Implements("android.window.OnBackInvokedCallback").Constructor(), utility("j$.util.Optional", "empty"), resources)
	second, stubs := w.dex(resources), droid.Smali(t, 21, string(stub))
	libraries := usesLibrary("com.google.android.maps") + usesLibrary("com.android.future.usb.accessory")
	w.zip("app.apk", apk(t, manifest{body: mainActivity + libraries}, code, second, stubs))
	w.check("app.apk --disable missing-api") // nothing guards the later APIs

	// Without the <uses-library> entries, and with a real class in place of the stub, it is not quiet.
	w.zip("loud.apk", apk(t, manifest{}, code, w.dex(utility("android.window.BackEvent", "run"))))
	report, _ := testkit.Check(t, w.dir, "loud.apk")
	for _, class := range []string{"android.window.BackEvent", "com.google.android.maps.MapView", "com.android.future.usb.UsbManager"} {
		if !mentions(report, class) {
			t.Errorf("no finding has %s", class)
		}
	}
}

func TestOverrideForAnotherLevel(t *testing.T) {
	w := newWorkspace(t)
	overriding := func(method string) []byte {
		return w.dex(cg.New("lib.Base").Extends("android.app.Activity").Constructor(), cg.New("com.acme.Main").Extends("lib.Base").Constructor().
			Method(cg.Public, method, "(J)V", cg.Call(cg.Load(0), cg.Special, "lib.Base", method, "(J)V")))
	}
	w.zip("overload.apk", apk(t, manifest{}, overriding("startActivity")))
	w.check("overload.apk")
	w.zip("lost.apk", apk(t, manifest{}, overriding("track")))
	w.check("lost.apk", want{rule: "linkage-error", severity: model.Warning, failure: "NoSuchMethodError lib.Base.track"})
}

func TestAnonymousClassOfAHiddenCopyNeverRuns(t *testing.T) {
	w := newWorkspace(t)
	const outer, nested = "org.json.JSONObject", "org.json.JSONObject$9"
	library := w.dex(utility(outer, "added"), utility(nested).Method(cg.Public|cg.Static, "run", "()V", call(outer, "added")))
	w.zip("idle.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main")), library))
	w.check("idle.apk", want{rule: "shadowed-core-class", severity: model.Warning, omits: []string{nested}})
	w.zip("used.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main", call(nested, "run"))), library))
	w.check("used.apk", want{rule: "shadowed-core-class", severity: model.Error, says: []string{nested}})
}

func TestComponentsAreRoots(t *testing.T) {
	w := newWorkspace(t)
	code := w.dex(activity("com.acme.Main"), activity("com.acme.Other", call("lib.Util", "gone")), utility("lib.Util"), activity("a.b"))
	check := func(m manifest, args string, wanted ...want) {
		t.Helper()
		w.zip("app.apk", apk(t, m, code))
		w.check("app.apk "+args, wanted...)
	}
	unreached := want{rule: "linkage-error", severity: model.Warning}
	check(manifest{body: mainActivity + `<activity-alias android:name=".Alias" android:targetActivity=".Main"/>`}, "", unreached)
	check(manifest{body: `<activity android:name=".Other"/>`}, "", want{rule: "linkage-error", severity: model.Error, says: []string{"compiled against"}, omits: []string{"-keep"}})
	check(manifest{appAttributes: `android:name=".App"`}, "", unreached,
		want{rule: "missing-class", severity: model.Error, levels: "21-37", classes: []string{"com.acme.App"}, says: []string{"AndroidManifest.xml", "-keep class com.acme.App"}})
	w.write("mapping.txt", "com.acme.Settings -> a.b:\n")
	check(manifest{body: mainActivity + `<activity android:name=".Settings"/>`}, "--mapping mapping.txt", unreached,
		want{rule: "missing-class", severity: model.Error, classes: []string{"com.acme.Settings"}, says: []string{"renamed it to a.b"}})
}
