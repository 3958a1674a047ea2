//go:build field

package jvm

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

func TestWorkingApplicationsHaveNoError(t *testing.T) {
	apps := map[string]struct {
		home string
		args []string
	}{
		"Maven": {
			filepath.Join(testkit.Conda(t, "maven=3.9.16=ha770c72_0"), "opt", "maven"),
			[]string{"--entry=org.apache.maven.cli.MavenCli", "boot/*", "lib/*"},
		},
		"Gradle": {
			filepath.Join(testkit.Conda(t, "gradle=9.3.1=h707e725_0"), "share", "gradle-9.3.1"),
			[]string{"--entry=org.gradle.launcher.Main", "--entry=org.gradle.launcher.daemon.bootstrap.DaemonMain", "lib/*"},
		},
		"Tomcat": {
			"/usr/share/tomcat10",
			[]string{"--entry=org.apache.catalina.startup.Bootstrap", "--entry=org.apache.catalina.startup.Catalina", "bin/*", "lib/*"},
		},
	}
	for name, app := range apps {
		report, exit := testkit.Check(t, app.home, append(app.args, "--release=17")...)
		t.Logf("%s: %d errors, %d warnings, %d notes", name, report.Count(model.Error), report.Count(model.Warning), report.Count(model.Note))
		if exit != 0 {
			t.Errorf("%s: exit status %d\n%s", name, exit, summary(report))
		}
	}
}
