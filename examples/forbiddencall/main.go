// Command forbiddencall is cldoctor with a rule that forbids calls to one method, wherever they can run.
//
//	go run ./examples/forbiddencall java.lang.System.exit app.war
package main

import (
	"context"
	"io"
	"log"
	"os"
	"path"
	"strings"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

func forbid(method string) *analyzers.Rule {
	name := path.Ext(method)
	class := strings.TrimSuffix(method, name)
	doc := model.RuleDoc{ID: "forbidden-call", Summary: "A call to " + method + " that can run", Severity: model.Error}
	return analyzers.NewRule(doc, func(pass *analyzers.Pass) (findings []model.Finding) {
		reach := pass.ResultOf[analyzers.Reachability].(*analyzers.Reach)
		for _, caller := range reach.Callers(class, strings.TrimPrefix(name, ".")) {
			findings = append(findings, model.Finding{
				Message: caller.Class + " calls " + method,
				Loader:  caller.Loader,
				Sources: []string{caller.Source.Name},
				Classes: []string{caller.Class},
				Subject: caller.Class + "." + caller.Method,
				Notes:   []string{"reached by " + strings.Join(caller.Chain(), " > ")},
			})
		}
		return findings
	}, analyzers.Reachability)
}

func check(method string, inputs []string, out io.Writer) (passed bool, err error) {
	r, err := cldoctor.Check(context.Background(), cldoctor.Options{Inputs: inputs, Rules: []*analyzers.Rule{forbid(method)}})
	if err != nil {
		return false, err
	}
	return r.Complete && r.Count(model.Error) == 0, report.Write(out, "text", r, report.Options{})
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: forbiddencall CLASS.METHOD INPUT...")
	}
	passed, err := check(os.Args[1], os.Args[2:], os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	if !passed {
		os.Exit(1)
	}
}
