package platform_test

import (
	"testing"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

func jdk(t testing.TB, release int) model.Platform {
	t.Helper()
	p, err := platform.JDK(release)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func openJDK(t *testing.T, home string) *platform.Installed {
	t.Helper()
	installed, err := platform.OpenJDK(home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := installed.Close(); err != nil {
			t.Error(err)
		}
	})
	return installed
}
