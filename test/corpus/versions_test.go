//go:build corpus

package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// broken returns the report on a case that does not work, and whose output has the symptom.
func broken(t *testing.T, name, symptom string) (*checker, subject, outcome, *model.Report) {
	t.Helper()
	k, s := prepare(t, name)
	o, err := k.run(s)
	check(t, err)
	if o.Worked || !strings.Contains(o.output, symptom) {
		t.Fatalf("the JVM does not show %s; see %s", symptom, o.outputFile())
	}
	report, err := k.check(s)
	check(t, err)
	return k, s, o, report
}

func expectCure(t *testing.T, k *checker, s subject, fix *model.Fix) {
	t.Helper()
	cured, output, err := k.runsWith(s, fix)
	if check(t, err); !cured {
		fail(t, k, s, fix.Text+" is no cure: "+output)
	}
}

func TestNoLinkBreaks(t *testing.T) {
	for _, c := range []struct{ name, symptom, rule, says, cured string }{
		{"two-bridges", "LoggingException", "provider-conflict", "log4j-slf4j2-impl-2.24.3.jar wins", "springdoc-jar-cured"},
		{"grpc-fat", "IllegalArgumentException", "lost-resource", "io.grpc.NameResolverProvider in app.jar has lost the part of grpc-core", "grpc-fat-cured"},
		{"log4j-fat", "Unrecognized conversion specifier", "lost-resource", "Log4j2Plugins.dat in app.jar has lost the part of log4j-core", "log4j-fat-cured"},
		{"junit-launcher", "JUnitException", "mixed-versions", "junit-platform-launcher 1.11.4 and", "junit-launcher-cured"},
	} {
		t.Run(c.name, func(t *testing.T) {
			isIt := func(f model.Finding) bool { return f.Rule == c.rule && strings.Contains(f.Message, c.says) }
			if k, s, report := works(t, c.cured); slices.ContainsFunc(report.Findings, isIt) {
				fail(t, k, s, "the cure gets the warning too")
			}
			k, s, o, report := broken(t, c.name, c.symptom)
			at := slices.IndexFunc(report.Findings, isIt)
			if at < 0 {
				fail(t, k, s, "no finding says "+c.says)
				return
			}
			if fix := report.Findings[at].Fix; fix.Action == model.SetVersion {
				expectCure(t, k, s, fix)
			}
			if o.Exit == 0 {
				return // nothing was thrown
			}
			args, err := k.command(s)
			check(t, err)
			result := testkit.Command{Program: args[0], Args: append([]string{"crash", o.outputFile(), "--format", "json", "--cache-dir", k.parsed}, args[2:]...)}.Run(t)
			if result.Exit != 1 || !strings.Contains(result.Stdout, report.Findings[at].Fingerprint) {
				t.Errorf("crash does not find the cause in %s:\n%s%s", o.outputFile(), result.Stdout, result.Stderr)
			}
		})
	}
}

func TestOneFindingNamesTheVersion(t *testing.T) {
	for _, c := range []struct{ name, symptom, atHand, says string }{
		{"jackson-databind", "StreamConstraintsException", "boot2-web", "jackson-databind"},
		{"springdoc", "ControllerAdviceBean", "springdoc-cured", "2.6.0 is too old for spring-web 6.2.1, so raise it"},
	} {
		t.Run(c.name, func(t *testing.T) {
			prepare(t, c.atHand)
			k, s, _, report := broken(t, c.name, c.symptom)
			if report.Count(model.Error) != 1 || !report.Findings[0].Fix.Verified || !strings.Contains(report.Findings[0].Fix.Text, c.says) {
				fail(t, k, s, "not one error with a checked fix that says "+c.says)
				return
			}
			expectCure(t, k, s, report.Findings[0].Fix)
		})
	}
}
