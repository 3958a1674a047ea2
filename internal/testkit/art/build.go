package art

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

const (
	// libartVersion is Debian 12's. The runner declares functions of just this build.
	libartVersion = "11.0.0+r48-5"
	libraries     = "/usr/lib/x86_64-linux-gnu/android"
	libcore       = "android-platform-libcore=10.0.0+r36-1"
	// framework has the ICU classes that libcore is compiled against.
	framework = "org.robolectric:android-all:10-robolectric-5803371"
)

//go:embed tools/runner.cc
var runnerSource string

// edits fit libcore 10 to ART 11, which expects more fields, and to a runtime without native methods.
var edits = []struct{ file, old, new string }{
	{"ClassExt.java", "private Object verifyError;", "private Object verifyError, instanceJfieldIDs, jmethodIDs, staticJfieldIDs; private Class<?> obsoleteClass;"},
	{"DexCache.java", "private String location;", "private String location; private ClassLoader classLoader;"},
	{"OsConstants.java", "native void initConstants();", "void initConstants() { }"},
	{"FileDescriptor.java", "= dupFd(0)", "= new FileDescriptor()"},
	{"FileDescriptor.java", "= dupFd(1)", "= new FileDescriptor()"},
	{"FileDescriptor.java", "= dupFd(2)", "= new FileDescriptor()"},
}

var (
	listedSource = regexp.MustCompile(`"([^"]*\.java)"`)
	notOnBoot    = regexp.MustCompile(`src/lambda|src/test|annotations/(sdk|hidden|mmodule)|Java9LanguageFeatures`)
)

// build returns the directory with the runner and the boot class path.
func build(t testing.TB) string {
	t.Helper()
	if installed := testkit.Tool(t, "", "dpkg-query", "--show", "--showformat=${Version}", "android-libart"); installed != libartVersion {
		t.Fatalf("android-libart is %s, and the runner needs %s of Debian 12", installed, libartVersion)
	}
	core := built(t, "libcore", fmt.Sprint(libcore, framework, dx, edits, notOnBoot), buildCore)
	return built(t, "art", core+libartVersion+runnerSource, func(t testing.TB, dir string) {
		include := filepath.Join(testkit.JDK(t, 17).Home, "include")
		args := []string{"-std=c++17", "-I" + include, "-I" + include + "/linux", "runner.cc", "-o", "runner", "-Wl,--no-as-needed,-rpath," + libraries, "-l:liblz4.so.1", "-l:libz.so.1"}
		for name := range strings.FieldsSeq("art sigchain base ziparchive log backtrace nativebridge nativeloader") {
			args = append(args, libraries+"/lib"+name+".so.0")
		}
		testkit.Tool(t, testkit.WriteFiles(t, dir, map[string]string{"runner.cc": runnerSource}), "g++", args...)
		if err := os.Link(filepath.Join(core, Boot), filepath.Join(dir, Boot)); err != nil {
			t.Fatal(err)
		}
	})
}

func built(t testing.TB, name, inputs string, fill func(testing.TB, string)) string {
	t.Helper()
	dir, err := fetch.Built(fmt.Sprintf("%s-%.6x", name, sha256.Sum256([]byte(inputs))), func(dir string) { fill(t, dir) })
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func buildCore(t testing.TB, dir string) {
	t.Helper()
	root, err := fetch.DebianSource(libcore)
	if err != nil {
		t.Fatal(err)
	}
	java, jars, work, classes := testkit.JDK(t, 17), testkit.Maven(t, framework, dx), t.TempDir(), t.TempDir()
	testkit.WriteFiles(t, work, map[string]string{"sources": strings.Join(coreSources(t, root, work), "\n")})
	testkit.Tool(t, work, java.Program("javac"), "-J-Xmx1400m", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-source", "8", "-target", "8",
		"-bootclasspath", classes, "-cp", jars[0], "-d", classes, "@sources")
	testkit.Tool(t, dir, java.Program("java"), "-Xmx1200m", "-cp", jars[1], "com.android.dx.command.Main",
		"--dex", "--core-library", "--min-sdk-version=26", "--output="+Boot, classes)
}

// coreSources returns the files that libcore's own build lists. Those that need edits are copied to work.
func coreSources(t testing.TB, root, work string) (paths []string) {
	t.Helper()
	// javac needs these two to compile a lambda.
	names := []string{"ojluni/src/lambda/java/java/lang/invoke/LambdaMetafactory.java", "ojluni/src/lambda/java/java/lang/invoke/SerializedLambda.java"}
	for _, list := range []string{"openjdk_java_files.bp", "non_openjdk_java_files.bp"} {
		for _, match := range listedSource.FindAllStringSubmatch(string(read(t, filepath.Join(root, list))), -1) {
			if _, err := os.Stat(filepath.Join(root, match[1])); err == nil && !notOnBoot.MatchString(match[1]) {
				names = append(names, match[1])
			}
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		path := filepath.Join(root, name)
		for _, edit := range edits {
			if filepath.Base(name) == edit.file {
				text := strings.Replace(string(read(t, path)), edit.old, edit.new, 1)
				path = filepath.Join(testkit.WriteFiles(t, work, map[string]string{edit.file: text}), edit.file)
			}
		}
		paths = append(paths, `"`+path+`"`)
	}
	return paths
}
