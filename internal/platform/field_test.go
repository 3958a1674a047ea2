//go:build field

package platform_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func TestEveryClassAgreesWithTheJVM(t *testing.T) {
	for _, release := range platform.Releases() {
		t.Run(strconv.Itoa(release), func(t *testing.T) {
			home, err := fetch.PinnedJDK(release)
			if err != nil {
				t.Fatal(err)
			}
			described := describe(t, testkit.Java{Release: release, Home: home}, 1)
			installed := openJDK(t, home)
			if installed.Level() != release {
				t.Errorf("the release reads as %d", installed.Level())
			}
			agree(t, installed, described)
			agree(t, jdk(t, release), slices.DeleteFunc(described, func(d description) bool {
				return strings.HasPrefix(d.class.String(), "com/azul/")
			}))
		})
	}
}
