package cldoctor

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/gate/baseline"
	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// Diff compares two releases. Each is a JSON report, or an input that is checked
// with the options, in front of their Inputs. The result describes the newer
// one, but its Findings are only those that it adds or makes worse.
func Diff(ctx context.Context, older, newer string, options Options) (*model.Report, error) {
	ctx, stop := memory.Within(ctx, options.MaxMemory)
	defer stop()
	options.MaxMemory = 0
	before, err := release(ctx, older, options)
	if err != nil {
		return nil, err
	}
	after, err := release(ctx, newer, options)
	if err != nil {
		return nil, err
	}
	r := baseline.Compare(before, after)
	r.Diff.Old, r.Diff.New = older, newer
	r.ListChains()
	return r, nil
}

func release(ctx context.Context, input string, options Options) (*model.Report, error) {
	if !isJSON(input) {
		options.Inputs = append([]string{input}, options.Inputs...)
		return Check(ctx, options)
	}
	r, err := readReport(input)
	if err != nil {
		return nil, err
	}
	s := &Scan{options: options}
	if err := s.readSettings(); err != nil {
		return nil, err
	}
	r.Version, r.Rules = Version(), s.rules.docs()
	// The other release may be scanned with fewer rules than this report was.
	r.Findings = slices.DeleteFunc(r.Findings, func(f model.Finding) bool {
		return slices.Contains(s.rules.ids(), f.Rule) && !s.rules.ran(f.Rule)
	})
	s.ignore(r)
	return r, nil
}

func isJSON(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64))
	text, _ := textfile.Decode(start)
	return strings.HasPrefix(strings.TrimSpace(text), "{")
}

func readReport(path string) (*model.Report, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var r model.Report
	err = json.Unmarshal([]byte(text), &r)
	switch {
	case r.Schema > model.ReportSchema:
		return nil, fmt.Errorf("%s: the report has schema %d, and this cldoctor reads schema %d; upgrade cldoctor", path, r.Schema, model.ReportSchema)
	case err != nil:
		return nil, fmt.Errorf("%s: not a report: %w", path, err)
	case r.Schema != model.ReportSchema || r.Findings == nil:
		return nil, fmt.Errorf("%s: not a report of cldoctor check --format json", path)
	case r.Diff != nil:
		return nil, fmt.Errorf("%s: this is the output of diff, which lacks the unchanged findings; use that of check", path)
	case !r.Complete && len(r.Problems) == 0:
		r.Problems = []model.Problem{{Source: path, Message: "the report is not complete"}}
	}
	for _, f := range r.Findings {
		if f.Rule == "" || f.Fingerprint == "" || f.Severity.Rank() == 0 {
			return nil, fmt.Errorf("%s: a finding lacks its rule, its fingerprint or its severity", path)
		}
	}
	for name, source := range r.Sources {
		if name != model.PlatformSource {
			source.File, _, _ = strings.Cut(name, "!/")
			r.Sources[name] = source
		}
	}
	return &r, nil
}
