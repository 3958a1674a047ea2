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
			info, err := buildinfo.ReadFile(filepath.Join(dir, "cldoctor-"+system+"-"+processor+suffix))
			check(t, err)
			for _, setting := range []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor} {
				if !strings.Contains(info.String(), setting) {
					t.Errorf("not built with %s:\n%s", setting, info)
				}
			}
		}
	}
	binary := filepath.Join(dir, "cldoctor-"+runtime.GOOS+"-"+runtime.GOARCH)
	expect(t, testkit.Command{Program: binary, Args: []string{"--version"}}.Run(t), 0, "cldoctor v1.2.3\n")
}
