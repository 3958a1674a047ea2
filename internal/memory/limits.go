package memory

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

type limit struct {
	bytes int64
	// follows names where it comes from; empty if the user gave it.
	follows string
}

var none = limit{bytes: math.MaxInt64, follows: "no limit"}

func (l limit) percent(n int64) int64 { return l.bytes / 100 * n }

func least(a, b limit) limit {
	if b.bytes < a.bytes {
		return b
	}
	return a
}

// allowed is the least of what the machine and the cgroup give.
func allowed() limit {
	l := none
	if bytes, err := memlimit.FromSystem(); err == nil {
		l = least(l, limit{int64(min(bytes, math.MaxInt64)), "the machine's memory"})
	}
	if bytes, err := memlimit.FromCgroup(); err == nil {
		l = least(l, limit{int64(min(bytes, math.MaxInt64)), "the cgroup's limit"})
	}
	return l
}
