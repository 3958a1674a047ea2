//go:build field

package gate

import (
	"debug/buildinfo"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

func TestDist(t *testing.T) {
	dir := t.TempDir()
	testkit.Tool(t, testkit.Root(t), "make", "dist", "DIST="+dir, "VERSION=v1.2.3")
	if verdicts := testkit.Tool(t, dir, "sha256sum", "--check", "SHA256SUMS"); strings.Count(verdicts, ": OK") != 6 {
		t.Errorf("got %s", verdicts)
	}
	for system, suffix := range map[string]string{"linux": "", "darwin": "", "windows": ".exe"} {
		for _, processor := range []string{"amd64", "arm64"} {
			name := "cldoctor-" + system + "-" + processor
			testkit.Tool(t, dir, "tar", "-xzf", name+".tar.gz")
			info, err := buildinfo.ReadFile(filepath.Join(dir, name, "cldoctor"+suffix))
			check(t, err)
			wanted := []string{"LICENSE", "NOTICE", "licenses/go/LICENSE"}
			for _, module := range info.Deps {
				wanted = append(wanted, "licenses/"+module.Path+"/[LC]*")
			}
			for _, pattern := range wanted {
				if files, _ := filepath.Glob(filepath.Join(dir, name, pattern)); files == nil {
					t.Errorf("%s has no %s", name, pattern)
				}
			}
			for _, setting := range []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor} {
				if !strings.Contains(info.String(), setting) {
					t.Errorf("not built with %s:\n%s", setting, info)
				}
			}
		}
	}
	binary := filepath.Join(dir, "cldoctor-"+runtime.GOOS+"-"+runtime.GOARCH, "cldoctor")
	expect(t, testkit.Command{Program: binary, Args: []string{"--version"}}.Run(t), 0, "cldoctor v1.2.3\n")
}
