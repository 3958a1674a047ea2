//go:build field

package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/sarifschema"
	"github.com/cldoctor/cldoctor/model"
)

// In testdata/channel an old Guava wins under gRPC, and the tests of legacy run with the wrong org.json.
func TestANewUserCuresAnOldGuava(t *testing.T) {
	gradle := filepath.Join(testkit.Conda(t, "gradle=9.3.1=h707e725_0"), "bin", "gradle")
	repository, home := toolHome(t, "maven"), toolHome(t, "gradle")
	env := []string{
		"CLDOCTOR=", "CLDOCTOR_REPOSITORY=", "GRADLE=" + gradle, "GRADLE_USER_HOME=" + home, "JAVA_HOME=" + testkit.JDK(t, 17).Home,
		"MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
	}
	local := "-Dmaven.repo.local=" + repository
	install := testkit.Command{Program: filepath.Join(testkit.Root(t), "scripts", "install-plugins.sh"), Args: []string{local}, Env: env}
	expect(t, install.Run(t), 0, "Installed the Maven plugin", "Installed the Gradle plugin")

	for _, tool := range []struct {
		name, program, reports, download string
		options, check, checkTests       []string
	}{
		{
			"Maven", "mvn", "app/target/cldoctor", filepath.Join(repository, "com/google/guava/guava/32.0.1-android"),
			[]string{"--batch-mode", "--no-transfer-progress"}, []string{"verify"}, []string{"--projects=legacy", "test-compile", "cldoctor:check-tests"},
		},
		{
			"Gradle", gradle, "app/build/cldoctor", filepath.Join(home, "caches/modules-2/files-2.1/com.google.guava/guava/32.0.1-android"),
			[]string{"--no-daemon", "--warning-mode=fail", "--configuration-cache", "-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"},
			[]string{"cldoctor"}, []string{":legacy:cldoctorTests"},
		},
	} {
		t.Run(tool.name, func(t *testing.T) {
			b := build{dir: copyOf(t, "testdata/channel"), reports: tool.reports}
			run := func(goals []string) testkit.Result {
				bare := with(env, "PATH=/usr/bin:/bin", "XDG_CACHE_HOME="+toolHome(t, "cache"))
				return testkit.Command{Program: tool.program, Dir: b.dir, Args: with(with(tool.options, local), goals...), Env: bare}.Run(t)
			}
			check(t, os.RemoveAll(tool.download)) // so that the plugin has to fetch the cure

			failed := run(tool.check)
			expect(t, failed, 1, "guava 19.0 by ", "guava 32.0.1-android by io.grpc:grpc-api:1.60.0", "(checked")
			expect(t, b.runApp(t), 1, "NoSuchMethodError")
			var r model.Report
			check(t, json.Unmarshal([]byte(read(t, b.dir, b.reports, "report.json")), &r))
			if fix := r.Findings[0].Fix; r.Count(model.Error)+r.Count(model.Warning) != 1 || fix.Action != model.SetVersion || !fix.Verified {
				t.Fatalf("want one finding with a checked version:\n%s%s", failed.Stdout, failed.Stderr)
			}
			log := read(t, b.dir, b.reports, "report.sarif")
			check(t, sarifschema.Validate(log))
			result := testkit.FirstResult(t, log)
			if at := result.CodeFlows[0].ThreadFlows[0].Locations[0].Location.PhysicalLocation; !strings.HasSuffix(at.ArtifactLocation.URI, "/shop/Main.java") || at.Region.StartLine != 9 {
				t.Errorf("the calls start at %+v", at)
			}

			result.ApplyFix(t, b.dir)
			expect(t, run(tool.check), 0)
			expect(t, b.runApp(t), 0, "the channel was built")

			expect(t, run(tool.checkTests), 1, "legacy-tests", "NoSuchMethodError", "shop.Probe")
		})
	}
}
