package android

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/platform"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

func stripped(severity model.Severity, class string, says ...string) want {
	return want{rule: "reflection-target", severity: severity, classes: []string{class}, says: says}
}

func TestStrippedConstructors(t *testing.T) {
	w := newWorkspace(t)
	withNumber := voidMethod("constructor <init>(I)V", "invoke-direct {p0}, Landroid/app/Activity;-><init>()V")
	code := w.smali(
		mainRunning("new-instance v0, Lcom/acme/Injected;", "const/4 v1, 0x0", "invoke-direct {v0, v1}, Lcom/acme/Injected;-><init>(I)V"),
		bareClass("com/acme/Second", androidActivity), bareClass("com/acme/Injected", androidActivity, withNumber),
		bareClass("abstract com/acme/Base", androidActivity, withNumber), bareClass("com/acme/Odd", androidActivity, withNumber),
	)
	declaring := func(attributes ...string) manifest {
		return manifest{body: mainActivity + "<activity " + strings.Join(attributes, "/><activity ") + "/>"}
	}
	w.zip("app.apk", apk(t, declaring(`android:name=".Second"`, `android:name=".Odd"`), code))
	w.check("app.apk", stripped(model.Error, "com.acme.Second", "-keep class com.acme.Second { <init>(); }"), stripped(model.Warning, "com.acme.Odd"))
	w.zip("fine.apk", apk(t, declaring(`android:name=".Second" android:enabled="false"`, `android:name=".Injected"`, `android:name=".Base"`), code))
	w.check("fine.apk")
}

func TestComponentThatALibraryLeftBehind(t *testing.T) {
	w := newWorkspace(t)
	code := w.smali(mainRunning(`const-string v0, "org.lib.Started"`))
	w.zip("stale.apk", apk(t, manifest{body: mainActivity + `<activity android:name="org.lib.Stale"/>`}, code))
	w.check("stale.apk", stripped(model.Warning, "org.lib.Stale", "tools:node"))
	w.zip("started.apk", apk(t, manifest{body: mainActivity + `<activity android:name="org.lib.Started"/>`}, code))
	w.check("started.apk", stripped(model.Error, "org.lib.Started"))
	w.zip("exported.apk", apk(t, manifest{body: mainActivity + `<activity android:name="org.lib.Stale" android:exported="true"/>`}, code))
	w.check("exported.apk", want{rule: "missing-class", severity: model.Error})
}

func TestClassesThatMetaDataNames(t *testing.T) {
	w := newWorkspace(t)
	code := w.smali(mainRunning(), wholeClass("lib/Whole", javaObject), bareClass("lib/Bare", javaObject))
	naming := func(initialiser, module, registrar string) []cg.Entry {
		return apk(t, manifest{body: mainActivity + fmt.Sprintf(`<meta-data android:name=%q android:value="androidx.startup"/>
<meta-data android:name=%q android:value="GlideModule"/><meta-data android:name="lib.Key" android:value="com.acme.Module"/>
<meta-data android:name="com.google.firebase.components:%s" android:value="com.google.firebase.components.ComponentRegistrar"/>`, initialiser, module, registrar)}, code)
	}
	w.zip("absent.apk", naming("lib.Init", "lib.Images", "lib.Registrar"))
	w.check("absent.apk", stripped(model.Error, "lib.Init", "-keep class lib.Init { <init>(); }"), stripped(model.Error, "lib.Images"), stripped(model.Error, "lib.Registrar"))
	w.zip("bare.apk", naming("lib.Bare", "lib.Whole", "lib.Whole"))
	w.check("bare.apk", stripped(model.Error, "lib.Bare", "no constructor"))
	w.zip("broken.apk", naming("lib.Broken", "lib.Whole", "lib.Whole"),
		entry("classes2.dex", w.smali(wholeClass("lib/Broken", javaObject, voidMethod("create()V", "invoke-static {}, Llib/Whole;->gone()V")))))
	w.check("broken.apk", want{rule: "linkage-error", severity: model.Error, failure: "NoSuchMethodError lib.Whole.gone"})
	w.zip("fine.apk", naming("lib.Whole", "lib.Whole", "lib.Whole"))
	w.check("fine.apk")

	w.write("own.toml", "[reflection.modules]\nmeta-data = \"com.acme.Module\"\n")
	w.check("--config own.toml fine.apk", stripped(model.Error, "lib.Key"))
	w.write("half.toml", "[reflection.modules]\nsuffix = \"Impl\"\n")
	w.refuses("--config half.toml fine.apk", "half.toml:1", "extends and suffix")
}

func TestRoomDatabases(t *testing.T) {
	w := newWorkspace(t)
	const room = "androidx/room/RoomDatabase"
	opening := func(class string) string { return mainRunning("const-class v0, L" + class + ";") }
	common := w.smali(opening("lib/Db"), wholeClass("abstract "+room, javaObject), wholeClass("abstract lib/Base", room), wholeClass("abstract lib/Db", "lib/Base"),
		wholeClass("abstract lib/Dao", javaObject), bareClass("lib/Dao_Impl", "lib/Dao", voidMethod("constructor <init>(I)V", "invoke-direct {p0}, Llib/Dao;-><init>()V")))
	w.zip("fine.apk", apk(t, manifest{}, common, w.smali(wholeClass("lib/Db_Impl", "lib/Db"))))
	w.check("fine.apk")
	w.zip("bare.apk", apk(t, manifest{}, common, w.smali(bareClass("lib/Db_Impl", "lib/Db"))))
	w.check("bare.apk", stripped(model.Error, "lib.Db_Impl", "-keep class lib.Db_Impl { <init>(); }"))
	w.zip("absent.apk", apk(t, manifest{}, common))
	w.check("absent.apk", stripped(model.Error, "lib.Db_Impl", "-keep class lib.Db "))

	w.zip("renamed.apk", apk(t, manifest{}, w.smali(opening("a/b"), wholeClass("abstract a/a", javaObject), wholeClass("abstract a/b", "a/a"))))
	w.write("mapping.txt", "androidx.room.RoomDatabase -> a.a:\nlib.Db -> a.b:\n")
	renamed := stripped(model.Error, "lib.Db_Impl", "-keep class lib.Db ")
	renamed.omits = []string{"a.b"}
	w.check("--mapping mapping.txt renamed.apk", renamed)
}

const (
	androidNamespace = `xmlns:android="http://schemas.android.com/apk/res/android"`
	viewConstructor  = "<init>(Landroid/content/Context;Landroid/util/AttributeSet;)V"
)

// screens has ids by type and then by name: layout/inner is 0x7f010000.
var screens = map[string]string{
	"res/layout/inner.xml":     `<FrameLayout><com.acme.Chart/><android.widget.TextView/></FrameLayout>`,
	"res/layout/main.xml":      `<FrameLayout ` + androidNamespace + `><include layout="@layout/inner"/><fragment android:tag="@navigation/graph"/></FrameLayout>`,
	"res/layout/spare.xml":     `<view class="com.acme.Spare"/>`,
	"res/layout-v26/spare.xml": `<com.acme.Modern/>`,
	"res/navigation/graph.xml": `<navigation ` + androidNamespace + `><fragment android:name=".Detail"/></navigation>`,
}

func view(name string, instructions ...string) string {
	return bareClass(name, "android/view/View", voidMethod("constructor "+viewConstructor, append([]string{"invoke-direct {p0, p1, p2}, Landroid/view/View;->" + viewConstructor}, instructions...)...))
}

// repacked changes the names and the contents of entries.
func repacked(entries []cg.Entry, change func(cg.File) cg.File) (changed []cg.Entry) {
	for _, e := range entries {
		changed = append(changed, change(e.File()))
	}
	return changed
}

func TestClassesThatResourcesName(t *testing.T) {
	w := newWorkspace(t)
	resources := droid.Resources(t, manifest{}.String(), screens)
	showing := w.smali(mainRunning("const v0, 0x7f010001", "invoke-virtual {p0, v0}, Landroid/app/Activity;->setContentView(I)V"))
	modern := stripped(model.Warning, "com.acme.Modern")
	modern.levels = fmt.Sprint("26-", platform.NewestAndroid)
	used := []want{
		stripped(model.Error, "com.acme.Chart", "-keep class com.acme.Chart { <init>(android.content.Context, android.util.AttributeSet); }"),
		stripped(model.Error, "com.acme.Detail", "the fragment"), stripped(model.Warning, "com.acme.Spare"), modern,
	}
	w.zip("app.apk", resources, numbered("", [][]byte{showing}))
	w.check("app.apk", used...)

	w.zip("obfuscated.apk", numbered("", [][]byte{showing}), repacked(resources, func(f cg.File) cg.File {
		return cg.File{Name: strings.ReplaceAll(f.Name, "res/layout", "r/a0/b1/cd"), Data: bytes.ReplaceAll(f.Data, []byte("res/layout"), []byte("r/a0/b1/cd"))}
	}))
	w.check("obfuscated.apk", used...)

	w.zip("app.aab", numbered("base/dex/", [][]byte{showing}), repacked(droid.Resources(t, manifest{}.String(), screens, "--proto-format"), func(f cg.File) cg.File {
		return cg.File{Name: "base/" + strings.Replace(f.Name, "AndroidManifest", "manifest/AndroidManifest", 1), Data: f.Data}
	}))
	w.check("app.aab", used...)

	w.zip("fields.apk", resources, numbered("", [][]byte{w.smali(
		mainRunning("sget v0, Lcom/acme/R$layout;->inner:I", "invoke-virtual {p0, v0}, Landroid/app/Activity;->setContentView(I)V"),
		bareClass("com/acme/R$layout", javaObject, ".field public static inner:I = 0x7f010000", ".field public static spare:I = 0x7f010002"),
		wholeClass("com/acme/Chart", javaObject), wholeClass("com/acme/Detail", javaObject), view("com/acme/Modern"),
	)}))
	w.check("fields.apk", stripped(model.Error, "com.acme.Chart", "lacks the constructor"), stripped(model.Warning, "com.acme.Spare"))

	others := w.smali(wholeClass("com/acme/Detail", javaObject), view("com/acme/Modern"), view("com/acme/Spare"))
	w.zip("fine.apk", resources, numbered("", [][]byte{showing, others, w.smali(view("com/acme/Chart"))}))
	w.check("fine.apk")
	w.zip("root.apk", resources, numbered("", [][]byte{showing, others, w.smali(view("com/acme/Chart", "invoke-static {}, Lcom/acme/Gone;->go()V"))}))
	w.check("root.apk", want{rule: "missing-class", severity: model.Error, failure: "NoClassDefFoundError com.acme.Gone"})

	for _, name := range []string{"resources.arsc", "res/layout/main.xml"} {
		w.zip("cut.apk", numbered("", [][]byte{showing}), repacked(resources, func(f cg.File) cg.File {
			if f.Name == name {
				f.Data = f.Data[:len(f.Data)/2]
			}
			return f
		}))
		w.refuses("cut.apk", name+" cannot be read")
	}
}

func TestServiceFileThatWasNotRenamed(t *testing.T) {
	w := newWorkspace(t)
	app := apk(t, manifest{}, w.smali(
		mainRunning("const-class v0, La/b;", "invoke-static {v0}, Ljava/util/ServiceLoader;->load(Ljava/lang/Class;)Ljava/util/ServiceLoader;"),
		bareClass("interface abstract a/b", javaObject), wholeClass("a/c", javaObject, ".implements La/b;"), wholeClass("a/d", javaObject),
	))
	w.zip("app.apk", app, entry("META-INF/services/lib.Spi", []byte("a.c\n")))
	w.check("app.apk", want{rule: "reflection-target", severity: model.Warning, says: []string{"-keepnames class lib.Spi"}, omits: []string{"a.b"}})
	w.zip("renamed.apk", app, entry("META-INF/services/a.b", []byte("a.c\n")), entry("META-INF/services/lib.Spi", []byte("a.c\n")))
	w.check("renamed.apk")
	w.zip("unused.apk", app, entry("META-INF/services/lib.Spi", []byte("a.d\n")))
	w.check("unused.apk")
}

func TestLoaderThatCodeMakes(t *testing.T) {
	w := newWorkspace(t)
	const loader = "Ldalvik/system/DexClassLoader;"
	host := w.smali(wholeClass("lib/Util", javaObject), mainRunning(
		`const-string v1, "plugin.dex"`, "const/4 v2, 0x0", "invoke-virtual {p0}, Landroid/app/Activity;->getClassLoader()Ljava/lang/ClassLoader;", "move-result-object v3",
		"new-instance v0, "+loader, "invoke-direct {v0, v1, v2, v2, v3}, "+loader+"-><init>(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/ClassLoader;)V",
		`const-string v1, "plug.Entry"`, "invoke-virtual {v0, v1}, Ljava/lang/ClassLoader;->loadClass(Ljava/lang/String;)Ljava/lang/Class;",
	))
	broken := w.smali(wholeClass("plug/Entry", javaObject, voidMethod("static run()V", "invoke-static {}, Llib/Util;->work()V")))
	w.zip("app.apk", apk(t, manifest{}, host), entry("assets/plugin.dex", broken))
	w.requireNote(w.check("app.apk", want{rule: "linkage-error", severity: model.Error, failure: "NoSuchMethodError lib.Util.work", says: []string{"against app.apk"}}), "makes a class loader")
	w.zip("fine.apk", apk(t, manifest{}, host), entry("assets/plugin.dex", w.smali(wholeClass("plug/Entry", "lib/Util"))))
	w.check("fine.apk")
	unchecked := []want{{rule: "unloadable-code", severity: model.Note}, {rule: "missing-class", severity: model.Warning, classes: []string{"plug.Entry"}}}
	w.zip("other.apk", apk(t, manifest{}, host), entry("assets/other.dex", broken))
	w.check("other.apk", unchecked...)
	w.zip("encrypted.apk", apk(t, manifest{}, host), entry("assets/plugin.dex", bytes.Repeat([]byte{7}, 200)))
	w.check("encrypted.apk", unchecked...)
}

func TestStaticLibrarySuppliesClasses(t *testing.T) {
	w := newWorkspace(t)
	code := w.smali(mainRunning("invoke-static {}, Lcom/acme/shared/Api;->go()V"))
	digest := strings.Join(slices.Repeat([]string{"AB"}, 32), ":")
	w.zip("app.apk", apk(t, manifest{body: mainActivity + `<uses-static-library android:name="com.acme.shared" android:version="1" android:certDigest="` + digest + `"/>`}, code))
	w.check("app.apk")
	w.zip("without.apk", apk(t, manifest{}, code))
	w.check("without.apk", want{rule: "missing-class", severity: model.Error})
}

func TestCustomaryCopiesAreNotes(t *testing.T) {
	w := newWorkspace(t)
	const observer = "android/content/pm/IPackageStatsObserver"
	extra := voidMethod("static extra()V")
	copies := w.smali(bareClass("interface abstract "+observer, javaObject, ".implements Landroid/os/IInterface;"),
		wholeClass("abstract "+observer+"$Stub", javaObject, extra), wholeClass("junit/framework/Assert", javaObject, extra))
	w.zip("app.apk", apk(t, manifest{}, w.smali(mainRunning()), copies))
	w.compare([]string{"app.apk"}, model.Warning, nil)
	w.zip("failing.apk", apk(t, manifest{}, w.smali(mainRunning("invoke-static {}, Ljunit/framework/Assert;->extra()V")), copies))
	w.compare([]string{"failing.apk"}, model.Warning, []want{{rule: "shadowed-core-class", severity: model.Error, failure: "NoSuchMethodError junit.framework.Assert.extra"}})
}
