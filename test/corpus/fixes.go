package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// newErrors returns the errors of a mutant that its working program does not get.
func (k *checker) newErrors(s subject) ([]model.Finding, error) {
	before, err := k.check(s.original())
	if err != nil {
		return nil, err
	}
	after, err := k.check(s)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(after.Findings), func(f model.Finding) bool {
		return f.Severity != model.Error || slices.ContainsFunc(before.Findings, func(known model.Finding) bool {
			return known.Severity == model.Error && known.Message == f.Message
		})
	}), nil
}

// applied returns the program with a fix's versions in place of the subject's.
func (s subject) applied(fix *model.Fix) subject {
	jars := s.classPath()
	for _, pin := range fix.Set {
		at := slices.IndexFunc(jars, func(a artifact) bool { return a.id() == pin.Artifact && a.version() == pin.Replaces })
		pinned := artifact(pin.Coordinates().String())
		if at < 0 {
			jars = append(jars, pinned)
			continue
		}
		jars[at] = artifact(strings.Replace(string(jars[at]), ":"+pin.Replaces, ":"+pin.Version, 1))
	}
	if slices.Equal(slices.Sorted(slices.Values(jars)), slices.Sorted(slices.Values(s.jars))) {
		return s.original()
	}
	return subject{program: s.program, fixed: jars}
}

// runsWith asks the JVM whether a fix cures the subject. A jar that cannot be fetched is no cure.
func (k *checker) runsWith(s subject, fix *model.Fix) (works bool, output string, err error) {
	if fix == nil || fix.Action != model.SetVersion {
		return false, "no version is named", nil
	}
	fixed := s.applied(fix)
	if err := k.fetchFiles(fixed.classPath()); err != nil {
		return false, err.Error(), nil //nolint:nilerr // the fix is at fault
	}
	o, err := k.run(fixed)
	return o.Worked, o.outputFile(), err
}

// measureFix counts how a caught mutant is reported, and whether the first fix cures it.
func (k *checker) measureFix(s subject, t *tally, verbose bool) error {
	findings, err := k.newErrors(s)
	if err != nil || len(findings) == 0 {
		return err
	}
	fix := findings[0].Fix
	works, output, err := k.runsWith(s, fix)
	if err != nil {
		return err
	}
	if s.replacement == "" {
		t.restored.add(works)
	} else {
		t.single.add(len(findings) == 1)
		t.cured.add(works)
	}
	if fix != nil && fix.Action == model.SetVersion && fix.Verified {
		t.checked.add(works)
	}
	if works && len(findings) == 1 && !verbose {
		return nil
	}
	fmt.Printf("%s %s: %d errors; %s\n", map[bool]string{true: "cured", false: "NOT CURED"}[works], label(s), len(findings), output)
	for _, f := range findings {
		fmt.Printf("    %s: %s\n", f.Rule, f.Message)
		if f.Fix != nil {
			fmt.Printf("        fix: %s\n", f.Fix.Text)
		}
	}
	return k.printCommand(s)
}
