package art

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	oracle "github.com/cldoctor/cldoctor/internal/testkit/art"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

// smali expands an entry of dex.txt to the classes of each file.
func (e entry) smali() map[string][]string {
	files, file := map[string][]string{}, "app"
	for _, line := range e.lines {
		switch keyword, rest, _ := strings.Cut(line, " "); keyword {
		case "in":
			file = rest
		case "class":
			files[file] = append(files[file], smaliClass(strings.Fields(rest)))
		case "method":
			files[file][len(files[file])-1] += smaliMethod(rest)
		case "run":
			files[file] = append(files[file], smaliClass([]string{"Lapp/Case;", "Ljava/lang/Object;"})+smaliMethod("static run()V "+rest+" | return-void")+
				smaliMethod("static main([Ljava/lang/String;)V | invoke-static {}, Lapp/Case;->run()V | return-void"))
		}
	}
	return files
}

func smaliClass(words []string) string {
	at := slices.IndexFunc(words, func(word string) bool { return word[0] == 'L' })
	flags, super := strings.Join(words[:at], " "), words[at+1]
	text := fmt.Sprintf(".class public %s %s\n.super %s\n", strings.TrimPrefix(flags, "bare"), words[at], super)
	for _, name := range words[at+2:] {
		text += ".implements " + name + "\n"
	}
	if strings.HasPrefix(flags, "bare") || strings.HasPrefix(flags, "interface") {
		return text
	}
	return text + smaliMethod("constructor <init>()V | invoke-direct {p0}, "+super+"-><init>()V | return-void")
}

func smaliMethod(line string) string {
	parts := strings.Split(line, "|")
	head, isPackagePrivate := strings.CutPrefix(parts[0], "package ")
	if !isPackagePrivate {
		head = "public " + head
	}
	lines := []string{".method " + head}
	if len(parts) > 1 {
		lines = append(lines, ".locals 2")
	}
	for _, in := range parts[1:] {
		if class, isNew := strings.CutPrefix(strings.TrimSpace(in), "new "); isNew {
			in = fmt.Sprintf("new-instance v0, %s\ninvoke-direct {v0}, %[1]s-><init>()V", class)
		}
		lines = append(lines, strings.Replace(in, "R8", `const-string v0, "~~R8{}"`, 1))
	}
	return strings.Join(lines, "\n") + "\n.end method\n"
}

func worst(report *model.Report) string {
	for _, severity := range []model.Severity{model.Error, model.Warning, model.Note} {
		if report.Count(severity) > 0 {
			return string(severity)
		}
	}
	return "-"
}

func TestWhatR8ReliesOn(t *testing.T) {
	recording.Start(t)
	dir, entries, declaration := t.TempDir(), readEntries(t, "testdata/dex.txt"), manifest(t, 24, "")
	jobs := make([]oracle.Job, len(entries))
	for i, e := range entries {
		for file, classes := range e.smali() {
			cg.WriteDir(t, dir, apk(e.title[0]+"-"+file+".apk", declaration, droid.Smali(t, 24, classes...)))
		}
		context := strings.ReplaceAll(cmp.Or(e.joined("context"), "PCL[app.apk]"), "[", "["+e.title[0]+"-")
		jobs[i] = oracle.Job{Context: context, Classes: []string{"app.Case"}}
	}
	answers := oracle.Ask(t, dir, jobs)
	t.Chdir(dir)
	for i, e := range entries {
		t.Run(e.title[0], func(t *testing.T) {
			if got := cmp.Or(answers[i][0].Throws, "-"); got != e.title[1] {
				t.Fatalf("the test is wrong: ART throws %s", got)
			}
			agree(t, jobs[i], answers[i][0])
			if report := check(t, cldoctor.Options{LoaderContext: jobs[i].Context, Entries: jobs[i].Classes, AndroidAPI: "27-37"}); worst(report) != e.title[2] {
				t.Errorf("on API 27 and later, want at worst %q, and got\n%s", e.title[2], summary(report))
			}
		})
	}
}

// checkDex checks a bare dex file, after an edit of its bytes.
func checkDex(t *testing.T, levels string, edit func([]byte), lines ...string) *model.Report {
	t.Helper()
	data := droid.Smali(t, 21, entry{lines: lines}.smali()["app"]...)
	edit(data)
	dir := cg.WriteDir(t, t.TempDir(), cg.File{Name: "tool.dex", Data: data})
	return check(t, cldoctor.Options{Inputs: []string{filepath.Join(dir, "tool.dex")}, AndroidAPI: levels})
}

func TestBareDex(t *testing.T) {
	recording.Start(t)
	asItIs := func([]byte) {}
	optional := []string{"class Lhttp/Platform; Ljava/lang/Object;", "method static probe()V | invoke-static {}, Lorg/tls/Provider;->use()V | return-void"}
	final := []string{"class final Llib/Base; Ljava/lang/Object;", "class Llib/Sub; Llib/Base;"}
	for name, c := range map[string]struct {
		report *model.Report
		want   string
	}{
		"an optional library":    {checkDex(t, "", asItIs, optional...), "note 21-37 NoClassDefFoundError"},
		"a class of its package": {checkDex(t, "", asItIs, append(optional, "class Lorg/tls/Other; Ljava/lang/Object;")...), "error 21-37 NoClassDefFoundError"},
		"version 036":            {checkDex(t, "", func(data []byte) { data[6] = '6' }, optional[0]), "warning 21-37"},
		"a final class on 27":    {checkDex(t, "27", asItIs, final...), "error 27-27 IncompatibleClassChangeError"},
		"a final class on 28":    {checkDex(t, "28", asItIs, final...), "error 28-28 VerifyError"},
	} {
		if got := strings.Join(headlines(c.report, true), " "); got != c.want {
			t.Errorf("%s: want %s, got\n%s", name, c.want, summary(c.report))
		}
	}
}
