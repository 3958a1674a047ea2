package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// slack is kept back, as the runtime reserves addresses for its heap in large steps.
const slack = 32 << 20

// addressSpace readies the process for a ulimit, and returns what that leaves for the runtime to map. Under
// -v it is much less than the limit, as Go reserves over a gigabyte of addresses that it never uses.
func addressSpace() limit {
	beFilter()
	space := least(remaining(syscall.RLIMIT_AS, 0, "ulimit -v"), remaining(syscall.RLIMIT_DATA, 5, "ulimit -d"))
	if space != none {
		filterDump(&Error{limit: space})
	}
	return space
}

// remaining takes the column of /proc/self/statm that counts toward the resource.
func remaining(resource, column int, name string) limit {
	var l syscall.Rlimit
	if syscall.Getrlimit(resource, &l) != nil || l.Cur >= math.MaxInt64 {
		return none
	}
	shrinkThreads()
	var pages [6]int64
	text, _ := os.ReadFile("/proc/self/statm") // without it nothing counts as taken
	_, _ = fmt.Sscan(string(text), &pages[0], &pages[1], &pages[2], &pages[3], &pages[4], &pages[5])
	taken := max(pages[column]*int64(os.Getpagesize())-measure().mapped, 0)
	left := int64(l.Cur) - taken - threadSpace()
	return limit{max(left-slack, left/2, 0), "what Go leaves of " + name}
}
