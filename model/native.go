package model

import "github.com/cldoctor/cldoctor/internal/format/elfdeps"

// NativeCode is the libraries under lib/ of an app and its splits.
type NativeCode struct {
	// ABIs has, for each that a device may choose, its libraries by file name. One that cannot be read is nil.
	ABIs map[string]map[string]*elfdeps.Library
	// OfDevice are the file names of those that a device supplies.
	OfDevice []string
}
