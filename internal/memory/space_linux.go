package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// addressSpace returns what ulimit leaves for the runtime to map. Under -v that is much
// less than the limit, as Go reserves over a gigabyte of addresses that it never uses.
func addressSpace() limit {
	return least(remaining(syscall.RLIMIT_AS, 0, "ulimit -v"), remaining(syscall.RLIMIT_DATA, 5, "ulimit -d"))
}

// remaining takes the column of /proc/self/statm that counts toward the resource.
func remaining(resource, column int, name string) limit {
	var l syscall.Rlimit
	if syscall.Getrlimit(resource, &l) != nil || l.Cur >= math.MaxInt64 {
		return none
	}
	var pages [6]int64
	text, _ := os.ReadFile("/proc/self/statm") // without it nothing counts as taken
	_, _ = fmt.Sscan(string(text), &pages[0], &pages[1], &pages[2], &pages[3], &pages[4], &pages[5])
	taken := max(pages[column]*int64(os.Getpagesize())-measure().mapped, 0)
	return limit{int64(l.Cur) - taken, "what Go leaves of " + name}.less(arena / 2)
}
