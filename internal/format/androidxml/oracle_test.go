//go:build oracle || field

package androidxml_test

import (
	"testing"

	"github.com/cldoctor/cldoctor/internal/format/androidxml"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
)

func TestWhatTheInstalledAapt2Makes(t *testing.T) {
	text := string(fixture(t, "xml"))
	checkFixture(t, androidxml.ParseBinary, droid.Manifest(t, text))
	checkFixture(t, androidxml.ParseProto, droid.ProtoManifest(t, text))
}
