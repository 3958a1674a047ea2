//go:build field

package jvm

func init() { releases, oldReleases = append(releases, 8, 25), []int{8, 11} }
