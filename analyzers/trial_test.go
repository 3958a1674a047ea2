package analyzers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// The copy that would cure the failure runs code elsewhere, which holds a failure that nothing reached before.
func TestAFixIsJudgedByWhatItLetsRun(t *testing.T) {
	const static = cg.Public | cg.Static
	broken := cg.CallStatic("q.Tool", "gone", "()V")
	runTask := cg.Call(cg.Opaque("q.Task"), cg.ViaInterface, "q.Task", "run", "()V")
	tools := []cg.Entry{
		cg.New("q.Tool").Method(static, "use", "()V", broken).Method(static, "relay", "()V", call("old")),
		cg.NewInterface("q.Task").Method(cg.Public|cg.Abstract, "run", "()V"),
		cg.New("q.Job").Implements("q.Task").Constructor().Method(cg.Public, "run", "()V", broken),
	}
	use, nothing := cg.CallStatic("q.Tool", "use", "()V"), cg.Seq()
	for name, c := range map[string]struct {
		// main runs before the failure, and cure is the method that only the hidden copy has.
		main, cure, startOfWinner, oldOfHidden cg.Op
		safe                                   bool
	}{
		"a call":                             {nothing, use, nothing, nothing, false},
		"a call that is caught":              {nothing, cg.Try("java.lang.LinkageError", use), nothing, nothing, true},
		"a call that was caught so far":      {cg.Try("java.lang.LinkageError", use), use, nothing, nothing, false},
		"a new receiver of an old call":      {runTask, cg.Construct("q.Job"), nothing, nothing, false},
		"a new call to an old receiver":      {cg.Construct("q.Job"), runTask, nothing, nothing, false},
		"a receiver with no call":            {nothing, cg.Construct("q.Job"), nothing, nothing, true},
		"a path that only the winner opened": {call("start"), nothing, cg.CallStatic("q.Tool", "relay", "()V"), use, true},
	} {
		t.Run(name, func(t *testing.T) {
			winner := lib("old").Method(static, "start", "()V", c.startOfWinner)
			hidden := lib("start").Method(static, "m", "()V", c.cure).Method(static, "old", "()V", c.oldOfHidden)
			report := check(t, jars{"a.jar": {winner}, "b.jar": {hidden}, "main.jar": {app(c.main, call("m"))}, "tools.jar": tools}, "", cldoctor.Options{})
			f := report.Findings[slices.IndexFunc(report.Findings, func(f model.Finding) bool { return f.Rule == "duplicate-class" })]
			if objects := strings.Contains(strings.Join(f.Notes, "\n"), "would cause NoSuchMethodError on q.Tool.gone"); f.Fix.Verified != c.safe || objects == c.safe {
				t.Errorf("the fix is %+v, with the notes %q", *f.Fix, f.Notes)
			}
		})
	}
}

// The host's copy of a library has the same code as the plugin's, and sees other classes.
func TestAFixIsJudgedByWhatTheOtherLoadersCopySees(t *testing.T) {
	const static = cg.Public | cg.Static
	helper := func(body ...cg.Op) *cg.Class { return cg.New("q.Helper").Method(static, "use", "()V", body...) }
	library := lib().Method(static, "m", "()V", cg.CallStatic("q.Helper", "use", "()V"))
	config := strings.Replace(plugin("child-first"), `"plugin.jar"`, `"plugin.jar", "lib.jar"`, 1)
	for name, c := range map[string]struct {
		helperOfHost *cg.Class
		safe         bool
	}{
		"a class that lacks the method": {cg.New("q.Helper"), false},
		"a class that fails":            {helper(call("gone")), false},
		"a class that works":            {helper(), true},
	} {
		t.Run(name, func(t *testing.T) {
			files := jars{"host.jar": {library, c.helperOfHost}, "lib.jar": {library}, "plugin.jar": {app(cg.Sometimes(call("m"))), helper()}}
			report := check(t, files, config, cldoctor.Options{})
			f := report.Findings[slices.IndexFunc(report.Findings, func(f model.Finding) bool { return slices.Equal(f.Classes, []string{"p.Lib"}) && f.Contest != nil })]
			if removes := f.Fix.Verified && f.Fix.Source == "lib.jar"; removes != c.safe {
				t.Errorf("the fix is %+v, with the notes %q", *f.Fix, f.Notes)
			}
		})
	}
}
