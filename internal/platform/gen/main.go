// Gen writes the built-in platform tables from pinned packages.
//
// Usage:
//
//	go run ./internal/platform/gen DIRECTORY [jdk] [android]
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/cldoctor/cldoctor/internal/platform/table"
	"github.com/cldoctor/cldoctor/model"
)

var generators = map[string]func(*table.Builder) error{"jdk": addJDKs, "android": addAndroid}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: gen DIRECTORY [jdk] [android]")
	}
	for _, name := range os.Args[2:] {
		data, err := generate(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], name+".bin"), data, 0o644)
		}
		if log.Printf("%s: %d bytes", name, len(data)); err == nil && name == "jdk" {
			if data, err = listModules(); err == nil {
				err = os.WriteFile(filepath.Join(os.Args[1], "modules.txt"), data, 0o644)
			}
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func generate(name string) ([]byte, error) {
	add := generators[name]
	if add == nil {
		return nil, fmt.Errorf("there is no table named %q", name)
	}
	var builder table.Builder
	if err := add(&builder); err != nil {
		return nil, err
	}
	return builder.Encode()
}

// filtered returns a copy of a class with some of its members.
func filtered(c *model.Class, keep func(model.Member) bool) *model.Class {
	drop := func(m model.Member) bool { return !keep(m) }
	result := *c
	result.Fields = slices.DeleteFunc(slices.Clone(c.Fields), drop)
	result.Methods = slices.DeleteFunc(slices.Clone(c.Methods), drop)
	return &result
}

// nameable is false for what only the class's own compiler refers to: its
// initialiser, lambda bodies and accessors. Bridge methods stay.
func nameable(m model.Member) bool {
	if m.Access.Has(model.Synthetic) {
		return m.Access.Has(model.Public|model.Protected) || !m.Access.Has(model.Private|model.Static) && m.Desc.String()[0] == '('
	}
	return m.Name.String() != "<clinit>"
}
