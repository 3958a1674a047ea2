//go:build field

package containers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// The program needs its default options, so the plugin and the reader of the script must both pass them on.
func TestGradleApplication(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{
		"shop/settings.gradle": "pluginManagement { includeBuild('../integrations/gradle-plugin') }",
		"shop/build.gradle": `plugins { id 'application'; id 'io.github.cldoctor' }
			dependencies { implementation files('library.jar') }
			compileJava.options.compilerArgs += ['--add-modules', 'jdk.incubator.vector']
			application { mainClass = 'p.Main'; applicationDefaultJvmArgs = ['-Dgreeting=a b', '--add-modules', 'jdk.incubator.vector'] }`,
		"shop/src/main/java/p/Main.java": `package p; public class Main { public static void main(String[] args) {
			System.out.println(jdk.incubator.vector.IntVector.class); l.Library.run(); System.out.println("all done"); } }`,
	})
	if err := os.CopyFS(filepath.Join(dir, "integrations"), os.DirFS("../../integrations")); err != nil {
		t.Fatal(err)
	}
	shop := WriteDir(t, filepath.Join(dir, "shop"), Nested("library.jar", library(false)))
	build := testkit.Command{
		Program: filepath.Join(testkit.Conda(t, "gradle=9.3.1=h707e725_0"), "bin", "gradle"), Dir: shop,
		Args: []string{"--no-daemon", "--console=plain", "-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", "cldoctor", "assemble", "installDist"},
		Env:  []string{"CLDOCTOR=" + testkit.Binary(t), "JAVA_HOME=" + java(t).Home, "GRADLE_USER_HOME=" + t.TempDir()},
	}.Run(t)
	if build.Exit != 0 {
		t.Fatalf("gradle: exit status %d\n%s%s", build.Exit, build.Stdout, build.Stderr)
	}
	const installed = "build/install/shop"
	wantVerdict(t, runScript(t, shop, installed+"/bin/shop"), false, shop, installed, "build", "build/distributions/shop.zip", "build/distributions/shop.tar")
	WriteDir(t, shop, Nested(installed+"/lib/library.jar", library(true)))
	wantVerdict(t, runScript(t, shop, installed+"/bin/shop"), true, shop, installed, "build")
}
