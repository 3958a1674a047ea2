//go:build cgo

package memory

import (
	"os"
	"runtime"
	"syscall"
)

// threadSpace is what the C library will take for threads. It is linked where go install
// finds a C compiler, though cldoctor calls none of it.
func threadSpace() int64 {
	const usualStack = 8 << 20
	return usualStack * int64(runtime.GOMAXPROCS(0)+2)
}

// shrinkThreads starts the program again with one malloc arena. Otherwise glibc reserves 64 MB of addresses for each thread.
func shrinkThreads() {
	const arenas = "MALLOC_ARENA_MAX"
	if _, set := os.LookupEnv(arenas); !set {
		_ = syscall.Exec("/proc/self/exe", os.Args, append(os.Environ(), arenas+"=1")) // if it cannot, this process goes on
	}
}
