package testkit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// ValidateReport holds a JSON report to schema/report.schema.json. It is stricter
// than the schema, in that a property which the schema does not describe is a fault.
func ValidateReport(t testing.TB, report string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root(t), "schema", "report.schema.json"))
	check(t, err)
	strict := strings.ReplaceAll(string(text), `"properties":`, `"additionalProperties": false, "properties":`)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strict))
	check(t, err)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("report.schema.json", document))
	schema, err := compiler.Compile("report.schema.json")
	check(t, err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(report))
	check(t, err)
	check(t, schema.Validate(value))
}
