//go:build unix

package inflate

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// fenced returns whole pages between two that fault, since Go checks no bounds in assembly.
func fenced(t testing.TB, size int) []byte {
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	inside := memory[page : page+size : page+size]
	if err := unix.Mprotect(inside, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return inside
}
