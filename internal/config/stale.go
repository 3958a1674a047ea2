package config

import "strings"

// Concerns reports whether the entry could accept a finding of that deployable.
func (i *Ignore) Concerns(deployable string) bool {
	return (i.Deployable == "" || matchSource(i.Deployable, deployable)) && (i.within == nil || i.within.Matches(deployable))
}

// String lists the entry's conditions.
func (i *Ignore) String() string {
	var conditions []string
	for _, values := range [][]string{{i.Rule}, i.Classes, i.Resources, i.Sources, {i.Fingerprint}} {
		if condition := strings.Join(values, ", "); condition != "" {
			conditions = append(conditions, condition)
		}
	}
	return strings.Join(conditions, "; ")
}
