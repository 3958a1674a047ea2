//go:build cgo

package memory

import (
	"os"
	"runtime"
	"syscall"
)

// The C library is linked where go install finds a C compiler, though cldoctor calls none of it.
// It gives each thread a stack of the size of ulimit -s, of which Go uses next to nothing.
const threadStack, usualStack = 1 << 20, 8 << 20

// threadSpace is what it will take for the threads that are still to come.
func threadSpace() int64 {
	var stack syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &stack) != nil {
		stack.Cur = usualStack
	}
	return int64(min(stack.Cur, usualStack)) * int64(runtime.GOMAXPROCS(0)+2)
}

// shrinkThreads starts the program again with small stacks and one malloc arena.
// Otherwise glibc reserves 72 MB of addresses for each thread.
func shrinkThreads() {
	const arenas = "MALLOC_ARENA_MAX"
	var stack syscall.Rlimit
	if _, set := os.LookupEnv(arenas); set || syscall.Getrlimit(syscall.RLIMIT_STACK, &stack) != nil {
		return
	}
	// A long command line needs the larger stack. If neither starts, this process goes on.
	for _, size := range []uint64{min(stack.Cur, threadStack), stack.Cur} {
		if syscall.Setrlimit(syscall.RLIMIT_STACK, &syscall.Rlimit{Cur: size, Max: stack.Max}) == nil {
			_ = syscall.Exec("/proc/self/exe", os.Args, append(os.Environ(), arenas+"=1"))
		}
	}
}
