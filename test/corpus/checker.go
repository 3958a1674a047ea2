package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// checker runs the binary that is measured.
type checker struct {
	*corpus
	binary string
	// parsed is its cache, since a mutant shares most jars with its program.
	parsed    string
	readsPOMs bool
	// reports are those of the programs that work, and of the last mutant.
	reports map[string]*model.Report
	last    string
}

func (c *corpus) newChecker(binary, parsed string) (*checker, error) {
	help, err := exec.Command(binary, "check", "--help").Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", binary, err)
	}
	return &checker{c, binary, parsed, bytes.Contains(help, []byte("--repository")), map[string]*model.Report{}, ""}, nil
}

// command is how a user would check the subject, with no configuration.
func (k *checker) command(s subject) ([]string, error) {
	b, err := k.build(s)
	args := []string{k.binary, "check"}
	if k.readsPOMs {
		args = append(args, "--repository", k.repository)
	}
	if b.entry != "" {
		args = append(args, "--entry", b.entry)
	}
	return append(args, b.input), err
}

func (k *checker) check(s subject) (*model.Report, error) {
	if report := k.reports[s.String()]; report != nil {
		return report, nil
	}
	args, err := k.command(s)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	command := exec.Command(args[0], append(args[1:], "--format", "json", "--fail-on", "never", "--cache-dir", k.parsed)...)
	command.Dir, command.Stderr = k.cache, &stderr
	output, err := command.Output()
	var report model.Report
	if err == nil {
		err = json.Unmarshal(output, &report)
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, strings.TrimSpace(stderr.String()))
	}
	if k.reports[s.String()] = &report; s.isMutant() {
		delete(k.reports, k.last)
		k.last = s.String()
	}
	return &report, nil
}

// graded is a failure, with no higher a severity than its finding.
type graded struct {
	model.Failure
	rule string
}

func failuresOf(report *model.Report) []graded {
	var failures []graded
	for _, finding := range report.Findings {
		for _, failure := range finding.Failures {
			if failure.Severity.Rank() > finding.Severity.Rank() {
				failure.Severity = finding.Severity
			}
			failures = append(failures, graded{failure, finding.Rule})
		}
	}
	return failures
}

func (g graded) String() string {
	return fmt.Sprintf("%s %s: %s %s, from %s %s", g.Severity, g.rule, g.Throws, strings.TrimSpace(g.Class+" "+g.Member), g.From, g.Method)
}

// aboutChange returns the mutant's failures that name a class of the changed library, at either
// end, and that the working program does not get at the same severity. The worst comes first.
func (k *checker) aboutChange(s subject) ([]graded, error) {
	before, err := k.check(s.original())
	if err != nil {
		return nil, err
	}
	after, err := k.check(s)
	if err != nil {
		return nil, err
	}
	library, err := k.owners(slices.DeleteFunc([]artifact{s.changed, s.replacement}, func(a artifact) bool { return a == "" })...)
	if err != nil {
		return nil, err
	}
	key := func(g graded) [4]string { return [4]string{string(g.Severity), g.From, g.Class, g.Member} }
	known := map[[4]string]bool{}
	for _, failure := range failuresOf(before) {
		known[key(failure)] = true
	}
	failures := slices.DeleteFunc(failuresOf(after), func(g graded) bool {
		return known[key(g)] || library[g.Class] == "" && library[g.From] == ""
	})
	slices.SortStableFunc(failures, func(a, b graded) int { return b.Severity.Rank() - a.Severity.Rank() })
	return failures, nil
}

func caught(aboutChange []graded) bool {
	return len(aboutChange) > 0 && aboutChange[0].Severity == model.Error
}
