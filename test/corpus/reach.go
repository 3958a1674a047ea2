package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/model"
)

// method has its class's binary name.
type method struct{ class, name, descriptor string }

type reachState string

const (
	reached   reachState = "reached"
	recovered reachState = "recovered"
	unreached reachState = "unreached"
)

// reachOf is cldoctor's side of the measure.
func (c *corpus) reachOf(b build, methods []method) (map[method]reachState, error) {
	states := map[method]reachState{}
	probe := analyzers.NewRule(model.RuleDoc{ID: "probe", Summary: "looks up the executed methods"}, func(pass *analyzers.Pass) []model.Finding {
		reach := pass.ResultOf[analyzers.Reachability].(*analyzers.Reach)
		for _, m := range methods {
			switch copies := reach.Method(m.class, m.name, m.descriptor); {
			case slices.ContainsFunc(copies, func(r analyzers.Reached) bool { return !r.Caught }):
				states[m] = reached
			case len(copies) > 0:
				states[m] = recovered
			default:
				states[m] = unreached
			}
		}
		return nil
	}, analyzers.Reachability)
	options := cldoctor.Options{Inputs: []string{b.input}, Repositories: []string{c.repository}, Rules: []*analyzers.Rule{probe}, Only: []string{"probe"}}
	if b.entry != "" {
		options.Entries = []string{b.entry}
	}
	report, err := cldoctor.Check(context.Background(), options)
	if err == nil && !report.Complete {
		err = fmt.Errorf("the scan of %s is incomplete: %v", b.input, report.Problems)
	}
	return states, err
}

var touchedMethod = regexp.MustCompile(`(?m)^([^\s.]+)\.([^\s:]+):(\(\S+)$`)

// executed returns the methods that a run executes, by the jar that has them. It leaves
// out those of the JDK, of Boot's loader, and of classes that are made at run time.
func (c *corpus) executed(p *program) (map[string][]method, error) {
	o, err := c.prove(p, "-Xint", "-XX:+UnlockDiagnosticVMOptions", "-XX:+LogTouchedMethods", "-XX:+PrintTouchedMethodsAtExit")
	if err != nil {
		return nil, err
	}
	classes, err := c.compile(p)
	if err != nil {
		return nil, err
	}
	owners, err := c.owners(p.jars...)
	if err != nil {
		return nil, err
	}
	byJar := map[string][]method{}
	matches := touchedMethod.FindAllStringSubmatch(o.output, -1)
	slices.SortFunc(matches, slices.Compare)
	for _, match := range matches {
		m := method{strings.ReplaceAll(match[1], "/", "."), match[2], match[3]}
		if jar := owners[m.class]; jar != "" {
			byJar[jar.id()] = append(byJar[jar.id()], m)
		} else if exists(filepath.Join(classes, match[1]+".class")) {
			byJar[p.Name] = append(byJar[p.Name], m)
		}
	}
	if len(byJar) == 0 {
		return nil, errors.New("the JVM listed no executed methods; see " + o.outputFile())
	}
	return byJar, nil
}

// measureReach returns the share of the executed methods that are reached and not recovered from.
func (c *corpus) measureReach(s subject, verbose, listMissed bool) (programReach, error) {
	total := programReach{name: s.Name}
	byJar, err := c.executed(s.program)
	if err != nil {
		return total, err
	}
	b, err := c.build(s)
	if err != nil {
		return total, err
	}
	states, err := c.reachOf(b, slices.Concat(slices.Collect(maps.Values(byJar))...))
	if err != nil {
		return total, err
	}
	for _, jar := range slices.Sorted(maps.Keys(byJar)) {
		var inJar share
		for _, m := range byJar[jar] {
			total.add(states[m] == reached)
			inJar.add(states[m] == reached)
			if listMissed && states[m] != reached {
				fmt.Printf("%s %s %s.%s%s\n", s, states[m], m.class, m.name, m.descriptor)
			}
		}
		if verbose {
			fmt.Printf("reach of %s in %s: %s\n", s, jar, inJar)
		}
	}
	return total, nil
}
