//go:build oracle || field

package android

import (
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

// These are conflicts from public bug reports, with the libraries that caused them.

// classesOf returns the class files of a library whose names start with one of the prefixes.
func classesOf(t *testing.T, library string, prefixes ...string) []cg.Entry {
	t.Helper()
	return droid.Entries(t, testkit.Maven(t, library)[0], func(name string) bool {
		return strings.HasSuffix(name, ".class") && model.Patterns(prefixes).Match(model.ClassName(strings.TrimSuffix(name, ".class")))
	})
}

func TestKotlinStdlibsStopTheBuild(t *testing.T) {
	w := liveWorkspace(t)
	jars := testkit.Maven(t, "org.jetbrains.kotlin:kotlin-stdlib:1.8.10", "org.jetbrains.kotlin:kotlin-stdlib-jdk8:1.7.10", "org.jetbrains.kotlin:kotlin-stdlib-jdk7:1.7.10")
	w.checkErrors(append([]string{"--to-dex"}, jars...),
		want{rule: "duplicate-class", severity: model.Error, says: []string{"exclude", "kotlin-stdlib-jdk8"}},
		want{rule: "duplicate-class", severity: model.Error, says: []string{"exclude", "kotlin-stdlib-jdk7"}},
	)
}

func TestTwoProtobufsStopTheBuild(t *testing.T) {
	w := liveWorkspace(t)
	jars := testkit.Maven(t, "com.google.protobuf:protobuf-java:3.6.1", "com.google.protobuf:protobuf-javalite:3.19.4")
	w.zip("client.jar", files(utility("com.acme.Client").Main(
		cg.CallStatic("com.google.protobuf.TextFormat", "getParser", "()Lcom/google/protobuf/TextFormat$Parser;"),
		cg.CallStatic("com.google.protobuf.ByteString", "unsignedLexicographicalComparator", "()Ljava/util/Comparator;"),
	)))
	w.checkErrors(append([]string{"--to-dex", "--entry", "com.acme.Client", "client.jar"}, jars...),
		want{rule: "duplicate-class", severity: model.Error, says: []string{"TextFormat", "unsignedLexicographicalComparator"}})
}

func TestCommonsCodecMeetsTheDevicesOldCopy(t *testing.T) {
	w := liveWorkspace(t)
	const base32 = "org.apache.commons.codec.binary.Base32"
	// dx cannot desugar, so this is the part of the library that Base32 needs and that has no lambdas.
	library := classesOf(t, "commons-codec:commons-codec:1.18.0", "org.apache.commons.codec.*;", "org.apache.commons.codec.binary.")
	code := w.dex(append(library, activity("com.acme.Main", cg.CallVirtual(base32, "decode", "([B)[B")))...)
	w.zip("app.apk", apk(t, manifest{}, code))
	w.check("app.apk", want{
		rule: "shadowed-core-class", severity: model.Error, levels: "21-27",
		failure: "NoSuchMethodError org.apache.commons.codec.binary.BinaryCodec.isEmpty",
		says:    []string{"commons-codec", "relocate", "minSdk to 28"},
	})
	w.zip("modern.apk", apk(t, manifest{min: 28}, code))
	w.check("modern.apk")
}

func TestPlatformJSONAlwaysWins(t *testing.T) {
	w := liveWorkspace(t)
	const object, library = "org.json.JSONObject", "org.json:json:20210307"
	put := func(value string) []byte {
		return w.dex(activity("com.acme.Main", cg.CallVirtual(object, "put", "(Ljava/lang/String;"+value+")Lorg/json/JSONObject;")))
	}
	json := w.dex(classesOf(t, library, "org.json.")...)
	w.zip("app.apk", apk(t, manifest{}, put("Ljava/util/Collection;"), json))
	w.check("app.apk", want{
		rule: "shadowed-core-class", severity: model.Error, levels: "21-37", failure: "NoSuchMethodError org.json.JSONObject.put",
		says: []string{"org.json:json", "relocate", "no other version"}, omits: []string{"minSdk"},
	})
	w.zip("harmless.apk", apk(t, manifest{}, put("Ljava/lang/Object;"), json))
	w.check("harmless.apk", want{rule: "shadowed-core-class", severity: model.Warning})
}

func TestShrunkCopyOfTheHostWins(t *testing.T) {
	w := liveWorkspace(t)
	const debug = "(Ljava/lang/String;Ljava/lang/Object;)V"
	shrunk := cg.NewInterface("org.slf4j.Logger").Method(cg.Public|cg.Abstract, "info", "(Ljava/lang/String;)V")
	w.zip("host.apk", apk(t, manifest{}, w.dex(activity("com.acme.Main"), shrunk)))
	entry := utility("org.plugin.Entry").Main(cg.Call(cg.Null(), cg.ViaInterface, "org.slf4j.Logger", "debug", debug))
	w.zip("plugin.apk", apk(t, manifest{pkg: "org.plugin", body: noComponents}, w.dex(append(classesOf(t, "org.slf4j:slf4j-api:1.7.36", "org.slf4j."), entry)...)))
	w.checkErrors([]string{"--loader-context", "PCL[plugin.apk];PCL[host.apk]"}, want{
		rule: "parent-first-shadow", severity: model.Error, failure: "NoSuchMethodError org.slf4j.Logger.debug" + debug,
		says: []string{"shrunk", "-keep class org.slf4j.** { *; }"},
	})
}

func TestXMLPullBelongsToThePlatform(t *testing.T) {
	w := liveWorkspace(t)
	w.zip("app.apk", apk(t, manifest{}, w.dex(append(classesOf(t, "xpp3:xpp3:1.1.4c", "org.xmlpull."), activity("com.acme.Main"))...)))
	w.check("app.apk", want{rule: "shadowed-core-class", severity: model.Warning, levels: "21-37", says: []string{"org.xmlpull.v1", "xpp3:xpp3", "exclude"}})
}
