// Command bench runs cldoctor and its peers side by side, and prints a Markdown
// table of times, peak memory and ratios. make bench runs it.
//
//	go run ./test/bench [-run REGEXP] CLDOCTOR
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

// bench holds what the comparisons share.
type bench struct {
	cldoctor, work string
	parts          *regexp.Regexp
}

func main() {
	log.SetFlags(0)
	parts := flag.String("run", "", "the parts to run: spark, peers (the slow ones, with spark), service, android, small, wars, growth")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: bench [-run REGEXP] CLDOCTOR")
	}
	b := bench{cldoctor: must(filepath.Abs(flag.Arg(0))), work: must(os.MkdirTemp("", "cldoctor-bench-")), parts: must(regexp.Compile(*parts))}
	defer os.RemoveAll(b.work)

	fmt.Printf("%d cores, %s/%s, %s\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Println("| Work | Time | Peak memory | Ratio |\n|---|--:|--:|---|")
	for _, part := range []struct {
		name string
		run  func()
	}{{"spark", b.spark}, {"service", b.service}, {"android", b.android}, {"small", b.small}, {"wars", b.wars}, {"growth", b.growth}} {
		if b.parts.MatchString(part.name) {
			part.run()
		}
	}
}

func (b bench) command(args ...string) command {
	return command{dir: b.work, args: append([]string{b.cldoctor}, args...)}
}

func (b bench) check(args ...string) command {
	return b.command(append([]string{"check", "--fail-on=never"}, args...)...)
}

func row(work string, c cost, ratio string) {
	fmt.Printf("| %s | %s | %d MB | %s |\n", work, c.timeText(), c.kilobytes>>10, ratio)
}

func must[T any](value T, err error) T {
	mustDo(err)
	return value
}

func mustDo(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
