package main

import (
	"fmt"
	"slices"
)

// subject is a program as it is, or a mutant of it.
type subject struct {
	*program
	// A mutant lacks the jar changed, and may have replacement where it was.
	changed, replacement artifact
	// fixed, if set, is the class path that a fix has left.
	fixed []artifact
}

func (s subject) isMutant() bool { return s.changed != "" || s.fixed != nil }

func (s subject) original() subject { return subject{program: s.program} }

// String is the name that -run matches.
func (s subject) String() string {
	switch {
	case !s.isMutant():
		return s.Name
	case s.fixed != nil:
		return s.Name + "-fixed"
	case s.replacement == "":
		return s.Name + "-without-" + s.changed.id()
	}
	return s.Name + "-with-" + s.replacement.id() + "-" + s.replacement.version()
}

func (s subject) change() string {
	if s.replacement == "" {
		return string(s.changed) + " dropped"
	}
	return fmt.Sprintf("%s at %s", s.changed, s.replacement.version())
}

func (s subject) classPath() []artifact {
	if s.fixed != nil {
		return slices.Clone(s.fixed)
	}
	jars := slices.Clone(s.jars)
	if i := slices.Index(jars, s.changed); i >= 0 {
		jars[i] = s.replacement
	}
	return slices.DeleteFunc(jars, func(a artifact) bool { return a == "" })
}

func unchanged(programs []*program) []subject {
	subjects := make([]subject, len(programs))
	for i, p := range programs {
		subjects[i] = subject{program: p}
	}
	return subjects
}

// swapped returns the mutant that a swap of the table describes.
func (t *table) swapped(name string) (subject, error) {
	for _, swap := range t.Swaps {
		if swap.Name != name {
			continue
		}
		p, err := t.named(swap.Program)
		if err != nil {
			return subject{}, err
		}
		for _, jar := range p.jars {
			if jar.library() == swap.With.library() {
				return subject{program: p, changed: jar, replacement: swap.With}, nil
			}
		}
	}
	return subject{}, fmt.Errorf("no swap named %s fits its program", name)
}
