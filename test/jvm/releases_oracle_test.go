//go:build oracle || !field

package jvm

func init() { releases = append(releases, 17) }
