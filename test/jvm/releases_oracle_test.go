//go:build oracle

package jvm

func init() { releases = append(releases, 17) }
