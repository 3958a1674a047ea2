package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

const (
	mockito  = "lib/mockito-all-1.10.19.jar"
	hamcrest = "lib/hamcrest core-1.3.jar"
)

// enterCheckout makes a repository with the sample's files the working directory.
func enterCheckout(t *testing.T) {
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{
		".git/HEAD": "", mockito: "", hamcrest: "", "app.jar": "", "cldoctor.toml": "[[ignore]]\n",
		"pom.xml": "<project>\r\n  <!-- \U0001F600 --><artifactId>junit</artifactId>\r\n</project>\r\n",
	}))
}

// sampleReport has one of everything that a report can hold.
func sampleReport() *model.Report {
	declared := &model.Location{File: "pom.xml", Line: 2}
	const mismatch = "describeMismatch(Ljava/lang/Object;Lorg/hamcrest/Description;)V"
	missing := model.Finding{
		Rule: "missing-class", Severity: model.Note, Message: "app.jar refers to q.Optional, which is in no input",
		Fingerprint: "00000000000000c3", Deployable: "app", Loader: "app", Classes: []string{"q.Optional"}, Sources: []string{"app.jar"},
		Failures: []model.Failure{{Throws: "NoClassDefFoundError", From: "com.acme.Probe", Class: "q.Optional", Caught: true, Severity: model.Note}},
	}
	accepted := missing
	accepted.Fingerprint = "00000000000000d4"
	return &model.Report{
		Schema: model.ReportSchema, Version: "v1.2.3", Complete: true,
		Rules: []model.RuleDoc{
			{ID: "duplicate-class", Summary: "One name defined twice", Severity: model.Warning, Finds: "Two copies\nof a class.", Fix: "Remove one."},
			{ID: "duplicate-resource", Summary: "One resource given twice", Severity: model.Warning, Finds: "Two copies of a file."},
			{ID: "missing-class", Summary: "A class that is not there", Severity: model.Note, Finds: "A name without a class."},
			{ID: "never-fired", Summary: "A rule without findings"},
		},
		Deployables: []model.DeployableInfo{{
			Name: "app", Identity: "app", Platform: "jdk 17", PlatformReason: "named by --release", Roots: []string{"com.acme.Main"}, Classes: 1234,
			Notes: []string{"the container is assumed"},
			Loaders: []model.LoaderInfo{{
				Name: "app", Kind: "app", Parent: "platform", Order: []model.Step{model.StepParent, model.StepOwn},
				Path: []model.PathEntry{{Source: "app.jar", Own: true}, {Source: mockito}, {Source: hamcrest}},
			}},
		}},
		Sources: map[string]model.SourceInfo{
			"app.jar": {File: "app.jar", Library: "app"},
			mockito:   {File: mockito, Library: "mockito-all", Embeds: []string{"org.hamcrest:hamcrest-core:1.1", "org.objenesis:objenesis:1.0"}},
			hamcrest:  {File: hamcrest, Library: "hamcrest-core", Coordinates: "org.hamcrest:hamcrest-core:1.3", Via: []string{"junit:junit:4.12"}, Declared: declared},
		},
		Findings: []model.Finding{{
			Rule: "duplicate-class", Severity: model.Error, Message: "mockito-all-1.10.19.jar hides 3 classes of hamcrest core-1.3.jar",
			Fingerprint: "00000000000000a1", Deployable: "app", Loader: "app", Location: declared, Sources: []string{mockito, hamcrest},
			Classes: []string{"org.hamcrest.BaseMatcher", "org.hamcrest.Description", "org.hamcrest.Matcher"}, Difference: model.DifferentAPI,
			Contest: &model.Contest{Winner: new(mockito), Hidden: []string{hamcrest}, Why: "first on the class path"},
			Changes: []model.ClassDiff{
				{Class: "org.hamcrest.Description", Loaded: mockito, Hidden: hamcrest, OnlyHidden: []string{"public static final NONE:Lorg/hamcrest/Description;"}},
				{Class: "org.hamcrest.Matcher", Loaded: mockito, Hidden: hamcrest, OnlyHidden: []string{"public abstract " + mismatch}},
			},
			Failures: []model.Failure{{
				Throws: "NoSuchFieldError", From: "org.hamcrest.Diagnosing", Method: "matches()Z", Class: "org.hamcrest.Description",
				Member: "NONE:Lorg/hamcrest/Description;", Severity: model.Warning,
			}, {
				Throws: "NoSuchMethodError", From: "org.hamcrest.MatcherAssert", Method: "assertThat([I)V", Class: "org.hamcrest.Matcher", Member: mismatch,
				Reachable: true, Severity: model.Error, Source: hamcrest,
				Chain: []string{"com.acme.Main.main([Ljava/lang/String;)V", "org.junit.Assert.assertThat([I)V", "org.hamcrest.MatcherAssert.assertThat([I)V"},
			}},
			Fix: &model.Fix{
				Action: model.MoveFirst, Source: hamcrest, Verified: true, Text: "put hamcrest core-1.3.jar first",
				Snippet: "<dependency>\n  <artifactId>hamcrest-core</artifactId>\n</dependency>",
			},
		}, {
			Rule: "duplicate-resource", Severity: model.Warning, Message: "2 jars have a logback.xml, and either may win",
			Fingerprint: "00000000000000b2", Deployable: "app", Loader: "app", Resources: []string{"logback.xml"}, Sources: []string{mockito, "app.jar"},
			Contest: &model.Contest{Hidden: []string{"app.jar", mockito}, Why: "their order is undefined"}, Notes: []string{"the copies differ"},
			Fix: &model.Fix{Action: model.Other, Text: "keep one"},
		}, missing},
		Accepted: []model.Accepted{{Finding: accepted, By: model.ByIgnore, Reason: "only a probe"}},
		Stale: []model.StaleEntry{{
			Kind: model.ByIgnore, Rule: "duplicate-class", Entry: "classes gone.**", Location: model.Location{File: "cldoctor.toml", Line: 1},
		}},
	}
}

// crowdedReport has n findings of each severity.
func crowdedReport(n int) *model.Report {
	r := sampleReport()
	samples := r.Findings
	r.Findings, r.Stale = nil, nil
	for _, f := range samples {
		for range n {
			f.Fingerprint = fmt.Sprintf("%016x", len(r.Findings))
			r.Findings = append(r.Findings, f)
		}
	}
	return r
}

func render(t *testing.T, format string, r *model.Report, o Options) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, r, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
