package android

import (
	"testing"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

func loading(name string) string {
	return "const-string v0, \"" + name + "\"\ninvoke-static {v0}, Ljava/lang/System;->loadLibrary(Ljava/lang/String;)V"
}

func unsatisfied(severity model.Severity, says ...string) want {
	return want{rule: "native-library", severity: severity, says: says}
}

func TestNativeLibrariesOfEachABI(t *testing.T) {
	w := newWorkspace(t)
	code := w.smali(mainRunning(loading("codec"), loading("log")))
	app := apk(t, manifest{}, code)
	plain, narrow := droid.Library{Needs: []string{"libc.so"}}.Compile(t), droid.Library{Needs: []string{"libc++_shared.so"}, Narrow: true}.Compile(t)

	w.zip("fine.apk", app, entry("lib/x86_64/libcodec.so", plain), entry("lib/x86/libcodec.so", narrow), entry("lib/x86/libc++_shared.so", plain), entry("lib/mips/libother.so", plain))
	w.check("fine.apk")
	w.zip("none.apk", app)
	w.check("none.apk", unsatisfied(model.Error, "lacks libcodec.so, which com.acme.Main loads"))
	w.zip("partial.apk", app, entry("lib/x86/libcodec.so", narrow), entry("lib/x86_64/libother.so", plain))
	w.check("partial.apk", unsatisfied(model.Error, "on x86_64", "lacks libcodec.so", "abiFilters"), unsatisfied(model.Error, "lacks libc++_shared.so, which libcodec.so needs"))
	w.zip("unused.apk", app, entry("lib/x86/libcodec.so", plain), entry("lib/x86/libother.so", narrow))
	w.check("unused.apk", unsatisfied(model.Warning, "which libother.so needs"))
	w.zip("app.aab", module(t, "base", manifest{}, code), entry("base/lib/x86/libcodec.so", plain), entry("base/lib/x86_64/libother.so", plain))
	w.check("app.aab", unsatisfied(model.Error, "on x86_64"))

	w.zip("packed.apk", app, entry("lib/x86/libcodec.so", plain[:100]))
	w.requireNote(w.check("packed.apk"), "libcodec.so needs and offers was not checked")
	w.zip("base.apk", apk(t, manifest{body: mainActivity + `<meta-data android:name="com.android.vending.splits.required" android:value="true"/>`}, code))
	w.check("base.apk")
	w.zip("optional.apk", apk(t, manifest{}, w.smali(
		mainRunning(":start", loading("fast"), ":end", ".catch Ljava/lang/UnsatisfiedLinkError; {:start .. :end} :caught", "return-void", ":caught"),
		wholeClass("lib/Unused", javaObject, voidMethod("static go()V", loading("spare"))),
	)))
	w.check("optional.apk", unsatisfied(model.Note, "libfast.so"), unsatisfied(model.Note, "libspare.so"))
}

func TestRenamedNativeMethods(t *testing.T) {
	w := newWorkspace(t)
	calling := func(class, method string) []byte {
		return w.smali(mainRunning(loading("codec"), "invoke-static {}, L"+class+";->"+method+"()V"), wholeClass(class, javaObject, ".method public static native "+method+"()V\n.end method"))
	}
	const function = "Java_lib_Codec_decode_1all"
	named := entry("lib/x86_64/libcodec.so", droid.Library{Functions: []string{function}}.Compile(t))
	registering := entry("lib/x86_64/libcodec.so", droid.Library{Functions: []string{function, "JNI_OnLoad"}}.Compile(t))
	renamed := unsatisfied(model.Error, function, "-keepclasseswithmembernames,includedescriptorclasses class lib.Codec { native <methods>; }")

	w.zip("fine.apk", apk(t, manifest{}, calling("lib/Codec", "decode_all")), named)
	w.check("fine.apk")
	w.zip("class.apk", apk(t, manifest{}, calling("a/a", "decode_all")), named)
	w.check("class.apk", renamed)
	shortened := apk(t, manifest{}, calling("lib/Codec", "a"))
	w.zip("method.apk", shortened, named)
	w.check("method.apk", renamed)
	w.zip("registered.apk", shortened, registering)
	w.check("registered.apk")
	w.write("mapping.txt", "lib.Codec -> lib.Codec:\n    void decode_all() -> a\n")
	w.check("--mapping mapping.txt registered.apk", renamed)
}

func TestAARsWithCopiesOfANativeLibrary(t *testing.T) {
	w := newWorkspace(t)
	for name, content := range map[string]string{"maps.aar": "one", "video.aar": "another", "audio.aar": "one"} {
		w.zip(name, entry("R.txt", nil), entry("classes.jar", cg.Jar(utility(name+".Api"))),
			entry("jni/x86/libc++_shared.so", []byte(content)), entry("jni/x86_64/libc++_shared.so", []byte(content)))
	}
	w.check("maps.aar video.aar", unsatisfied(model.Warning, "maps.aar and video.aar have different copies of libc++_shared.so"))
	w.check("maps.aar audio.aar")
}
