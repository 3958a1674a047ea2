//go:build oracle || field

package report

import (
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit/sarifschema"
	"github.com/cldoctor/cldoctor/model"
)

func TestSARIFFitsTheSchema(t *testing.T) {
	validate := func(name, log string) {
		if err := sarifschema.Validate(log); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	eachHostileReport(t, "sarif", validate)
	validate("empty", render(t, "sarif", &model.Report{Complete: true}, Options{}))
	validate("incomplete", render(t, "sarif", &model.Report{Problems: []model.Problem{{Source: "bad.jar", Message: "truncated"}}}, Options{}))
	validate("accepted", render(t, "sarif", sampleReport(), Options{Accepted: true, Category: "app"}))
	log := render(t, "sarif", sampleReport(), Options{})
	validate("sample", log)
	if sarifschema.Validate(strings.Replace(log, `"level": "error"`, `"level": "fatal"`, 1)) == nil {
		t.Error("the schema accepts a wrong level")
	}
}
