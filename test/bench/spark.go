package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func (b bench) spark() {
	jars := must(filepath.Glob(filepath.Join(must(fetch.SparkJars()), "*.jar")))
	jdk := must(fetch.JDK(17))
	jdeps := b.jdeps(jdk, jars).measure(3)
	row("Spark: jdeps, class names only", jdeps, "")

	full := b.check(append([]string{"--release=17", "--no-cache"}, jars...)...).measure(7)
	faster, smaller := jdeps.over(full)
	row("Spark: every rule, `--no-cache`", full, fmt.Sprintf("%.1f× as fast as jdeps, 1/%.1f of its memory", faster, smaller))

	cached := b.withOneJarChanged(jars).measure(5)
	faster, _ = jdeps.over(cached)
	row("Spark: again, with `spark-core` changed", cached, fmt.Sprintf("%.1f× as fast as jdeps", faster))

	which := b.command(append([]string{"which", "org.apache.spark.SparkContext", "--release=17", "--no-cache"}, jars...)...).measure(11)
	faster, _ = jdeps.over(which)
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

// withOneJarChanged runs with a cache that has met every jar but one.
func (b bench) withOneJarChanged(jars []string) command {
	cache := filepath.Join(b.work, "cache")
	flags := []string{"--release=17", "--cache-dir", cache}
	others := slices.DeleteFunc(slices.Clone(jars), func(jar string) bool { return strings.HasPrefix(filepath.Base(jar), "spark-core_") })
	b.check(slices.Concat(flags, others)...).run()
	entries := func() []string { return must(filepath.Glob(filepath.Join(cache, "*", "*", "*"))) }
	known := entries()

	c := b.check(slices.Concat(flags, jars)...)
	c.prepare = func() {
		for _, entry := range entries() {
			if !slices.Contains(known, entry) {
				mustDo(os.Remove(entry))
			}
		}
	}
	return c
}
