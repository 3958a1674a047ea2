//go:build !cgo

package memory

func threadSpace() int64 { return 0 }

func shrinkThreads() {}
