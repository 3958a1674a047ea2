package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// update pins the class paths that changed, chooses the programs' mutants anew, and pins the files.
func (c *corpus) update(programs []*program) error {
	if err := errors.Join(os.Setenv("CLDOCTOR_PIN", "corpus"), c.resolve()); err != nil {
		return err
	}
	if err := c.fetchFor(unchanged(programs)...); err != nil {
		return err
	}
	var failures error
	for _, p := range programs {
		_, err := c.prove(p)
		failures = errors.Join(failures, err)
	}
	if failures != nil {
		return failures
	}
	if err := c.chooseMutants(programs); err != nil {
		return err
	}
	return c.writePins()
}

// writePins lists just the files in use, without those of the candidates that survived.
func (c *corpus) writePins() error {
	mutants, err := c.readMutants()
	if err != nil {
		return err
	}
	for _, swap := range c.Swaps {
		mutant, err := c.swapped(swap.Name)
		if err != nil {
			return err
		}
		mutants = append(mutants, mutant)
	}
	clear(c.paths)
	if err := c.fetchFor(slices.Concat(unchanged(c.Programs), unchanged(c.Cases), mutants)...); err != nil {
		return err
	}
	var pins []byte
	for _, a := range slices.Sorted(maps.Keys(c.paths)) {
		content, err := os.ReadFile(c.paths[a])
		if err != nil {
			return err
		}
		pins = fmt.Appendf(pins, "maven %s %x\n", a, sha256.Sum256(content))
	}
	return os.WriteFile(filepath.Join(c.root, "testdata", "pins", "corpus.txt"), pins, 0o644)
}
