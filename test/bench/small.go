package main

import (
	"fmt"
	"path/filepath"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func (b bench) small() {
	version := b.command("--version").measure(101)
	row("`cldoctor --version`", version, "")
	jars := must(filepath.Glob(filepath.Join(must(fetch.Root()), "examples", "shop", "lib", "*.jar")))
	check := b.check(append([]string{"--no-cache"}, jars...)...).measure(101)
	slower, _ := check.over(version)
	row("Two small jars", check, fmt.Sprintf("%.1f× the time of `--version`", slower))
}
