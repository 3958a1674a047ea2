package android

import (
	"fmt"
	"strings"
	"testing"
)

func (l *contextLoader) String() string {
	if l == nil {
		return "boot"
	}
	return fmt.Sprintf("%s%v libraries%v after%v < %v", l.kind, l.paths, l.libraries, l.after, l.parent)
}

const deviceContext = "DLC[p.apk*12];PCL[base.apk*1:base.apk!classes2.dex*2:a b.apk]{PCL[http.jar]#~IMC[<unknown>*3]}"

func TestContext(t *testing.T) {
	const want = "delegate-last[p.apk] libraries[] after[] < path[base.apk a b.apk] " +
		"libraries[path[http.jar] libraries[] after[] < boot] after[in-memory[] libraries[] after[] < boot] < boot"
	if l, err := parseContext(deviceContext); err != nil || l.String() != want {
		t.Errorf("got %v and the error %v", l, err)
	}
}

func TestBadContextSaysWhere(t *testing.T) {
	for text, want := range map[string]string{
		"XYZ[a]":                          "PCL, DLC or IMC at character 1",
		"PCL[a":                           `"]" at character 6`,
		"PCL[a] ;PCL[b]":                  `";" or the end at character 7`,
		"PCL[a]{PCL[b]":                   `"#" or "}" at character 14`,
		"=UnsupportedClassLoaderContext=": "does not know the loaders",
		strings.Repeat("PCL[]{", 100_000): "more than 1000 loaders",
	} {
		if _, err := parseContext(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got the error %v, want one with %q", text, err, want)
		}
	}
}

func FuzzLoaderContext(f *testing.F) {
	f.Add(deviceContext)
	f.Fuzz(func(t *testing.T, text string) {
		l, err := parseContext(text)
		for ; err == nil && l != nil; l = l.parent {
			for _, path := range l.paths {
				if path == "" || !strings.Contains(text, path) {
					t.Fatalf("the path %q is not in the text", path)
				}
			}
		}
	})
}

func TestLevels(t *testing.T) {
	for text, want := range map[string]levels{"28": {28, 28}, "19-35": {19, 35}, "30-24": {}, "P": {}, "24-": {}, "37": {37, 37}, "38": {}, "9-19": {}} {
		if got, err := parseLevels(text); got != want || (err == nil) != (want != levels{}) {
			t.Errorf("%q: got %v and the error %v", text, got, err)
		}
	}
}
