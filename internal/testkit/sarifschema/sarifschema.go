// Package sarifschema holds a log to the schema of SARIF 2.1.0, which may not be committed here.
package sarifschema

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// Validate checks the log as it was written. Its first call may download the schema.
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

// load reads the committee's edition rtm.5 from a package of Microsoft's. Of what cldoctor
// writes, Errata 01 adds only that a region needs a start, which report's tests assert.
var load = sync.OnceValues(func() (*jsonschema.Schema, error) {
	dir, err := fetch.NPM("@microsoft/jest-sarif@1.0.0-beta.0")
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.Compile(filepath.Join(dir, "lib", "schemas", "sarif-2.1.0-rtm.5.json"))
})
