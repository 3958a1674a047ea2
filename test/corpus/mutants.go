package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	seed = 1
	// Each program gives at most this many mutants of either kind, from at most triesPerKind runs.
	mutantsPerKind = 2
	triesPerKind   = 10
)

// readMutants reads lines of a program, the jar that changes, and the jar in its place if there is one.
func (c *corpus) readMutants() ([]subject, error) {
	text, err := os.ReadFile(c.dataFile("mutants.txt"))
	if err != nil {
		return nil, err
	}
	var mutants []subject
	for line := range strings.Lines(string(text)) {
		fields := append(strings.Fields(line), "")
		if len(fields) < 3 || fields[0] == "#" {
			continue
		}
		p, err := c.named(fields[0])
		if err != nil {
			return nil, fmt.Errorf("mutants.txt: %w", err)
		}
		mutants = append(mutants, subject{program: p, changed: artifact(fields[1]), replacement: artifact(fields[2])})
	}
	return mutants, nil
}

func (c *corpus) writeMutants(mutants []subject) error {
	text := "# Chosen by seed and by the JVM alone. Written by go run ./test/corpus -update.\n"
	for _, p := range c.Programs {
		for _, m := range mutants {
			if m.program == p {
				text += strings.TrimSpace(fmt.Sprintln(p.Name, m.changed, m.replacement)) + "\n"
			}
		}
	}
	return os.WriteFile(c.dataFile("mutants.txt"), []byte(text), 0o644)
}

// chooseMutants replaces the pinned mutants of the programs. cldoctor has no say in it.
func (c *corpus) chooseMutants(programs []*program) error {
	pinned, err := c.readMutants()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	drops, swaps := map[*program][]subject{}, map[*program][]subject{}
	var replacements []artifact
	for _, p := range programs {
		working, err := c.prove(p)
		if err != nil {
			return err
		}
		loaded, err := c.loadedJars(p, working)
		if err != nil {
			return err
		}
		drops[p], swaps[p] = c.candidates(p, loaded)
		for _, swap := range swaps[p] {
			replacements = append(replacements, swap.replacement)
		}
	}
	if err := c.fetchFiles(replacements); err != nil {
		return err
	}
	for _, p := range programs {
		swapped, err := c.firstToDie(swaps[p], mutantsPerKind)
		if err != nil {
			return err
		}
		// Far more drops than swaps are fatal, so the swaps set the number.
		dropped, err := c.firstToDie(drops[p], max(1, len(swapped)))
		if err != nil {
			return err
		}
		pinned = slices.Concat(slices.DeleteFunc(pinned, func(m subject) bool { return m.program == p }), dropped, swapped)
		if err := c.writeMutants(pinned); err != nil {
			return err
		}
	}
	return nil
}

// candidates lists changes to the loaded jars in the seed's order. Older and newer versions take turns.
func (c *corpus) candidates(p *program, loaded []artifact) (drops, swaps []subject) {
	var older, newer []subject
	for _, jar := range loaded {
		drops = append(drops, subject{program: p, changed: jar})
		for _, other := range c.otherVersions(jar) {
			if slices.Compare(releaseLine(other), releaseLine(jar)) < 0 {
				older = append(older, subject{program: p, changed: jar, replacement: other})
			} else {
				newer = append(newer, subject{program: p, changed: jar, replacement: other})
			}
		}
	}
	drops, older, newer = shuffled(drops), shuffled(older), shuffled(newer)
	for i := range max(len(older), len(newer)) {
		for _, list := range [][]subject{older, newer} {
			if i < len(list) {
				swaps = append(swaps, list[i])
			}
		}
	}
	return drops[:min(len(drops), triesPerKind)], swaps[:min(len(swaps), triesPerKind)]
}

// shuffled keeps one change for each jar. It sorts by a hash, so a new candidate does not move the others.
func shuffled(candidates []subject) []subject {
	slices.SortFunc(candidates, func(a, b subject) int { return cmp.Compare(digest(seed, a.String()), digest(seed, b.String())) })
	seen := map[artifact]bool{}
	return slices.DeleteFunc(candidates, func(s subject) bool {
		again := seen[s.changed]
		seen[s.changed] = true
		return again
	})
}

// otherVersions returns the versions on any pinned class path that differ by more than a patch.
func (c *corpus) otherVersions(jar artifact) []artifact {
	var others []artifact
	for _, p := range c.all() {
		for _, other := range p.jars {
			if other.library() == jar.library() && !slices.Equal(releaseLine(other), releaseLine(jar)) && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	return others
}

var digits = regexp.MustCompile(`\d{1,9}`)

// releaseLine is the major and minor version.
func releaseLine(a artifact) []int {
	var line []int
	for _, text := range digits.FindAllString(a.version(), 2) {
		number, _ := strconv.Atoi(text) // it is all digits
		line = append(line, number)
	}
	return line
}

func (c *corpus) firstToDie(candidates []subject, count int) ([]subject, error) {
	var dead []subject
	for _, s := range candidates {
		if len(dead) == count {
			break
		}
		d, err := c.runMutant(s)
		if err != nil {
			return nil, err
		}
		if d.throwable != "" {
			log.Printf("%s dies of %s", s, d.throwable)
			dead = append(dead, s)
			continue
		}
		// Archives are large, and this one is of no more use.
		b, err := c.build(s)
		if err := errors.Join(err, os.RemoveAll(b.dir)); err != nil {
			return nil, err
		}
	}
	return dead, nil
}
