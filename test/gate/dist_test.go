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
	dir, host := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
	testkit.Tool(t, testkit.Root(t), "scripts/dist.sh", dir, "v1.2.3", host, "windows/arm64")
	if verdicts := testkit.Tool(t, dir, "sha256sum", "--check", "SHA256SUMS"); strings.Count(verdicts, ": OK") != 2 {
		t.Errorf("got %s", verdicts)
	}
	info, err := buildinfo.ReadFile(filepath.Join(dir, "cldoctor-windows-arm64.exe"))
	if check(t, err); !strings.Contains(info.String(), "CGO_ENABLED=0") {
		t.Errorf("not a static build:\n%s", info)
	}
	binary := filepath.Join(dir, "cldoctor-"+strings.Replace(host, "/", "-", 1))
	expect(t, testkit.Command{Program: binary, Args: []string{"--version"}}.Run(t), 0, "cldoctor v1.2.3\n")
}
