package config

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaFile = "../../schema/config.schema.json"

func readText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// keysOf lists each key of a type by its path, with the JSON type of its value.
func keysOf(t reflect.Type, at string) []string {
	switch {
	case t.Kind() == reflect.Pointer:
		return keysOf(t.Elem(), at)
	case t == pathType, t.Kind() == reflect.String:
		return []string{at + " string"}
	case t.Kind() == reflect.Int:
		return []string{at + " integer"}
	case t.Kind() == reflect.Bool:
		return []string{at + " boolean"}
	case t.Kind() == reflect.Slice:
		return keysOf(t.Elem(), at+"[]")
	case t.Kind() == reflect.Map:
		return keysOf(t.Elem(), at+".*")
	}
	var list []string
	for name, field := range fieldsOf(t) {
		list = append(list, keysOf(field, at+"."+name)...)
	}
	return list
}

type schemaNode struct {
	Ref                     string `json:"$ref"`
	Type                    string
	Items                   *schemaNode
	Properties, Definitions map[string]*schemaNode
	AdditionalProperties    json.RawMessage
}

func (n *schemaNode) keys(root *schemaNode, at string) []string {
	var values schemaNode
	switch {
	case n.Ref != "":
		return root.Definitions[strings.TrimPrefix(n.Ref, "#/definitions/")].keys(root, at)
	case n.Items != nil:
		return n.Items.keys(root, at+"[]")
	case json.Unmarshal(n.AdditionalProperties, &values) == nil:
		return values.keys(root, at+".*")
	case n.Properties == nil:
		return []string{at + " " + n.Type}
	}
	var list []string
	for name, property := range n.Properties {
		list = append(list, property.keys(root, at+"."+name)...)
	}
	return list
}

func TestSchemaAndManualHaveEveryKey(t *testing.T) {
	var root schemaNode
	if err := json.Unmarshal([]byte(readText(t, schemaFile)), &root); err != nil {
		t.Fatal(err)
	}
	read, described, manual := keysOf(configType, ""), root.keys(&root, ""), readText(t, "../../docs/configuration.md")
	for _, key := range read {
		if !slices.Contains(described, key) {
			t.Errorf("the schema lacks %s", key)
		}
		name := strings.TrimSuffix(strings.Fields(key[strings.LastIndexByte(key, '.')+1:])[0], "[]")
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("the manual lacks %s", key)
		}
	}
	for _, key := range described {
		if !slices.Contains(read, key) {
			t.Errorf("the schema has %s, which is no key", key)
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]bool{
		string(defaults(t)): true, readText(t, sampleFile): true,
		"version = 2": false, "entries = []": false, "[[ignore]]\nrule = 'missing-class'": false,
		"[rules.missing-class]\nseverity = 'fatal'": false, "[kinds.k]\nsteps = ['self']": false, "add-opens = ['sun.misc']": false,
	}
	for _, block := range strings.Split(readText(t, "../../docs/configuration.md"), "```toml\n")[1:] {
		example, _, _ := strings.Cut(block, "```")
		texts[example] = true
	}
	for text, valid := range texts {
		var tree, value any
		if _, err := toml.Decode(text, &tree); err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(tree)
		if err := json.Unmarshal(encoded, &value); err != nil {
			t.Fatal(err)
		}
		_, readerError := parse(defaults(t), DefaultFile, text, testRules)
		if schemaError := schema.Validate(value); (readerError == nil) != valid || (schemaError == nil) != valid {
			t.Errorf("%.60q: the reader says %v, and the schema %v", text, readerError, schemaError)
		}
	}
}
