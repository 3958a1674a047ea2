//go:build oracle || field

package analyzers_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

func TestWhichRealLibraryIsToGo(t *testing.T) {
	const logging, slf4j, epoll = "commons-logging:commons-logging:1.2", "org.slf4j:slf4j-api:1.7.36", "io.netty:netty-transport-native-epoll:4.1.65.Final"
	// The first of each is the one to remove, in either order.
	for _, libraries := range [][]string{
		{epoll, epoll + ":jar:linux-x86_64"},
		{logging, "org.springframework:spring-jcl:5.3.39", slf4j},
		{logging, "org.slf4j:jcl-over-slf4j:1.7.36", slf4j},
	} {
		jars := testkit.Maven(t, libraries...)
		unwanted := jars[0]
		for range 2 {
			report, err := cldoctor.Check(t.Context(), cldoctor.Options{Inputs: jars, Only: []string{"duplicate-class"}})
			if err != nil {
				t.Fatal(err)
			}
			fix := report.Findings[0].Fix
			if fix.Action != model.Remove || fix.Source != unwanted || fix.Verified != strings.Contains(filepath.Base(unwanted), "epoll") {
				t.Errorf("%v: the fix is %+v", jars, fix)
			}
			slices.Reverse(jars)
		}
	}
}
