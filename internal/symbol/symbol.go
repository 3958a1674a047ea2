// Package symbol interns class names, member names and descriptors as integers.
//
// The table is shared by the process and never shrinks. A Name's number depends
// on which goroutine came first, so output must never be ordered by it.
package symbol

import (
	"strings"
	"sync/atomic"
	"unsafe"
)

// Name is an interned string. The zero Name is the empty string. Class names
// are kept as class files spell them: p/Outer$Inner.
type Name uint32

// Bytes interns b, which the caller may reuse afterwards.
func Bytes(b []byte) Name { return Of(view(b)) }

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Of interns s.
func Of(s string) Name {
	if s == "" {
		return 0
	}
	hash := hashOf(s)
	if n := find(hash, s); n != 0 {
		return n
	}
	store.Lock()
	defer store.Unlock()
	return add(hash, s)
}

// Class interns a binary class name such as p.Outer$Inner.
func Class(binary string) Name { return Of(strings.ReplaceAll(binary, ".", "/")) }

// Limit is above every Name made so far.
func Limit() int { return int(store.last.Load()) + 1 }

// String returns the text as it was interned.
func (n Name) String() string {
	if n == 0 {
		return ""
	}
	return textAt(pages[n>>pageBits].Load()[n&(1<<pageBits-1)])
}

// Binary returns a class or package name with dots.
func (n Name) Binary() string { return strings.ReplaceAll(n.String(), "/", ".") }

// Package returns the package of a class name; zero for the unnamed package.
func (n Name) Package() Name {
	known := &made(&packages[n>>pageBits])[n&(1<<pageBits-1)]
	if known.Load() == 0 {
		known.Store(uint32(Of(n.PackageText())) + 1)
	}
	return Name(known.Load() - 1)
}

// packages has, for each Name that was asked, its package plus one.
var packages [len(pages)]atomic.Pointer[[1 << pageBits]atomic.Uint32]

// PackageText is Package without the cost of interning.
func (n Name) PackageText() string {
	s := n.String()
	return s[:max(0, strings.LastIndexByte(s, '/'))]
}

// Compare orders names by their text.
func Compare(a, b Name) int { return strings.Compare(a.String(), b.String()) }
