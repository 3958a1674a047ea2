// Command corpus measures cldoctor against a JVM, from both sides: real programs that
// work must get no error, and mutants of them that die must get one. It also measures
// how many of the methods that a run executes cldoctor reaches.
//
// Builds and runs are kept in the test cache, so only cldoctor runs a second time.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

var (
	binary  = flag.String("binary", "bin/cldoctor", "the cldoctor to measure; reach is always that of the checkout")
	pattern = flag.String("run", "", "only the programs and mutants whose name matches this `regexp`")
	only    = flag.String("only", "", "only one `measure`: working, broken or reach")
	aside   = flag.Bool("aside", false, "also the programs that are kept aside, which nobody tunes to")
	verbose = flag.Bool("v", false, "also print what is right, the warnings, and the reach in each jar")
	missed  = flag.Bool("missed", false, "list the executed methods that are not reached")
	update  = flag.Bool("update", false, "measure nothing: resolve the changed class paths, choose mutants, and pin the files")
)

func main() {
	log.SetFlags(log.Ltime)
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run() error {
	if flag.NArg() > 0 || !slices.Contains([]string{"", "working", "broken", "reach"}, *only) {
		return errors.New("bad usage; see -help")
	}
	filter, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	c, err := openCorpus()
	if err != nil {
		return err
	}
	if *update {
		return c.update(slices.DeleteFunc(slices.Clone(c.Programs), func(p *program) bool { return !filter.MatchString(p.Name) }))
	}
	mutants, err := c.readMutants()
	if err != nil {
		return err
	}
	chosen := func(measure string, subjects []subject) []subject {
		return slices.DeleteFunc(subjects, func(s subject) bool {
			return *only != "" && *only != measure || s.Aside && !*aside || !filter.MatchString(s.String()) || measure == "reach" && !s.Reach
		})
	}
	return measure(c, chosen("working", unchanged(c.Programs)), chosen("broken", mutants), chosen("reach", unchanged(c.Programs)))
}

func measure(c *corpus, working, broken, reach []subject) error {
	all := slices.Concat(working, broken, reach)
	if len(all) == 0 {
		return errors.New("nothing matches")
	}
	if err := c.fetchFor(all...); err != nil {
		return err
	}
	parsed, err := os.MkdirTemp(c.cache, "parsed-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(parsed)
	path, err := filepath.Abs(*binary)
	if err != nil {
		return err
	}
	k, err := c.newChecker(path, parsed)
	if err != nil {
		return err
	}
	var r results
	for _, s := range working {
		if err := k.measureWorking(s, r.of(s), *verbose); err != nil {
			return err
		}
	}
	for _, s := range broken {
		if err := k.measureBroken(s, r.of(s), *verbose); err != nil {
			return err
		}
	}
	for _, s := range reach {
		measured, err := c.measureReach(s, *verbose, *missed)
		if err != nil {
			return err
		}
		r.reach = append(r.reach, measured)
	}
	if err := r.print(os.Stdout); err != nil {
		return err
	}
	if !r.meetThresholds() {
		return errors.New("a figure misses its threshold")
	}
	return nil
}
