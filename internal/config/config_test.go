package config

import (
	"os"
	"testing"
)

var testRules = []string{"duplicate-class", "duplicate-resource", "missing-class"}

func defaults(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("../../rules.toml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The defaults are not checked at run time, so they are checked here as a project's file.
func TestDefaultsAreAValidConfig(t *testing.T) {
	c, err := Load(defaults(t), "../../rules.toml", testRules)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{
		"app", "parent-first", "child-first", "delegate-last", "path", "dex", "in-memory", "tomcat", "jetty",
		"spring-boot", "flink", "spark", "kafka-connect", "tinker", "shadow", "replugin",
	} {
		if kind, err := c.Kind(name); err != nil || len(kind.Steps) == 0 {
			t.Errorf("kind %s: %+v, %v", name, kind, err)
		}
	}
}
