package startscript

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

type files struct{ fstest.MapFS }

func (f files) Kind(name string) (fs.FileMode, bool) {
	if name == "" {
		name = "."
	}
	info, err := f.Stat(name)
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), true
}

func (f files) Glob(pattern string) []string {
	names, _ := f.MapFS.Glob(pattern)
	return names
}

func (f files) Script(name string) string {
	data, _ := f.ReadFile(name)
	return string(data)
}

// read spells the commands of bin/app, with ~ for Root, ? for Unknown and | between arguments.
func read(script string) string {
	around := files{fstest.MapFS{
		"bin/app": {Data: []byte(script)}, "lib/a.jar": {}, "lib/b.jar": {}, "conf/options": {Data: []byte("-ea\n-Xss1m\n")},
		"bin/env.sh": {Data: []byte("OPTS=--enable-preview\nreturn\nOPTS=late")},
		"bin/run":    {Data: []byte("#!/usr/bin/env bash\nMAIN=$1; shift\nexec java -cp \"${BASH_SOURCE[0]%/bin/*}/lib/*\" $MAIN \"$@\"")},
	}}
	var lines []string
	for _, c := range Read(around, "bin/app", "") {
		lines = append(lines, strings.TrimSpace(c.ClassPath+" "+strings.Join(c.Args, "|")))
	}
	return strings.NewReplacer(Root, "~", Unknown, "?").Replace(strings.Join(lines, "\n"))
}

var scripts = map[string]string{
	`H=$(cd "$(dirname "$0")/.." >/dev/null && pwd); exec "$JAVA_HOME/bin/java" $OPTS -cp "$H/lib/*" p.Main "$@"; java -jar late.jar`:      "-cp|~/lib/*|p.Main",
	"H=`dirname \\`readlink -f $0\\``/..\r\nnohup java -jar $H/a.jar > log &\r\n":                                                          "-jar|~/bin/../a.jar",
	`while H=${0%"${0##*/}"}; [ -h "$0" ]; do H=no; done; java -jar "${H:-./}x.jar" ${X:=1}$X ${X:+set} ${#X} ${H#/*/}`:                    "-jar|~/bin/x.jar|11|set|1|bin/",
	`for j in lib/*.jar; do CP="$CP${CP:+:}$j"; done; java -cp $CP p.Main`:                                                                 "-cp|~/lib/a.jar:~/lib/b.jar|p.Main",
	`export CLASSPATH=$(ls lib/*.jar | tr '\n' ':'); $(which java) $(cat conf/options) p.Main`:                                             "~/lib/a.jar:~/lib/b.jar -ea|-Xss1m|p.Main",
	`. "$(dirname $0)/env.sh"; java $OPTS $(basename $0) a\ b "c\d\"" ''`:                                                                  `--enable-preview|app|a b|c\d"|`,
	`exec "$(dirname "$0")/run" p.Tool "a b"`:                                                                                              "-cp|~/lib/*|p.Tool|a b",
	`case "$(uname)" in CYG*|Darwin) S=';';; *) S=:;; esac; false && S=x; ! true || S=$S$S; java a${S}b`:                                   "a::b",
	`V=$(java -cp lib/a.jar p.Version | awk 1); if [ "$V" -lt 9 ]; then O=old; elif [ "$V" != 1.8 -a -d lib ]; then O=new; fi; java $O $V`: "new|?",
	`[ ! -f lib -o 1 -eq 2 ] && [ $# -le 0 ] && [ 10 -gt 9 ] && test 2 -ge 2 && [ x ] && java yes`:                                         "yes",
	`[[ -z $A && ( ab == a* || -e none ) && ! -x none && 1 -ne 2 && x ]] && java yes`:                                                      "yes",
	`A=(-a "b c"); A+=(d); A[${#A[*]}]=e; B=x; B+=y; unset C; java "${A[@]}" $B $((1)) ${B/x/z} ${B/q/z}`:                                  "-a|b c|d|e|xy|?|?|xy",
	`no() { return 1; }; run() { for a; do L="$L$a"; done; java $L; }; no || (run a b); java "$L"x`:                                        "ab\nx",
	`O='"-Da=b c" "-ea"'; set -- -cp x p.Main
	eval "set -- $(printf '%s\n' "$O" | xargs -n1 | sed 's~[^a-z]~\\&~g' | tr '\n' ' ')" '"$@"'; exec "$(find-java)" "$@"`: "-Da=b c|-ea|-cp|x|p.Main",
	"java `expr Linux : CYGWIN` `expr Linux : Li`": "0|2",
	`echo java -jar a.jar; if then`:                "",
}

func TestScripts(t *testing.T) {
	for script, want := range scripts {
		if got := read("#!/bin/sh\n" + script); got != want {
			t.Errorf("%s\ngives %q, want %q", script, got, want)
		}
	}
	if got := read("#!/usr/bin/python\njava -jar a.jar"); got != "" {
		t.Errorf("a script in another language gives %q", got)
	}
}

func TestEndlessScriptsEnd(t *testing.T) {
	for _, script := range []string{
		"f() { f; f; }; f", `. "$0"; "$0"`, "A=x\n" + strings.Repeat(`A="$A $A";`, 80), "set -- a\n" + strings.Repeat(`set -- "$@" "$@";`, 80),
		strings.Repeat("for a in 1 2 3 4 5 6 7 8 9; do ", 30) + ":" + strings.Repeat("; done", 30), strings.Repeat("$(", 50_000),
	} {
		if got := read("#!/bin/sh\n" + script + "\njava p.Main"); got != "" {
			t.Errorf("%.40s gives %.40q", script, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(_ *testing.T, script string) { read("#!/bin/sh\n" + script) })
}
