package testkit

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// SARIFResult is what an IDE acts on in a result.
type SARIFResult struct {
	CodeFlows []struct {
		ThreadFlows []struct {
			Locations []struct {
				Location struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           sarifRegion
					}
					Message struct{ Text string }
				}
			}
		}
	}
	Fixes []struct {
		ArtifactChanges []struct {
			ArtifactLocation struct{ URI string }
			Replacements     []struct {
				DeletedRegion   sarifRegion
				InsertedContent struct{ Text string }
			}
		}
	}
}

type sarifRegion struct{ StartLine, StartColumn, EndLine, EndColumn int }

// FirstResult reads a SARIF log, which must have one.
func FirstResult(t testing.TB, log string) SARIFResult {
	t.Helper()
	var parsed struct {
		Runs []struct{ Results []SARIFResult }
	}
	check(t, json.Unmarshal([]byte(log), &parsed))
	if len(parsed.Runs[0].Results) == 0 {
		t.Fatal("the log has no result")
	}
	return parsed.Runs[0].Results[0]
}

// ApplyFix edits the files under a root as an IDE would.
func (r SARIFResult) ApplyFix(t testing.TB, root string) {
	t.Helper()
	if len(r.Fixes) != 1 {
		t.Fatalf("the result has %d fixes", len(r.Fixes))
	}
	for _, change := range r.Fixes[0].ArtifactChanges {
		name, err := url.PathUnescape(change.ArtifactLocation.URI)
		check(t, err)
		data, err := os.ReadFile(filepath.Join(root, name))
		check(t, err)
		text := strings.TrimPrefix(string(data), "\ufeff")
		mark, lines := string(data[:len(data)-len(text)]), strings.SplitAfter(text, "\n")
		offset := func(line, column int) int {
			return len(strings.Join(lines[:line-1], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[line-1]))[:column-1])))
		}
		for _, replacement := range slices.Backward(change.Replacements) {
			at := replacement.DeletedRegion
			text = text[:offset(at.StartLine, at.StartColumn)] + replacement.InsertedContent.Text + text[offset(at.EndLine, at.EndColumn):]
		}
		WriteFiles(t, root, map[string]string{name: mark + text})
	}
}
