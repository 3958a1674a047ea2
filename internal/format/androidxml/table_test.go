package androidxml_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/format/androidxml"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
)

func TestTablesListTheFiles(t *testing.T) {
	recording.Start(t)
	const manifest = `<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.acme"><uses-sdk android:minSdkVersion="26"/></manifest>`
	files := map[string]string{
		"res/layout/a.xml": "<View/>", "res/layout/b.xml": "<View/>", "res/layout/c.xml": "<View/>", "res/layout-v28/c.xml": "<View/>", "res/xml/d.xml": "<d/>",
	}
	want := []androidxml.File{
		{ID: 0x7f010000, Type: "layout", Path: "res/layout/a.xml"},
		{ID: 0x7f010001, Type: "layout", Path: "res/layout/b.xml"},
		{ID: 0x7f010002, Type: "layout", Path: "res/layout/c.xml"},
		{ID: 0x7f010002, Type: "layout", Path: "res/layout-v28/c.xml", Since: 28},
	}
	isLayout := func(name string) bool { return name == "layout" }
	for _, option := range []string{"-v", "--enable-sparse-encoding", "--proto-format"} {
		name, parse := "resources.arsc", androidxml.ParseBinaryTable
		if option == "--proto-format" {
			name, parse = "resources.pb", androidxml.ParseProtoTable
		}
		var table []byte
		for _, e := range droid.Resources(t, manifest, files, option) {
			if e.File().Name == name {
				table = e.File().Data
			}
		}
		if got, err := parse(table, isLayout); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, %v", option, got, err)
		}
		for at := range table {
			for _, filler := range []byte{0, 0xFF} {
				damaged := slices.Concat(table[:at], bytes.Repeat([]byte{filler}, 2), table[min(at+2, len(table)):])
				if got, _ := parse(damaged, isLayout); len(got) > len(table) {
					t.Fatalf("%s: damage at %d gives %d files", option, at, len(got))
				}
			}
		}
	}
}
