package android

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

func TestMultidexAsDexdumpReadsIt(t *testing.T) {
	w := newWorkspace(t)
	main, util := w.dex(activity("com.acme.Main", call("lib.Util", "run"))), w.dex(utility("lib.Util", "run"))
	base := apk(t, manifest{}, main)
	for name, c := range map[string]struct {
		entry  string
		wanted []want
	}{
		"whole.apk":    {"classes2.dex", nil},
		"gap.apk":      {"classes3.dex", []want{{rule: "unloadable-code", severity: model.Error, failure: "NoClassDefFoundError lib.Util", says: []string{"missing classes2.dex"}}}},
		"misnamed.apk": {"classes02.dex", []want{{rule: "unloadable-code", severity: model.Error, says: []string{"classes02.dex"}}}},
	} {
		w.zip(name, base, files(cg.File{Name: c.entry, Data: util}))
		w.check(name, c.wanted...)
		var loaded []string
		for _, row := range testkit.Classes(t, w.dir, name) {
			if row.Source != "" {
				loaded = append(loaded, row.Class)
			}
		}
		if dumped := droid.DumpNames(t, w.path(name)); !slices.Equal(loaded, dumped) {
			t.Errorf("%s: the loader has %v, but dexdump finds %v", name, loaded, dumped)
		}
	}

	w.zip("twice.apk", base, files(cg.File{Name: "classes2.dex", Data: util}, cg.Text("a.txt", "1"), cg.Text("a.txt", "2")))
	w.refuses("twice.apk", "error[unloadable-code]", "two entries named a.txt")
	if dumped := droid.DumpNames(t, w.path("twice.apk")); dumped != nil {
		t.Errorf("dexdump finds %v in an archive with a repeated name", dumped)
	}

	old := w.dex(utility("lib.Util"))
	w.zip("stale.apk", apk(t, manifest{}, main, old, util))
	w.check("stale.apk", want{rule: "duplicate-class", severity: model.Error, levels: "21-37", failure: "NoSuchMethodError lib.Util.run", says: []string{"exclude"}, omits: []string{"put "}})

	w.write("main.dex", string(main))
	w.write("util.dex", string(util))
	w.write("old.dex", string(old))
	w.check("main.dex util.dex")
	w.check("main.dex old.dex util.dex", want{rule: "duplicate-class", severity: model.Error, failure: "NoSuchMethodError"})
}

func TestSplits(t *testing.T) {
	w := newWorkspace(t)
	const screen = `<activity android:name="com.acme.maps.Screen"/>`
	main := w.dex(activity("com.acme.Main"), utility("lib.Shared", "run"))
	maps := w.dex(activity("com.acme.maps.Screen", call("lib.Shared", "run"), call("lib.Pay", "run")))
	pay := w.dex(utility("lib.Pay", "run"))
	feature := func(name string) string { return `android:isFeatureSplit="true" split="` + name + `"` }
	w.zip("base.apk", apk(t, manifest{}, main))
	w.zip("isolated.apk", apk(t, manifest{attributes: `android:isolatedSplits="true"`}, main))
	w.zip("maps.apk", apk(t, manifest{attributes: feature("maps"), body: screen}, maps))
	w.zip("maps-on-pay.apk", apk(t, manifest{attributes: feature("maps"), head: `<uses-split android:name="pay"/>`, body: screen}, maps))
	w.zip("pay.apk", apk(t, manifest{attributes: feature("pay"), body: noComponents}, pay))

	if report := w.check("pay.apk maps.apk base.apk"); len(report.Deployables) != 1 {
		t.Errorf("got %d deployables", len(report.Deployables))
	}
	w.check("base.apk maps.apk", want{rule: "missing-class", severity: model.Error, levels: "21-37", classes: []string{"lib.Pay"}})
	w.check("isolated.apk maps.apk pay.apk", want{rule: "missing-class", severity: model.Error, levels: "26-37", says: []string{"pay.apk", "<uses-split"}})
	w.check("isolated.apk maps-on-pay.apk pay.apk")
	w.requireNote(w.check("maps.apk"), "base APK is not among the inputs")

	// The base's manifest names a component of a split that its loader cannot see.
	w.zip("claims.apk", apk(t, manifest{attributes: `android:isolatedSplits="true"`, body: mainActivity + `<service android:name="lib.Pay"/>`}, main))
	w.check("claims.apk pay.apk", want{rule: "missing-class", severity: model.Error, levels: "26-37", classes: []string{"lib.Pay"}, says: []string{"pay.apk"}})

	// A device orders splits by their names, not by those of their files.
	w.zip("z.apk", apk(t, manifest{attributes: feature("a"), body: noComponents}, pay))
	if got := w.source("base.apk pay.apk z.apk", "app", "lib.Pay"); got != "z.apk!/classes.dex" {
		t.Errorf("lib.Pay comes from %s", got)
	}
}

func field(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func TestBundlesAndSets(t *testing.T) {
	w := newWorkspace(t)
	main := w.dex(activity("com.acme.Main"), utility("a.a"))
	maps := w.dex(activity("com.acme.maps.Screen", call("a.a", "b")))
	screen := manifest{attributes: `split="maps"`, body: `<activity android:name="com.acme.maps.Screen"/>`}
	broken := want{rule: "linkage-error", severity: model.Error, levels: "21-37", failure: "NoSuchMethodError a.a.b()V"}

	modules := slices.Concat(module(t, "base", manifest{}, main), module(t, "maps", screen, maps), files(cg.Text("BundleConfig.pb", "")))
	w.zip("app.aab", modules)
	w.check("app.aab", broken)
	w.zip("mapped.aab", modules, files(
		cg.Text("BUNDLE-METADATA/com.android.tools.build.obfuscation/proguard.map", "com.geo.tiles.Cache -> a.a:\n    void clear() -> b\n"),
		cg.File{
			Name: "BUNDLE-METADATA/com.android.tools.build.libraries/dependencies.pb",
			Data: field(1, field(1, field(1, []byte("com.geo")), field(2, []byte("tiles")), field(5, []byte("2.1")))),
		},
	))
	w.check("mapped.aab", want{
		rule: "linkage-error", severity: model.Error, classes: []string{"com.geo.tiles.Cache"},
		failure: "com.geo.tiles.Cache.clear()V", says: []string{"com.geo:tiles:2.1"}, omits: []string{"a.a"},
	})

	base, split, standalone := apk(t, manifest{}, main), apk(t, screen, maps), apk(t, manifest{}, main, maps)
	const splitKind, standaloneKind = 3, 4
	described := func(path string, kind protowire.Number) []byte {
		return field(2, field(2, field(2, []byte(path)), field(kind)))
	}
	number := func(n byte) []byte { return []byte{3 << 3, n} }
	w.zip("app.apks", files(
		cg.File{Name: "toc.pb", Data: slices.Concat(
			field(1, number(0), described("standalones/standalone.apk", standaloneKind)),
			field(1, number(1), described("splits/base-master.apk", splitKind), described("splits/maps-master.apk", splitKind)),
			field(1, number(2), described("splits/base-master_2.apk", splitKind), described("splits/maps-master_2.apk", splitKind)),
		)},
		cg.Nested("standalones/standalone.apk", standalone...),
		cg.Nested("splits/base-master.apk", base...), cg.Nested("splits/maps-master.apk", split...),
		cg.Nested("splits/base-master_2.apk", base...), cg.Nested("splits/maps-master_2.apk", split...),
	))
	w.requireNote(w.check("app.apks", broken), "3 variants")
	w.zip("app.xapk", files(cg.Text("manifest.json", "{}"), cg.Nested("maps.apk", split...), cg.Nested("com.acme.apk", base...)))
	w.check("app.xapk", broken)
	w.zip("app.apkm", files(cg.Text("info.json", "{}"), cg.Nested("base.apk", base...), cg.Nested("split_maps.apk", split...)))
	w.check("app.apkm", broken)
}

func TestCopiesOfTheTestAPKWin(t *testing.T) {
	w := newWorkspace(t)
	w.zip("app.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main", call("lib.Util", "added")), utility("lib.Util", "added"))))
	w.zip("test.apk", apk(t, manifest{
		pkg: "com.acme.test", body: noComponents,
		head: `<instrumentation android:name="android.app.Instrumentation" android:targetPackage="com.acme"/>`,
	}, w.dex(utility("lib.Util"))))
	w.check("app.apk")
	w.check("app.apk test.apk", want{rule: "duplicate-class", severity: model.Error, failure: "NoSuchMethodError lib.Util.added", says: []string{"androidTest"}})
	if got := w.source("app.apk test.apk", "app", "lib.Util"); got != "test.apk!/classes.dex" {
		t.Errorf("lib.Util comes from %s", got)
	}
}

func TestInputsOfABuild(t *testing.T) {
	w := newWorkspace(t)
	aar := func(name, pkg string, entries ...cg.Entry) {
		w.zip(name, files(cg.Text("AndroidManifest.xml", manifest{pkg: pkg, body: noComponents}.String()), cg.Text("R.txt", "")), entries)
	}
	util := utility("lib.Util", "run")
	aar("ui-1.0.aar", "com.ui", cg.Nested("classes.jar", utility("com.ui.View").Main(cg.ReadStatic("com.ui.R$id", "title", "I"))),
		cg.Nested("libs/util.jar", util), cg.Nested("lint.jar", utility("lint.Check")))
	aar("ads-2.0.aar", "com.ads", cg.Nested("classes.jar", utility("com.ads.Banner")), cg.Nested("lint.jar", utility("lint.Check")))
	w.zip("util-1.0.jar", files(util))
	w.zip("copy-1.0.jar", files(util))
	duplicate := want{rule: "duplicate-class", severity: model.Error, classes: []string{"lib.Util"}, says: []string{"exclude"}}

	w.check("ui-1.0.aar ads-2.0.aar")
	w.check("ui-1.0.aar ads-2.0.aar util-1.0.jar", duplicate)
	w.check("--to-dex util-1.0.jar copy-1.0.jar", duplicate)
	w.check("util-1.0.jar copy-1.0.jar", want{rule: "duplicate-class", severity: model.Note})
}

func TestBadInputIsNamed(t *testing.T) {
	w := newWorkspace(t)
	main := w.dex(activity("com.acme.Main"))
	whole := apk(t, manifest{}, main)
	w.zip("good.apk", whole)
	w.zip("other.apk", whole)
	w.write("cut.apk", string(cg.Jar(whole...)[:400]))
	w.write("cut.dex", string(main[:200]))
	w.zip("bad-dex.apk", whole, files(cg.File{Name: "classes2.dex", Data: main[:200]}))
	w.zip("bad-manifest.apk", whole[:1], files(cg.Text("AndroidManifest.xml", "<manifest/>")))
	w.zip("bad.aab", files(cg.Text("base/manifest/AndroidManifest.xml", "\xff\xff"), cg.File{Name: "base/dex/classes.dex", Data: main}))
	w.zip("bad.apks", files(cg.Text("toc.pb", "\xff"), cg.Nested("splits/base-master.apk", whole...)))
	w.zip("empty.apk", whole[1:])
	w.write("rules.pro", "-keep class **\n")
	for args, parts := range map[string][]string{
		"cut.apk good.apk":                             {"cut.apk"},
		"cut.dex":                                      {"cut.dex", "truncated"},
		"bad-dex.apk":                                  {"bad-dex.apk!/classes2.dex", "truncated"},
		"bad-manifest.apk":                             {"bad-manifest.apk", "AndroidManifest.xml"},
		"bad.aab":                                      {"bad.aab", "AndroidManifest.xml"},
		"bad.apks":                                     {"bad.apks", "toc.pb"},
		"empty.apk":                                    {"empty.apk", "no class"},
		"good.apk --mapping rules.pro":                 {"rules.pro", "line 1"},
		"good.apk --mapping gone.txt":                  {"gone.txt"},
		"good.apk other.apk --mapping m.txt":           {"say which input"},
		"good.apk --android-api 99":                    {"--android-api", "21 to 37"},
		"good.apk --entry com.acme.Mian":               {"com.acme.Mian"},
		"--loader-context PCL[good.apk":                {"--loader-context", `"]"`},
		"--loader-context DLC[gone.apk];PCL[good.apk]": {"gone.apk"},
	} {
		w.refuses(args, parts...)
	}
}

func TestEachDexFileWinsItsOwnClasses(t *testing.T) {
	w := newWorkspace(t)
	w.zip("app.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main"), utility("lib.A")), w.dex(utility("lib.B")), w.dex(utility("lib.A"), utility("lib.B"))))
	hides := func(winner, class string) want {
		return want{rule: "duplicate-class", severity: model.Note, classes: []string{class}, says: []string{winner + " hides"}}
	}
	w.check("app.apk", hides("classes.dex", "lib.A"), hides("classes2.dex", "lib.B"))
}
