package pom

import (
	"cmp"
	"strings"

	"deps.dev/util/semver"
)

// CompareVersions orders versions as Maven does: 1.0-beta2, 1.0-rc1, 1.0, 1.0.1. Only the same text is equal.
func CompareVersions(a, b string) int {
	return cmp.Or(semver.Maven.Compare(a, b), strings.Compare(a, b))
}
