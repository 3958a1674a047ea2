package androidxml_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cldoctor/cldoctor/internal/format/androidxml"
)

// fixture reads testdata/manifest.xml, or what aapt2 makes of it.
func fixture(t testing.TB, extension string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/manifest." + extension)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

type parser func([]byte) (*androidxml.Element, error)

var parsers = map[string]parser{"xml": androidxml.ParseText, "bin": androidxml.ParseBinary, "pb": androidxml.ParseProto}

func checkFixture(t *testing.T, parse parser, data []byte) *androidxml.Element {
	t.Helper()
	root, err := parse(data)
	if err != nil {
		t.Fatal(err)
	}
	sdk, app := root.All("uses-sdk")[0], root.All("application")[0]
	got := strings.Join([]string{
		root.Name, root.Attributes["package"], root.Attributes["split"], root.Attributes["android:isolatedSplits"],
		sdk.Attributes["android:minSdkVersion"], sdk.Attributes["android:targetSdkVersion"],
		app.Attributes["android:name"], app.Attributes["android:hasCode"], app.All("activity")[0].Attributes["android:name"],
	}, " ")
	if got != "manifest com.acme.shop maps true 21 Baklava .Café false Main" {
		t.Errorf("got %q", got)
	}
	return root
}

func TestEveryFormGivesTheSameTree(t *testing.T) {
	for extension, parse := range parsers {
		root := checkFixture(t, parse, fixture(t, extension))
		value := root.All("application")[0].All("meta-data")[0].Attributes["android:value"]
		if code := root.Attributes["android:versionCode"]; extension != "xml" && (code != "16" || value != androidxml.Reference) {
			t.Errorf("%s: the version code is %q and the resource %q", extension, code, value)
		}
	}
}

func TestTextAsWindowsSavesIt(t *testing.T) {
	text := append([]byte(`<?xml version="1.0" encoding="utf-16"?>`), bytes.ReplaceAll(fixture(t, "xml"), []byte("\n"), []byte("\r\n"))...)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	if err != nil {
		t.Fatal(err)
	}
	checkFixture(t, androidxml.ParseText, wide)
	checkFixture(t, androidxml.ParseText, append([]byte("\uFEFF"), fixture(t, "xml")...))
}

func TestAttributesAreKnownByID(t *testing.T) {
	wide := func(text string) []byte { return []byte(strings.Join(strings.Split(text, ""), "\x00")) }
	renamed := bytes.Replace(fixture(t, "bin"), wide("minSdkVersion"), wide("xxxxxxxxxxxxx"), 1)
	if bytes.Equal(renamed, fixture(t, "bin")) {
		t.Fatal("the fixture does not have the name")
	}
	checkFixture(t, androidxml.ParseBinary, renamed)
}

func TestTruncatedDocumentsAreRefused(t *testing.T) {
	for extension, parse := range parsers {
		data := bytes.TrimSuffix(fixture(t, extension), []byte(">\n"))
		for length := range len(data) - 16 {
			if _, err := parse(data[:length]); err == nil {
				t.Fatalf("%s: %d bytes of %d are accepted", extension, length, len(data))
			}
		}
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	if _, err := androidxml.ParseText(bytes.Repeat([]byte("<a>"), 1000)); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("got the error %v", err)
	}
}

func fuzz(f *testing.F, extension string) {
	f.Helper()
	f.Add(fixture(f, extension))
	f.Fuzz(func(t *testing.T, data []byte) {
		if root, err := parsers[extension](data); (root == nil) == (err == nil) {
			t.Fatalf("got the tree %v and the error %v", root, err)
		}
	})
}

func FuzzBinaryXML(f *testing.F) { fuzz(f, "bin") }

func FuzzProtoXML(f *testing.F) { fuzz(f, "pb") }
