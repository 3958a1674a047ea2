package main

import (
	"path/filepath"
	"strings"
	"testing"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestOnlyASnapshotFails(t *testing.T) {
	for version, wantPassed := range map[string]bool{"1.0": true, "1.1-SNAPSHOT": false} {
		jar := cg.WriteJar(t, filepath.Join(t.TempDir(), "lib.jar"), cg.Pom("com.acme", "lib", version), cg.New("p.A"))
		var out strings.Builder
		passed, err := check([]string{jar}, &out)
		reported := strings.Contains(out.String(), "error[snapshot-library]: com.acme:lib:"+version+" is a snapshot")
		if err != nil || passed != wantPassed || reported == wantPassed {
			t.Errorf("%s: passed is %v, error %v\n%s", version, passed, err, &out)
		}
	}
}
