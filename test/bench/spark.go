package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

var sparkEntries = []string{
	"--entry=org.apache.spark.deploy.SparkSubmit", "--entry=org.apache.spark.deploy.master.Master", "--entry=org.apache.spark.deploy.worker.Worker",
}

func (b bench) spark() {
	jars := must(filepath.Glob(filepath.Join(must(fetch.SparkJars()), "*.jar")))
	jdk := must(fetch.JDK(17))
	jdeps := b.jdeps(jdk, jars).measure(3)
	row("Spark: jdeps, class names only", jdeps, "")

	cold := func(work string, flags ...string) cost {
		c := b.check(slices.Concat([]string{"--release=17", "--no-cache"}, flags, jars)...).measure(5)
		faster, smaller := jdeps.over(c)
		row(work, c, fmt.Sprintf("%.1f× as fast as jdeps, 1/%.1f of its memory", faster, smaller))
		return c
	}
	full := cold("Spark: every rule, `--no-cache`")
	cold("Spark: the same, from its three entry classes", sparkEntries...)

	for _, warm := range []struct {
		work  string
		flags []string
	}{{"Spark: again, with `spark-core` changed", nil}, {"Spark: the same, from its entry classes", sparkEntries}} {
		cached := b.withOneJarChanged(jars, warm.flags).measure(7)
		faster, _ := jdeps.over(cached)
		row(warm.work, cached, fmt.Sprintf("%.1f× as fast as jdeps", faster))
	}

	which := b.command(append([]string{"which", "org.apache.spark.SparkContext", "--release=17", "--no-cache"}, jars...)...).measure(11)
	faster, _ := jdeps.over(which)
	row("Spark: `which`", which, fmt.Sprintf("%.0f× as fast as jdeps", faster))

	resources := b.check(append([]string{"--release=17", "--no-cache", "--only=duplicate-resource"}, jars...)...).measure(11)
	faster, _ = jdeps.over(resources)
	row("Spark: `--only duplicate-resource`", resources, fmt.Sprintf("%.0f× as fast as jdeps", faster))

	if !b.parts.MatchString("peers") {
		return
	}
	jarHC := b.jarHC(jdk, jars).measure(1)
	faster, _ = jarHC.over(full)
	row("Spark: JarHC, duplicates and links", jarHC, fmt.Sprintf("cldoctor is %.1f× as fast", faster))
	finder := b.duplicateFinder(jars).measure(3)
	faster, _ = finder.over(full)
	row("Spark: duplicate-finder, which does not link", finder, fmt.Sprintf("cldoctor is %.1f× as fast", faster))
}

// withOneJarChanged runs with a cache that has met every jar, but for a new edit of spark-core.
func (b bench) withOneJarChanged(jars, flags []string) command {
	at := slices.IndexFunc(jars, func(jar string) bool { return strings.HasPrefix(filepath.Base(jar), "spark-core_") })
	original, edited, edits := jars[at], filepath.Join(b.work, filepath.Base(jars[at])), 0
	c := b.check(slices.Concat([]string{"--release=17", "--cache-dir", must(os.MkdirTemp(b.work, "cache-"))}, flags, jars[:at], []string{edited}, jars[at+1:])...)
	c.prepare = func() {
		edits++
		renameMethod(original, edited, edits)
	}
	c.run()
	return c
}

// renameMethod changes the declaration of SparkContext, which hundreds of classes use, and breaks nothing.
func renameMethod(from, to string, edit int) {
	const class, method = "org/apache/spark/SparkContext.class", "postApplicationStart"
	in, file := must(zip.OpenReader(from)), must(os.Create(to))
	out := zip.NewWriter(file)
	for _, entry := range in.File {
		if entry.Name == class {
			data := must(fs.ReadFile(in, class))
			must(must(out.Create(class)).Write(bytes.ReplaceAll(data, []byte(method), fmt.Appendf(nil, "m%0*d", len(method)-1, edit))))
		} else if !entry.Mode().IsDir() {
			mustDo(out.Copy(entry))
		}
	}
	mustDo(errors.Join(out.Close(), file.Close(), in.Close()))
}
