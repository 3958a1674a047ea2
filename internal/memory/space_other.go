//go:build !linux

package memory

// addressSpace is none, as neither macOS nor Windows holds a process to a ulimit on memory.
func addressSpace() limit { return none }
