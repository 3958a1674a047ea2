package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// command is a program to time. Its output is discarded.
type command struct {
	dir  string
	args []string
	// prepare runs, untimed, before each run.
	prepare func()
}

// cost is the median time and the peak resident memory.
type cost struct {
	time      time.Duration
	kilobytes int
}

func (c cost) timeText() string {
	if c.time < time.Second/10 {
		return fmt.Sprintf("%.1f ms", 1000*c.time.Seconds())
	}
	return fmt.Sprintf("%.2f s", c.time.Seconds())
}

// over returns how many times the other's time and memory c takes.
func (c cost) over(other cost) (times, memory float64) {
	return c.time.Seconds() / other.time.Seconds(), float64(c.kilobytes) / float64(other.kilobytes)
}

func (c command) run(wrapper ...string) time.Duration {
	if c.prepare != nil {
		c.prepare()
	}
	args := slices.Concat(wrapper, c.args)
	process := exec.Command(args[0], args[1:]...)
	var stderr bytes.Buffer
	process.Dir, process.Stderr = c.dir, &stderr
	start := time.Now()
	if err := process.Run(); err != nil {
		log.Fatalf("%.200s: %v\n%.2000s", strings.Join(c.args, " "), err, &stderr)
	}
	return time.Since(start)
}

// measure starts with a run under GNU time, which warms the file cache. A child's own
// figure for memory would include that of this process.
func (c command) measure(runs int) cost {
	record := filepath.Join(c.dir, "memory")
	c.run("time", "--format=%M", "--output="+record)
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = c.run()
	}
	slices.Sort(times)
	return cost{times[runs/2], must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(record))))))}
}
