//go:build !unix

package inflate

import "testing"

func fenced(_ testing.TB, size int) []byte { return make([]byte, size) }
