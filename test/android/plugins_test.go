package android

import (
	"fmt"
	"testing"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// hosted is a config with host.apk and one loader under it.
func hosted(kind, path, more string) string {
	return fmt.Sprintf("[[loader]]\nname = 'host'\npath = ['host.apk']\n\n[[loader]]\nname = 'guest'\nparent = 'host'\nkind = %q\npath = [%q]\n%s\n", kind, path, more)
}

func TestKindsOfPluginLoader(t *testing.T) {
	w := newWorkspace(t)
	host := w.dex(activity("com.acme.Main"), utility("lib.Util"), utility("host.api.Service", "run"), utility("okhttp3.Call", "run"))
	w.zip("host.apk", apk(t, manifest{}, host))
	w.write("plugin.dex", string(w.dex(utility("plugin.Entry").Main(call("lib.Util", "added")), utility("lib.Util", "added"))))
	replaced := want{
		rule: "parent-first-shadow", severity: model.Error, classes: []string{"lib.Util"},
		failure: "NoSuchMethodError lib.Util.added", says: []string{"host.apk", "plugin.dex", "relocate"},
	}
	overrides := want{rule: "delegate-last-override", severity: model.Warning, classes: []string{"lib.Util"}, says: []string{"compileOnly"}}
	tooNew := func(levels string) want {
		return want{rule: "class-version", severity: model.Warning, levels: levels, says: []string{"minSdk"}}
	}
	w.check("--loader-context PCL[plugin.dex];PCL[host.apk]", replaced)
	w.check("--loader-context IMC[plugin.dex];PCL[host.apk]", replaced, tooNew("21-25"))
	w.check("--loader-context DLC[plugin.dex];PCL[host.apk]", overrides, tooNew("21-26"))
	w.check("--loader-context DLC[plugin.dex];PCL[host.apk] --android-api 27-37", overrides)
	// A shared library comes before the loader's own code, unless it is marked to come after.
	w.check("--loader-context PCL[plugin.dex]{PCL[host.apk]}", replaced)
	if got := w.source("--loader-context PCL[plugin.dex]{~PCL[host.apk]}", "plugin", "lib.Util"); got != "plugin.dex" {
		t.Errorf("lib.Util comes from %s", got)
	}

	w.write("caller.dex", string(w.dex(utility("plugin.Entry").Main(call("host.api.Service", "run"), call("okhttp3.Call", "run")))))
	for _, c := range []struct {
		kind, more, class, source string
	}{
		{"dex", "", "host.api.Service", "host.apk!/classes.dex"},
		{"shadow", "", "host.api.Service", ""},
		{"shadow", "whitelist = ['host.api']", "host.api.Service", "host.apk!/classes.dex"},
		{"shadow", "whitelist = ['host']", "host.api.Service", ""},
		{"shadow", "whitelist = ['host.*']", "host.api.Service", "host.apk!/classes.dex"},
		{"shadow", "whitelist = ['host.api.**']", "host.api.Service", ""},
		{"replugin", "", "host.api.Service", ""},
		{"replugin", "", "okhttp3.Call", "host.apk!/classes.dex"},
	} {
		w.write("kind.toml", hosted(c.kind, "caller.dex", c.more))
		if got := w.source("--config kind.toml", "guest", c.class); got != c.source {
			t.Errorf("%s %s: %s comes from %q, want %q", c.kind, c.more, c.class, got, c.source)
		}
	}
	w.write("shadow.toml", hosted("shadow", "caller.dex", "whitelist = ['okhttp3']"))
	w.check("--config shadow.toml", want{rule: "missing-class", severity: model.Error, classes: []string{"host.api.Service"}, says: []string{"host.apk", "whitelist"}})
}

func TestClassFilesOnADexPath(t *testing.T) {
	w := newWorkspace(t)
	w.zip("host.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main"))))
	w.zip("plugin.jar", files(utility("plugin.Entry")))
	w.check("--loader-context PCL[plugin.jar];PCL[host.apk]", want{rule: "unloadable-code", severity: model.Warning, says: []string{"D8"}})
}

func TestPatchInFrontOfTheApp(t *testing.T) {
	w := newWorkspace(t)
	application := func(body ...cg.Op) *cg.Class {
		return cg.New("com.acme.App").Extends("android.app.Application").Constructor(body...)
	}
	w.zip("host.apk", apk(t, manifest{appAttributes: `android:name=".App"`},
		w.dex(application(), activity("com.acme.Main", call("com.acme.Cart", "total")), utility("com.acme.Cart", "total"))))
	w.write("cldoctor.toml", "[[loader]]\nname = 'app'\npatch = ['patch.dex']\n")
	takesEffect := want{rule: "duplicate-class", severity: model.Note, classes: []string{"com.acme.Cart"}, says: []string{"takes effect"}}

	w.write("patch.dex", string(w.dex(utility("com.acme.Cart", "total", "helper"), application(cg.Print("fixed")))))
	w.check("host.apk", takesEffect, want{rule: "parent-first-shadow", severity: model.Warning, classes: []string{"com.acme.App"}, says: []string{"never takes effect"}})

	w.write("patch.dex", string(w.dex(utility("com.acme.Cart"))))
	takesEffect.severity, takesEffect.failure = model.Error, "NoSuchMethodError com.acme.Cart.total"
	w.check("host.apk", takesEffect)
}

func TestCodeUnderAssets(t *testing.T) {
	w := newWorkspace(t)
	plugin := w.dex(utility("plugin.Entry"))
	w.zip("app.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main"))), files(cg.File{Name: "assets/plugin.dex", Data: plugin}, cg.Text("assets/index.html", "")))
	const context = "PCL[app.apk!/assets/plugin.dex];PCL[app.apk]"
	w.check("app.apk", want{rule: "unloadable-code", severity: model.Note, says: []string{"assets/plugin.dex", context}, omits: []string{"index.html"}})
	w.check("--loader-context " + context)
}

func TestHostAndPluginShrunkSeparately(t *testing.T) {
	w := newWorkspace(t)
	w.zip("host.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main"), utility("a.a", "a"), utility("lib.Util")), w.dex(utility("b.a", "a"))))
	w.write("plugin.dex", string(w.dex(utility("plugin.Entry").Main(call("a.a", "b")), utility("a.a", "b"), utility("b.a", "c"), utility("lib.Util"))))
	const context = "--loader-context PCL[plugin.dex];PCL[host.apk]"
	clash := want{rule: "parent-first-shadow", severity: model.Error, classes: []string{"a.a", "b.a"}, says: []string{"shrunk separately", "-repackageclasses"}}
	shared := want{rule: "parent-first-shadow", severity: model.Note, classes: []string{"lib.Util"}, omits: []string{"shrunk separately"}}
	w.check(context, clash, shared)

	w.write("host.txt", "\uFEFFcom.acme.Cart -> a.a:\r\n    void total() -> a\r\ncom.acme.Tax -> b.a:\r\n")
	w.write("plugin.txt", "plugin.Maps -> a.a:\n    void draw() -> b\nplugin.Tile -> b.a:\n")
	clash.says = append(clash.says, "a.a is com.acme.Cart in host.apk and plugin.Maps in plugin.dex")
	clash.failure = "NoSuchMethodError plugin.Maps.draw()V"
	w.check(context+" --mapping host.apk=host.txt --mapping plugin.dex=plugin.txt", clash, shared)

	// Built with the host's mapping applied, the names mean the same classes.
	w.check(context+" --mapping host.apk=host.txt --mapping plugin.dex=host.txt",
		want{rule: "parent-first-shadow", severity: model.Error, classes: []string{"com.acme.Cart", "com.acme.Tax", "lib.Util"}, omits: []string{"shrunk separately"}})
}

func TestOverrideResolvesDifferently(t *testing.T) {
	w := newWorkspace(t)
	const load = "()Lshared/Result;"
	result := utility("shared.Result")
	api := cg.NewInterface("host.Source").Method(cg.Public|cg.Abstract, "load", load).Method(cg.Public|cg.Abstract, "name", "()V")
	service := cg.New("host.Service").Method(cg.Public|cg.Static, "last", load)
	w.zip("host.apk", apk(t, manifest{min: 27}, w.dex(activity("com.acme.Main"), api, service, result)))
	source := cg.New("plugin.Feed").Implements("host.Source").Constructor().Method(cg.Public, "load", load).Method(cg.Public, "name", "()V")
	w.write("plugin.dex", string(w.dex(source, result)))
	w.check("--loader-context DLC[plugin.dex];PCL[host.apk]", want{
		rule: "delegate-last-override", severity: model.Error, failure: "LinkageError shared.Result", says: []string{"compileOnly", "two identities"},
	})
	w.check("--loader-context PCL[plugin.dex];PCL[host.apk]", want{rule: "parent-first-shadow", severity: model.Note})

	// Unlike the JVM, ART does not compare the types of a plain call.
	w.write("caller.dex", string(w.dex(utility("plugin.Caller").Main(cg.CallStatic("host.Service", "last", load)), result)))
	w.check("--loader-context DLC[caller.dex];PCL[host.apk]", want{rule: "delegate-last-override", severity: model.Note})
}

func TestTinkerCannotPatchItsLoader(t *testing.T) {
	w := newWorkspace(t)
	const loader = "com.tencent.tinker.loader.TinkerLoader"
	classes := func(methods ...string) []byte {
		application := cg.New("com.acme.App").Extends("android.app.Application").Constructor(cg.Print(methods[0]))
		return w.dex(application, utility(loader, methods...), utility("com.acme.Cart", methods...))
	}
	w.zip("host.apk", apk(t, manifest{appAttributes: `android:name=".App"`, body: noComponents}, classes("old")))
	w.write("patch.dex", string(classes("fixed", "old")))
	w.write("cldoctor.toml", hosted("tinker", "patch.dex", ""))
	w.check("",
		want{rule: "parent-first-shadow", severity: model.Warning, classes: []string{"com.acme.App", loader}, says: []string{"never takes effect"}},
		want{rule: "delegate-last-override", severity: model.Note, classes: []string{"com.acme.Cart"}, says: []string{"takes effect"}},
	)
}
