package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

func (k *checker) printCommand(s subject) error {
	args, err := k.command(s)
	fmt.Printf("    %s\n", strings.Join(args, " "))
	return err
}

func label(s subject) string {
	if s.Aside {
		return s.String() + " (kept aside)"
	}
	return s.String()
}

// measureWorking counts a program that works, and prints its false errors.
func (k *checker) measureWorking(s subject, t *tally, verbose bool) error {
	if _, err := k.prove(s.program); err != nil {
		return err
	}
	report, err := k.check(s)
	if err != nil {
		t.quiet.add(false)
		fmt.Printf("NO REPORT %s: %v\n", label(s), err)
		return k.printCommand(s)
	}
	errors, warnings := report.Count(model.Error), report.Count(model.Warning)
	t.quiet.add(errors == 0)
	t.warnings, t.notes = append(t.warnings, warnings), append(t.notes, report.Count(model.Note))
	if errors == 0 && !verbose {
		return nil
	}
	verdict := "FALSE ERROR"
	if errors == 0 {
		verdict = "quiet"
	}
	fmt.Printf("%s %s: %d errors, %d warnings, %d notes\n", verdict, label(s), errors, warnings, report.Count(model.Note))
	for _, finding := range report.Findings {
		if finding.Severity == model.Error || verbose && finding.Severity == model.Warning {
			fmt.Printf("    %s %s: %s\n", finding.Severity, finding.Rule, finding.Message)
		}
	}
	return k.printCommand(s)
}

// measureBroken counts a mutant, and prints it if it is missed.
func (k *checker) measureBroken(s subject, t *tally, verbose bool) error {
	if !slices.Contains(s.jars, s.changed) {
		return fmt.Errorf("%s no longer has %s; run with -update", s.Name, s.changed)
	}
	d, err := k.runMutant(s)
	if err != nil {
		return err
	}
	if d.throwable == "" {
		return fmt.Errorf("%s does not die of a linkage failure; see %s", s, d.outputFile())
	}
	failures, err := k.aboutChange(s)
	if s.replacement == "" {
		t.dropped.add(caught(failures))
	} else {
		t.swapped.add(caught(failures))
	}
	if caught(failures) {
		if err := k.measureFix(s, t, verbose); err != nil {
			return err
		}
	}
	verdict, said := "MISS", "nothing new about that library"
	switch {
	case err != nil:
		verdict, said = "NO REPORT", err.Error()
	case caught(failures) && !verbose:
		return nil
	case caught(failures):
		verdict, said = "caught", failures[0].String()
	case len(failures) > 0:
		said = fmt.Sprintf("%d new failures about it, at worst %s", len(failures), failures[0])
	}
	fmt.Printf("%s %s: %s\n    JVM: %s\n    output: %s\n    cldoctor: %s\n", verdict, label(s), s.change(), d.throwable, d.outputFile(), said)
	return k.printCommand(s)
}
