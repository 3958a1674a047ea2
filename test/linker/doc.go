// Package linker tests the linker through the library, with Go alone: what its
// findings say, and that no input makes it panic.
package linker
