//go:build field

package jvm

func init() { releases = append(releases, 8, 25) }
