package platform_test

import (
	"os"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/platform/table"
	"github.com/cldoctor/cldoctor/model"
)

func android(t *testing.T, level int) model.Platform {
	t.Helper()
	p, err := platform.Android(level)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestLevelsThatHaveAClassOnBoot(t *testing.T) {
	for class, want := range map[string][2]int{
		"java.lang.Object":                       {21, 37},
		"org.json.JSONObject":                    {21, 37},
		"org.xmlpull.v1.XmlPullParser":           {21, 37},
		"org.apache.http.params.HttpParams":      {21, 37},
		"sun.misc.Unsafe":                        {21, 37},
		"android.net.sip.SipManager":             {21, 37},
		"org.apache.commons.codec.binary.Hex":    {21, 27},
		"org.apache.http.client.HttpClient":      {21, 27},
		"org.kxml2.io.KXmlParser":                {21, 28},
		"junit.framework.Assert":                 {21, 29},
		"java.util.function.Consumer":            {24, 37},
		"java.util.stream.Stream":                {24, 37},
		"java.time.Duration":                     {26, 37},
		"dalvik.system.InMemoryDexClassLoader":   {26, 37},
		"dalvik.system.DelegateLastClassLoader":  {27, 37},
		"java.lang.Record":                       {34, 37},
		"android.hardware.serial.SerialManager":  {37, 37},
		"java.util.SequencedCollection":          {35, 37},
		"org.apache.commons.codec.binary.Base32": {},
		"org.apache.commons.io.IOUtils":          {},
		"javax.annotation.Nullable":              {},
		"javax.naming.Context":                   {},
		"java.lang.management.ManagementFactory": {},
		"com.android.server.SystemServer":        {},
		"android.test.InstrumentationTestRunner": {},
		"androidx.annotation.RecentlyNullable":   {},
	} {
		for level := platform.OldestAndroid; level <= platform.NewestAndroid; level++ {
			has := android(t, level).Locate(model.ClassName(class)) == model.BootTier
			if has != (want[0] <= level && level <= want[1]) {
				t.Errorf("%s on API %d: present is %v, want levels %v", class, level, has, want)
			}
		}
	}
}

func TestMembersOfAndroidClasses(t *testing.T) {
	for _, c := range []struct {
		level         int
		class, member string
		want          string
	}{
		{27, "org.apache.commons.codec.binary.Hex", "encodeHex([B)[C", "static"},
		{27, "org.apache.commons.codec.binary.Hex", "encodeHexString([B)Ljava/lang/String;", "absent"},
		{36, "org.json.JSONObject", "put(Ljava/lang/String;Ljava/lang/Object;)Lorg/json/JSONObject;", "instance"},
		{36, "org.json.JSONObject", "put(Ljava/lang/String;Ljava/util/Collection;)Lorg/json/JSONObject;", "absent"},
		{22, "android.content.Context", "getColor(I)I", "absent"},
		{23, "android.content.Context", "getColor(I)I", "instance"},
		{30, "java.lang.String", "valueOf(I)Ljava/lang/String;", "static"},
		{30, "java.lang.String", "noSuchMethod()V", "absent"},
		{32, "java.lang.String", "isBlank()Z", "absent"},
		{33, "java.lang.String", "isBlank()Z", "instance"},
		{34, "java.util.List", "removeLast()Ljava/lang/Object;", "absent"},
		{35, "java.util.List", "removeLast()Ljava/lang/Object;", "instance"},
		{28, "java.nio.ByteBuffer", "flip()Ljava/nio/ByteBuffer;", "absent"},
		{29, "java.nio.ByteBuffer", "flip()Ljava/nio/ByteBuffer;", "instance"},
		{37, "java.lang.Runtime", "version()Ljava/lang/Runtime$Version;", "absent"},
		// Every search for a member ends here, so an opaque Object would silence them all.
		{23, "java.lang.Object", "noSuchMethod()V", "absent"},
		{36, "java.lang.Object", "noSuchMethod()V", "absent"},
	} {
		class := android(t, c.level).Class(model.ClassName(c.class))
		got := "instance"
		switch i := slices.IndexFunc(class.Methods, func(m model.Member) bool { return m.String() == c.member }); {
		case i < 0 && class.Opaque:
			got = "unknown"
		case i < 0:
			got = "absent"
		case class.Methods[i].Access.Has(model.Static):
			got = "static"
		}
		if got != c.want {
			t.Errorf("%s.%s on API %d is %s, want %s", c.class, c.member, c.level, got, c.want)
		}
	}
}

func TestEveryAndroidClassHasItsSupertypes(t *testing.T) {
	data, err := os.ReadFile("tables/android.bin")
	if err != nil {
		t.Fatal(err)
	}
	all := table.Open(string(data))
	for _, level := range []int{21, 24, 28, 37} {
		device, names := android(t, level), all.Classes(all.Layer(platform.LayerName(level, model.BootTier)))
		if len(names) < 9000 {
			t.Errorf("API %d has only %d classes", level, len(names))
		}
		for _, name := range names {
			class := device.Class(name)
			for _, super := range append([]model.Name{class.Super}, class.Interfaces...) {
				if super != 0 && device.Locate(super) == model.NoTier {
					t.Errorf("API %d has %s but not its supertype %s", level, name, super)
				}
			}
		}
	}
}

func TestLibrariesTakeOverFromBoot(t *testing.T) {
	for library, class := range map[string]string{
		platform.HTTPLegacy: "org.apache.commons.logging.Log",
		platform.TestBase:   "junit.framework.TestCase",
	} {
		name := model.ClassName(class)
		for level := platform.OldestAndroid; level <= platform.NewestAndroid; level++ {
			source := platform.AndroidLibrary(library, level)
			inLibrary := source != nil && slices.Contains(source.Classes, name)
			if onBoot := android(t, level).Locate(name) != model.NoTier; inLibrary == onBoot {
				t.Errorf("%s on API %d: on boot %v, in %s %v", class, level, onBoot, library, inLibrary)
			}
		}
	}
	if platform.AndroidLibrary("com.google.android.maps", 30) != nil {
		t.Error("an unknown library has classes")
	}
}

func TestUnknownLevelsAreRefused(t *testing.T) {
	for _, level := range []int{platform.OldestAndroid - 1, platform.NewestAndroid + 1} {
		if _, err := platform.Android(level); err == nil {
			t.Errorf("API %d is accepted", level)
		}
	}
}

func TestTablesStayUnderTenMegabytes(t *testing.T) {
	var total int64
	for _, name := range []string{"tables/jdk.bin", "tables/android.bin"} {
		info, err := os.Stat(name)
		if err != nil {
			t.Fatal(err)
		}
		total += info.Size()
	}
	if total >= 10_000_000 {
		t.Errorf("the tables take %d bytes", total)
	}
}
