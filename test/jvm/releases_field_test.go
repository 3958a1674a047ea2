//go:build field

package jvm

func init() { releases, oldReleases = append(releases, 8, 11, 25), []int{8, 11} }
