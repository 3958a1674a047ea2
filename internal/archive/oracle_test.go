//go:build oracle

package archive_test

import "testing"

func TestReadsAsJDK17Does(t *testing.T) { compareWithJVMs(t, 17) }
