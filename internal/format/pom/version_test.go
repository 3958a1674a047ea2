package pom

import (
	"cmp"
	"testing"
)

func TestCompareVersions(t *testing.T) {
	for _, ascending := range [][]string{
		{"", "0.9", "1.0-alpha-3", "1.0-beta2", "1.0-M1", "1.0-rc1", "1.0-rc2", "1.0-SNAPSHOT", "1.0", "1.0.1", "1.9", "1.10", "20240303"},
		{"4.1.0.Beta8", "4.1.0.CR1", "4.1.0.Final", "4.1.9.Final", "4.1.100.Final"},
		{"20.0", "31.1-android", "31.1-jre", "32.0.0-jre"},
		{"9.4.9.v20180320", "9.4.51.v20230217", "10.0.0"},
	} {
		for i, a := range ascending {
			for j, b := range ascending {
				if got := CompareVersions(a, b); got != cmp.Compare(i, j) {
					t.Errorf("%q against %q: got %d", a, b, got)
				}
			}
		}
	}
}

// Versions come from the inputs, in any shape.
func FuzzCompareVersions(f *testing.F) {
	for _, version := range []string{"", "-", "1..", "${v}", "[1,2)", "99999999999999999999999", "é\xff"} {
		f.Add(version, "1.0")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if forth, back := CompareVersions(a, b), CompareVersions(b, a); forth != -back {
			t.Errorf("%q against %q is %d, and the reverse %d", a, b, forth, back)
		}
	})
}
