// Command bench runs cldoctor and its peers side by side, and prints a Markdown
// table of times, peak memory and ratios. make bench runs it.
//
//	go run ./test/bench [-peers=false] CLDOCTOR
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
)

// bench holds what the comparisons share.
type bench struct {
	cldoctor, work string
	slowPeers      bool
}

func main() {
	log.SetFlags(0)
	slowPeers := flag.Bool("peers", true, "also run JarHC and duplicate-finder, which take minutes")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: bench [-peers=false] CLDOCTOR")
	}
	b := bench{cldoctor: must(filepath.Abs(flag.Arg(0))), work: must(os.MkdirTemp("", "cldoctor-bench-")), slowPeers: *slowPeers}
	defer os.RemoveAll(b.work)

	fmt.Printf("%d cores, %s/%s, %s\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Println("| Work | Time | Peak memory | Ratio | Target |\n|---|--:|--:|---|---|")
	b.spark()
	b.android()
	b.small()
	b.growth()
}

func (b bench) command(args ...string) command {
	return command{dir: b.work, args: append([]string{b.cldoctor}, args...)}
}

func (b bench) check(args ...string) command {
	return b.command(append([]string{"check", "--fail-on=never"}, args...)...)
}

func row(work string, c cost, ratio, target string) {
	fmt.Printf("| %s | %s | %d MB | %s | %s |\n", work, c.timeText(), c.kilobytes>>10, ratio, target)
}

func goal(met bool, text string) string {
	if met {
		return text + ": met"
	}
	return text + ": **missed**"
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
