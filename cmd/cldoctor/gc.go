package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector spares a short run its first collections, which free little:
// nearly all that a scan allocates stays live until the report is written. From
// then on the collector runs as usual. GOGC and GOMEMLIMIT override this.
func tuneCollector() {
	const firstCollection, percent = 128 << 20, 100
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	unlimited := debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(unlimited)
	}, struct{}{})
}
