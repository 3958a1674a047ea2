package jvm

import "testing"

func TestAutomaticNames(t *testing.T) {
	for file, want := range map[string]string{
		"Foo_bar--baz-1.2.3-SNAPSHOT.jar": "Foo.bar.baz", "jsr305-3.0.2.jar": "jsr305", "a-1b-2.jar": "a.1b", "-a-.jar": "a",
	} {
		if got := automaticName(file); got != want {
			t.Errorf("%s is %s, want %s", file, got, want)
		}
	}
}
