// Command customrule is cldoctor with one more rule: no library may be a snapshot.
//
//	go run ./examples/customrule app.war
package main

import (
	"context"
	"io"
	"log"
	"os"
	"strings"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

var snapshotLibrary = analyzers.NewRule(model.RuleDoc{
	ID:       "snapshot-library",
	Summary:  "A library whose version is a snapshot",
	Severity: model.Error,
}, findSnapshots)

func findSnapshots(pass *analyzers.Pass) (findings []model.Finding) {
	for _, loader := range pass.Graph.Loaders {
		for _, element := range loader.Path {
			if jar := element.Source; !element.Provided && strings.HasSuffix(jar.Coordinates.Version, "-SNAPSHOT") {
				findings = append(findings, model.Finding{
					Message: jar.Coordinates.String() + " is a snapshot",
					Loader:  loader.Name,
					Sources: []string{jar.Name},
				})
			}
		}
	}
	return findings
}

func check(inputs []string, out io.Writer) (passed bool, err error) {
	r, err := cldoctor.Check(context.Background(), cldoctor.Options{Inputs: inputs, Rules: []*analyzers.Rule{snapshotLibrary}})
	if err != nil {
		return false, err
	}
	return r.Complete && r.Count(model.Error) == 0, report.Write(out, "text", r, report.Options{})
}

func main() {
	passed, err := check(os.Args[1:], os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	if !passed {
		os.Exit(1)
	}
}
