// Package sarifschema holds a log to the schema of SARIF 2.1.0, which may not be committed here.
package sarifschema

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// Validate checks the log as it was written.
func Validate(log string) error {
	schema, err := load()
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

// load takes the schema from the source of go-sarif. That library's own Validate
// sees only what survives its structs, and turns each absent list into a null.
var load = sync.OnceValues(func() (*jsonschema.Schema, error) {
	root, err := fetch.Root()
	if err != nil {
		return nil, err
	}
	list := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath())
	list.Dir = root
	dir, err := list.Output()
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		return nil, err
	}
	parts := strings.Split(string(source), "`")
	if len(parts) != 3 {
		return nil, errors.New("go-sarif no longer keeps its schema as one raw string in schema.go")
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(parts[1]))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", document); err != nil {
		return nil, err
	}
	return compiler.Compile("sarif.json")
})
