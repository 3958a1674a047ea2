package gate

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestRepositories(t *testing.T) {
	dir := t.TempDir()
	const release = ".m2/repository/com/acme/money/1.0/money-1.0"
	for _, path := range []string{release + ".jar", "money-1.0.jar"} {
		classgen.WriteJar(t, filepath.Join(dir, path), classgen.New("com/acme/money/Money"))
	}
	testkit.WriteFiles(t, dir, map[string]string{release + ".pom": "<project/>"})
	asUser := func(args ...string) testkit.Result {
		env := []string{"CLDOCTOR_REPOSITORY=", "GRADLE_USER_HOME=", "HOME=" + dir, "USERPROFILE=" + dir}
		return testkit.Command{Dir: dir, Env: env, Args: append([]string{"check", "money-1.0.jar"}, args...)}.Run(t)
	}
	expect(t, asUser(), 0, "a POM for 1 of 1 jar")
	expect(t, asUser("--repository", "none"), 0, "a POM for 0 of 1 jar")
	expect(t, asUser("--repository", "typo"), 2, "--repository typo: not a directory")

	r, _ := testkit.Check(t, dir, "money-1.0.jar", "--repository", t.TempDir(), "--repository", ".m2")
	if d := r.Deployables[0]; d.Jars != 1 || d.JarsWithPOM != 1 {
		t.Errorf("a POM for %d of %d jars", d.JarsWithPOM, d.Jars)
	}
}
