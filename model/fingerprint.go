package model

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Key tells a finding from every other of a report.
type Key struct {
	// Deployable is its Identity.
	Rule, Deployable, Loader, Subject string
	// Libraries has the Library of each archive involved, in any order.
	Libraries []string
	// Repeat counts the earlier findings with the same names, which three versions of one library can make.
	Repeat int
}

// Fingerprint digests the key. Users store these values: the recipe must never change.
func (k Key) Fingerprint() string {
	parts := append([]string{k.Rule, k.Deployable, k.Loader, k.Subject}, slices.Sorted(slices.Values(k.Libraries))...)
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00") + strings.Repeat("\x01", k.Repeat)))
	return hex.EncodeToString(sum[:8])
}
