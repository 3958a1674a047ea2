package android

import (
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/model"
)

func TestLibraryThatSpellsAPackage(t *testing.T) {
	var listed []model.Coordinates
	for _, name := range []string{
		"androidx.core:core", "androidx.core:core-ktx", "com.squareup.okhttp3:okhttp", "commons-codec:commons-codec",
		"com.google.android.gms:play-services-base", "com.google.android.gms:play-services-location",
		"org.slf4j:slf4j-api", "org.slf4j:slf4j-simple", "com.acme:json",
	} {
		group, artifact, _ := strings.Cut(name, ":")
		listed = append(listed, model.Coordinates{Group: group, Artifact: artifact})
	}
	for pkg, want := range map[string]string{
		"androidx.core.view":              "androidx.core:core",
		"okhttp3.internal":                "com.squareup.okhttp3:okhttp",
		"org.apache.commons.codec.binary": "commons-codec:commons-codec",
		"com.google.android.gms.location": "com.google.android.gms:play-services-location",
		"com.google.android.gms.maps":     "",
		"org.slf4j":                       "",
		"org.json":                        "",
		"":                                "",
	} {
		if got := bestMatch(listed, pkg); got != want {
			t.Errorf("%q comes from %q, want %q", pkg, got, want)
		}
	}
}
