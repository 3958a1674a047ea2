//go:build field

package gate

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

func TestMavenPluginOnANewerMaven(t *testing.T) {
	testMavenPlugin(t, filepath.Join(testkit.Conda(t, "maven=3.9.16=ha770c72_0"), "bin", "mvn"))
}

func TestGradlePlugin(t *testing.T) {
	for version, name := range map[string]string{"8.9": "gradle=8.9.0=h707e725_1", "9.3": "gradle=9.3.1=h707e725_0"} {
		t.Run(version, func(t *testing.T) { testGradlePlugin(t, filepath.Join(testkit.Conda(t, name), "bin", "gradle")) })
	}
}

func testGradlePlugin(t *testing.T, program string) {
	repository, home := t.TempDir(), toolHome(t, "gradle")
	// Here the binary is found on the PATH.
	env := []string{
		"CLDOCTOR=", "PATH=" + filepath.Dir(testkit.Binary(t)) + ":" + os.Getenv("PATH"),
		"GRADLE_USER_HOME=" + home, "JAVA_HOME=" + testkit.JDK(t, 17).Home, "XDG_CACHE_HOME=" + toolHome(t, "cache"),
	}
	gradle := func(dir string, args ...string) testkit.Result {
		args = with(args, "--no-daemon", "--console=plain", "--warning-mode=fail", "--configuration-cache",
			"-Dmaven.repo.local="+repository, "-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
		return testkit.Command{Program: program, Dir: dir, Args: args, Env: env}.Run(t)
	}
	expect(t, gradle(filepath.Join(copyOf(t, "../../integrations"), "gradle-plugin"), "validatePlugins", "publishToMavenLocal"), 0)
	dir := copyOf(t, "testdata/shop")
	build{
		dir: dir, reports: "app/build/cldoctor", buildFile: "app/build.gradle.kts", line: 7, release: "17",
		verify:        func() testkit.Result { return gradle(dir, "check") },
		writeBaseline: func() testkit.Result { return gradle(dir, ":app:cldoctor", "--write-baseline") },
		withThirdCopy: func(text string) string { return text + `dependencies { runtimeOnly("com.tdunning:json:1.8") }` },
	}.adopt(t)
	expect(t, gradle(dir, ":core:check"), 0, ":core:cldoctor UP-TO-DATE")
}
