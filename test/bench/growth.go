package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

const classesPerJar = 500

func (b bench) growth() {
	for _, shape := range []struct {
		small, large string
		check        func(jars int) command
	}{
		{"Generated: 10,000 classes, one loader", "Generated: 100,000 classes, one loader", b.classPath},
		{"Generated: 20 plugin loaders", "Generated: 200 plugin loaders", b.plugins},
	} {
		small, large := shape.check(20).measure(7), shape.check(200).measure(7)
		times, memory := large.over(small)
		row(shape.small, small, "")
		row(shape.large, large, fmt.Sprintf("%.1f× the time, %.1f× the memory", times, memory))
	}
}

func (b bench) classPath(jars int) command {
	args := []string{"--no-cache", "--entry=lib0.C0"}
	for i := range jars {
		args = append(args, b.library(i, min(i+1, jars-1)))
	}
	return b.check(args...)
}

// plugins gives each jar a child-first loader under the first.
func (b bench) plugins(jars int) command {
	var config strings.Builder
	fmt.Fprintf(&config, "[[loader]]\nname = 'host'\npath = ['%s']\n", b.library(0, 0))
	for i := 1; i <= jars; i++ {
		fmt.Fprintf(&config, "[[loader]]\nname = 'plugin%d'\nparent = 'host'\nkind = 'child-first'\npath = ['%s']\n", i, b.library(i, 0))
	}
	path := filepath.Join(b.work, fmt.Sprintf("plugins-%d.toml", jars))
	mustDo(os.WriteFile(path, []byte(config.String()), 0o644))
	return b.check("--no-cache", "--config", path)
}

// library writes a jar whose classes call one another and those of a second jar. One
// in ten also has an outdated copy of one of those, so conflicts grow with the input.
func (b bench) library(number, callee int) string {
	name := func(jar, class int) string { return fmt.Sprintf("lib%d.C%d", jar, class%classesPerJar) }
	var entries []cg.Entry
	for i := range classesPerJar {
		class := cg.New(name(number, i)).Constructor()
		for m := range 10 {
			method := fmt.Sprint("m", m)
			class.Method(cg.Public|cg.Static, method, "()V", cg.CallStatic(name(number, i+m+1), method, "()V"), cg.CallStatic(name(callee, i), method, "()V"))
		}
		entries = append(entries, class)
	}
	if number%10 == 1 {
		entries = append(entries, cg.New(name(callee, 7)).Constructor())
	}
	path := filepath.Join(b.work, fmt.Sprintf("lib%d-%d.jar", number, callee))
	mustDo(os.WriteFile(path, cg.Jar(entries...), 0o644))
	return path
}
