package cldoctor

import (
	"context"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/model"
)

// candidates reads the jars that fixes are tried with. They are no inputs, so a damaged one is no problem of the scan.
type candidates struct{ opener *archive.Opener }

func (s *Scan) newCandidates(ctx context.Context) candidates {
	return candidates{archive.NewOpener(ctx, archive.Options{Jobs: s.options.Jobs, Limits: s.options.Limits, CacheDir: s.options.CacheDir})}
}

func (c candidates) open(path string, release int) *model.Source {
	jar, err := c.opener.Open(path)
	if err != nil {
		return nil
	}
	source := jar.LenientSource(release)
	isDamage := func(p model.Problem) bool { return strings.HasPrefix(p.Source, source.Name) }
	if c.opener.Parse([]*model.Source{source}) != nil || slices.ContainsFunc(c.opener.Problems(), isDamage) {
		return nil
	}
	return source
}

func (c candidates) close() {
	_ = c.opener.Close() // they were only read
}
