package model

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// StretchLength is the number of steps up to which a Failure's Chain is whole.
const StretchLength = 64

// Stretch is a run of steps that long chains share. Its JSON form is its id.
type Stretch struct {
	id    string
	after *Stretch
	steps []string
	// length counts the steps from the root on.
	length int
}

// NewStretch returns the steps that follow another stretch or, after nil, start at a root.
func NewStretch(after *Stretch, steps []string) *Stretch {
	sum := sha256.Sum256([]byte(after.name() + "\n" + strings.Join(steps, "\n")))
	return &Stretch{hex.EncodeToString(sum[:12]), after, steps, after.end() + len(steps)}
}

func (s *Stretch) name() string {
	if s == nil {
		return ""
	}
	return s.id
}

func (s *Stretch) end() int {
	if s == nil {
		return 0
	}
	return s.length
}

// MarshalText gives the id.
func (s *Stretch) MarshalText() ([]byte, error) { return []byte(s.id), nil }

// UnmarshalText takes the id. The Report has the steps.
func (s *Stretch) UnmarshalText(id []byte) error {
	s.id = string(id)
	return nil
}

// ListedStretch is a Stretch as a report spells it out.
type ListedStretch struct {
	ID    string   `json:"id"`
	After string   `json:"after,omitempty"`
	Steps []string `json:"steps"`
}

// ChainLength counts the steps from the root on.
func (f *Failure) ChainLength() int { return f.ChainAfter.end() + len(f.Chain) }

// Steps returns those of the whole chain from one position up to another. The root is at zero.
func (f *Failure) Steps(from, to int) []string {
	steps := make([]string, to-from)
	for s := (&Stretch{after: f.ChainAfter, steps: f.Chain, length: f.ChainLength()}); s != nil && s.length > from; s = s.after {
		if start := s.after.end(); start < to {
			copy(steps[max(start-from, 0):], s.steps[max(from-start, 0):])
		}
	}
	return steps
}

// MostPlaces bounds a Failure's Places.
const MostPlaces = 100

// PlacedSteps returns the whole chain or, of one that is longer than MostPlaces, its start and its last step.
func (f *Failure) PlacedSteps() []string {
	if length := f.ChainLength(); length > MostPlaces {
		return append(f.Steps(0, MostPlaces-1), f.Steps(length-1, length)...)
	}
	return f.Steps(0, f.ChainLength())
}

func (r *Report) eachFailure(visit func(*Failure)) {
	findings := slices.Clone(r.Findings)
	for _, accepted := range r.Accepted {
		findings = append(findings, accepted.Finding)
	}
	if r.Diff != nil {
		findings = append(findings, r.Diff.Removed...)
	}
	for _, finding := range findings {
		for i := range finding.Failures {
			visit(&finding.Failures[i])
		}
	}
}

// ListChains sets Chains to the stretches that the failures refer to.
func (r *Report) ListChains() {
	r.Chains = nil
	listed := map[string]bool{}
	r.eachFailure(func(f *Failure) {
		start := len(r.Chains)
		for s := f.ChainAfter; s != nil && !listed[s.id]; s = s.after {
			listed[s.id], r.Chains = true, append(r.Chains, ListedStretch{s.id, s.after.name(), s.steps})
		}
		slices.Reverse(r.Chains[start:])
	})
}

// UnmarshalJSON reads a report, and joins its long chains again.
func (r *Report) UnmarshalJSON(data []byte) (err error) {
	type report Report
	if err := json.Unmarshal(data, (*report)(r)); err != nil {
		return err
	}
	known := map[string]*Stretch{}
	find := func(id string) *Stretch {
		if id != "" && known[id] == nil {
			err = fmt.Errorf("a chain goes on from %q, which chains does not list before it", id)
		}
		return known[id]
	}
	for _, listed := range r.Chains {
		if after := find(listed.After); listed.ID != "" {
			known[listed.ID] = &Stretch{listed.ID, after, listed.Steps, after.end() + len(listed.Steps)}
		}
	}
	r.eachFailure(func(f *Failure) { f.ChainAfter = find(f.ChainAfter.name()) })
	return err
}
