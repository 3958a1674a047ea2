package jvm

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// deployFlinkJob adds a job's loader as the installation's settings make it.
func (b *Planner) deployFlinkJob(p *part, h *host, entries []plan.Entry) *loader {
	const patterns = "classloader.parent-first-patterns"
	settings := b.flinkSettings(h.home)
	h.switched = strings.EqualFold(settings["classloader.resolve-order"], "parent-first")
	if len(entries) > 0 && entries[0].Format == archive.Zip {
		// Flink unpacks these, and puts them straight after the job's jar.
		var contained []string
		for e := range entries[0].Entries() {
			if strings.HasPrefix(e.Name, "lib/") && strings.HasSuffix(e.Name, ".jar") {
				contained = append(contained, e.Name)
			}
		}
		entries = append(append(entries[:1:1], b.OpenNested(entries[0].Archive, contained...)...), entries[1:]...)
	}
	l := b.deploy(p, h, jobLoader, h.top(), entries)
	if h.switched {
		return l
	}
	if replaced, isSet := settings[patterns+".default"]; isSet {
		l.Kind, l.ParentFirst = &model.Kind{Name: l.Kind.Name, Steps: l.Kind.Steps}, flinkList(replaced)
	}
	l.ParentFirst = append(l.ParentFirst, flinkList(settings[patterns+".additional"])...)
	return l
}

func flinkList(value string) []string { return splitTrimmed(value, ";") }

// flinkSettings returns each setting by its dotted key, with lists joined by semicolons.
func (b *Planner) flinkSettings(home string) map[string]string {
	settings := map[string]string{}
	// The older file wins where both exist, and only looks like YAML.
	if legacy := b.fileAt(home, "conf/flink-conf.yaml"); legacy != nil {
		for _, line := range listedNames(legacy) {
			if key, value, found := strings.Cut(line, ": "); found {
				settings[strings.TrimSpace(key)] = strings.TrimSpace(value)
			}
		}
	} else if f := b.fileAt(home, "conf/config.yaml"); f != nil {
		var tree map[string]any
		if err := yaml.Unmarshal([]byte(f.text), &tree); err != nil {
			b.Fail(f.Name, err)
		}
		flatten(settings, "", tree)
	}
	return settings
}

func flatten(into map[string]string, prefix string, tree map[string]any) {
	for key, value := range tree {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			flatten(into, prefix+key+".", value)
		case []any:
			into[prefix+key] = ""
			for _, item := range value {
				into[prefix+key] += fmt.Sprint(item, ";")
			}
		default:
			into[prefix+key] = fmt.Sprint(value)
		}
	}
}
