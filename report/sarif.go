package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	homePage    = "https://github.com/cldoctor/cldoctor"
	// maxSARIFText is the longest message or description that GitHub takes.
	maxSARIFText = 1023
	// maxSARIFResults is how many results GitHub takes. It rejects a log that has more.
	maxSARIFResults = 25_000
)

func writeSARIF(w io.Writer, r *model.Report, o Options) error {
	s := sarifWriter{newExplainer(r, false), newAnchors(r, o)}
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}, Invocations: []sarifInvocation{s.invocation()}}
	run.Tool.Driver = sarifDriver{
		Name: "cldoctor", Version: numericVersion(r.Version), InformationURI: homePage, Rules: sarifRules(r.Rules),
	}
	if o.Category != "" {
		run.Automation = &sarifAutomation{ID: strings.TrimSuffix(o.Category, "/") + "/"}
	}
	// Either every result has suppressions or none does.
	var unsuppressed []sarifSuppression
	if o.Accepted {
		unsuppressed = []sarifSuppression{}
	}
	for i := range r.Findings {
		run.Results = append(run.Results, s.result(&r.Findings[i], unsuppressed))
	}
	for i := range r.Accepted {
		if a := &r.Accepted[i]; o.Accepted {
			run.Results = append(run.Results, s.result(&a.Finding, []sarifSuppression{
				{Kind: "external", Status: "accepted", Justification: "Accepted " + acceptanceText(a)},
			}))
		}
	}
	if left := len(run.Results) - maxSARIFResults; left > 0 {
		run.Results = run.Results[:maxSARIFResults]
		run.Invocations[0].Execution = append(run.Invocations[0].Execution, sarifNotification{
			Level: model.Warning, Message: sarifText{Text: "Left out as the least severe: " + prose.Count(left, "result") + ". The JSON report has all."},
		})
	}
	return jsonout.Write(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

// numericVersion spares validators, which reject "(devel)" and a leading v.
func numericVersion(version string) string {
	version = strings.TrimPrefix(version, "v")
	if version == "" || version[0] < '0' || version[0] > '9' {
		return "0.0.0"
	}
	return version
}

func sarifRules(docs []model.RuleDoc) []sarifRule {
	rules := make([]sarifRule, len(docs))
	for i, doc := range docs {
		summary := doc.Summary
		if summary == "" {
			summary = doc.ID
		}
		finds, _, _ := strings.Cut(doc.Finds+"\n\n", "\n\n")
		if finds == "" {
			finds = summary
		}
		help := strings.TrimSpace(summary + ".\n\n" + prose.RuleMarkdown(doc))
		rule := sarifRule{
			ID:               doc.ID,
			Name:             pascalCase(doc.ID),
			ShortDescription: sarifText{Text: prose.Clip(summary, maxSARIFText)},
			FullDescription:  sarifText{Text: prose.Clip(prose.Unwrap(finds), maxSARIFText)},
			Help:             sarifText{Text: strings.ReplaceAll(help, "**", ""), Markdown: help},
			HelpURI:          homePage + "/blob/main/docs/rules.md#" + url.PathEscape(doc.ID),
			Properties:       sarifRuleProperties{Tags: []string{"reliability"}, Precision: "high", Severity: "warning"},
		}
		rule.Configuration.Level = model.Warning
		if doc.Severity.Rank() > 0 {
			rule.Configuration.Level = doc.Severity
			rule.Properties.Severity = strings.Replace(string(doc.Severity), "note", "recommendation", 1)
		}
		rules[i] = rule
	}
	return rules
}

func pascalCase(id string) string {
	var name string
	for word := range strings.SplitSeq(id, "-") {
		name += capitalised(word)
	}
	return name
}

func capitalised(word string) string {
	if word == "" || word[0] < 'a' || word[0] > 'z' {
		return word
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

type sarifWriter struct {
	*explainer
	anchors *anchors
}

func (s sarifWriter) invocation() sarifInvocation {
	invocation := sarifInvocation{Successful: s.Complete}
	for _, p := range s.Problems {
		invocation.Execution = append(invocation.Execution, sarifNotification{
			Level: model.Error, Message: sarifText{Text: sarifSentence(p.String(), maxSARIFText)},
		})
	}
	for _, stale := range s.Stale {
		invocation.Configuration = append(invocation.Configuration, sarifNotification{
			Level:     model.Warning,
			Message:   sarifText{Text: sarifSentence(capitalised(staleText(stale)), maxSARIFText)},
			Locations: []sarifLocation{{Physical: physical(s.anchors.line(stale.Location))}},
		})
	}
	return invocation
}

func (s sarifWriter) result(f *model.Finding, suppressions []sarifSuppression) sarifResult {
	const sampleClasses = 3
	location := sarifLocation{Physical: physical(s.anchors.finding(f))}
	for _, class := range f.Classes[:min(len(f.Classes), sampleClasses)] {
		location.Logical = append(location.Logical, sarifLogical{Name: class, Kind: "type"})
	}
	text, related := s.message(f)
	return sarifResult{
		RuleID:       f.Rule,
		RuleIndex:    slices.IndexFunc(s.Rules, func(doc model.RuleDoc) bool { return doc.ID == f.Rule }),
		Level:        f.Severity,
		Message:      sarifText{Text: text},
		Locations:    []sarifLocation{location},
		Related:      related,
		CodeFlows:    s.codeFlows(f, location.Physical),
		Fixes:        s.fixes(f),
		Fingerprints: map[string]string{"primaryLocationLineHash": f.Fingerprint, "cldoctor/v1": f.Fingerprint},
		Suppressions: suppressions,
		Properties: sarifResultProperties{
			Deployable: f.Deployable, Loader: f.Loader, Classes: len(f.Classes), Failures: len(f.Failures), APILevels: f.APILevels,
		},
	}
}

func physical(s spot) sarifPhysical {
	segments := strings.Split(s.path, "/")
	for i, segment := range segments {
		// A colon in the first segment would read as a scheme.
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	var p sarifPhysical
	p.Artifact.URI = strings.Join(segments, "/")
	p.Region = sarifRegion{s.line, s.startColumn, s.line, s.endColumn}
	return p
}
