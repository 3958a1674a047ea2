package art

import (
	"fmt"
	"os"
	"strings"
	"testing"

	oracle "github.com/cldoctor/cldoctor/internal/testkit/art"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

func manifest(t *testing.T, minSDK int, components string) cg.File {
	t.Helper()
	return cg.File{Name: "AndroidManifest.xml", Data: droid.Manifest(t, fmt.Sprintf(
		`<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example">
<uses-sdk android:minSdkVersion="%d" android:targetSdkVersion="%d"/><application>%s</application></manifest>`, minSDK, oracle.Target, components))}
}

func apk(name string, manifest cg.File, dexFiles ...[]byte) cg.File {
	entries := []cg.Entry{manifest, cg.File{Name: "classes.dex", Data: dexFiles[0]}}
	for i, data := range dexFiles[1:] {
		entries = append(entries, cg.File{Name: fmt.Sprintf("classes%d.dex", i+2), Data: data})
	}
	return cg.File{Name: name, Data: cg.Jar(entries...)}
}

// entry is a part of a file of cases: a line that starts with ==, and the lines below it.
type entry struct {
	title []string
	lines []string
}

func readEntries(t *testing.T, path string) (entries []entry) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "== "):
			entries = append(entries, entry{title: strings.Fields(line)[1:]})
		case line != "" && line[0] != '#':
			last := &entries[len(entries)-1]
			last.lines = append(last.lines, line)
		}
	}
	return entries
}

// hasError reports whether the report fails the gate for a throwable.
func hasError(report *model.Report, throws string) bool {
	for _, finding := range report.Findings {
		for _, f := range finding.Failures {
			if f.Throws == throws && f.Severity == model.Error && finding.Severity == model.Error {
				return true
			}
		}
	}
	return false
}

func summary(report *model.Report) string {
	var text strings.Builder
	for _, finding := range report.Findings {
		fmt.Fprintf(&text, "  %s[%s] %s, on %v\n", finding.Severity, finding.Rule, finding.Message, finding.APILevels)
		for _, f := range finding.Failures[:min(4, len(finding.Failures))] {
			fmt.Fprintf(&text, "    %s %s: %s %s from %s.%s\n", f.Severity, f.Throws, f.Class, f.Member, f.From, f.Method)
		}
	}
	return text.String()
}
