package crash

import (
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/model"
)

func conflictReport() *model.Report {
	finding := func(id, rule string, difference model.Difference, class string, failures ...model.Failure) model.Finding {
		return model.Finding{
			Fingerprint: id, Rule: rule, Severity: model.Note, Contest: &model.Contest{}, Difference: difference,
			Classes: []string{class}, Failures: failures, Fix: &model.Fix{Verified: true},
		}
	}
	return &model.Report{
		Findings: []model.Finding{
			finding("api", "duplicate-class", model.DifferentAPI, "p.Api",
				model.Failure{Throws: "NoSuchMethodError", From: "a.One", Method: "go()V", Class: "p.Api", Member: "m(I)V"},
				model.Failure{Throws: "NoSuchMethodError", From: "a.Two", Method: "go()V", Class: "p.Api", Member: "m(I)V"},
				model.Failure{Throws: "NoSuchFieldError", From: "a.One", Method: "<clinit>()V", Class: "p.Api", Member: "f:I"}),
			finding("signed", "split-package", "", "s.A", model.Failure{Throws: "SecurityException", From: "s.B", Class: "s.A"}),
			finding("twins", "duplicate-class", model.Identical, "p.Twin"),
		},
		Accepted: []model.Accepted{{Finding: finding("ignored", "duplicate-class", model.DifferentAPI, "q.Api",
			model.Failure{Throws: "NoSuchFieldError", From: "a.Two", Method: "go()V", Class: "q.Api", Member: "f:I"})}},
	}
}

func TestExplain(t *testing.T) {
	for _, test := range []struct {
		trace   string
		verdict Verdict
		// from lists the classes of the failures that stay in the report.
		causes, from string
	}{
		{"java.lang.NoSuchMethodError: 'void p.Api.m(int)'\n\tat a.Two.go(Two.java:1)", Predicted, "api", "a.Two"},
		{"java.lang.NoSuchMethodError: p.Api.m(I)V", Predicted, "api", "a.One a.Two"},
		{"java.lang.NoSuchFieldError: f\n\tat a.Two.go(Two.java:1)", Predicted, "ignored", "a.Two"},
		{"java.lang.NoSuchFieldError: f\n\tat a.Three.go(Three.java:1)", Unexplained, "", ""},
		{"java.lang.NoClassDefFoundError: Could not initialize class a.One", Predicted, "api", "a.One"},
		{"java.lang.NoSuchMethodError: 'void p.Api.m(long)'", Likely, "api", ""},
		{"java.lang.NoSuchMethodException: p.Api.m(int)", Likely, "api", ""},
		{"java.lang.NoSuchMethodException: p.Twin.m(int)", Unexplained, "", ""},
		{"java.lang.NoSuchMethodError: 'void r.Api.m(int)'\n\tat a.Two.go(Two.java:1)", Unexplained, "", ""},
		{`java.lang.SecurityException: class "s.C"'s signer information does not match`, Predicted, "signed", "s.B"},
		{`java.lang.SecurityException: class "s.t.C"'s signer information does not match`, Unexplained, "", ""},
		// Copies within one loader never meet.
		{"java.lang.ClassCastException: p.Api cannot be cast to p.Api", Unexplained, "", ""},
	} {
		crashes, _ := Parse(test.trace)
		r := conflictReport()
		d := Explain(crashes, r, nil)[0]
		var causes, from []string
		for _, f := range r.Findings {
			causes = append(causes, f.Fingerprint)
			for _, failure := range f.Failures {
				from = append(from, failure.From)
			}
			if predicted := d.Verdict == Predicted; predicted != (f.Severity == model.Error) || predicted != f.Fix.Verified {
				t.Errorf("%s\nis %s, with severity %s and fix %+v", test.trace, d.Verdict, f.Severity, *f.Fix)
			}
		}
		if d.Verdict != test.verdict || strings.Join(d.Causes, " ") != test.causes ||
			strings.Join(causes, " ") != test.causes || strings.Join(from, " ") != test.from {
			t.Errorf("%s\ngot %s by %v; the report has %v from %v", test.trace, d.Verdict, d.Causes, causes, from)
		}
	}
}
