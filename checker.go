package cldoctor

import (
	"cmp"
	"context"
	"errors"

	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/model"
)

// OpenAndCheck is [Open] and then [Scan.Check]. With many deployables it is faster than
// those, as it checks each as soon as it is laid out. The caller closes the scan.
func OpenAndCheck(ctx context.Context, options Options) (*Scan, *model.Report, error) {
	s, err := newScan(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	r, err := s.checkEach(ctx, func(c *checker) error {
		request := s.request()
		request.Made = c.check
		return s.layOut(request)
	})
	if err != nil {
		s.Close()
		return nil, nil, err
	}
	return s, r, nil
}

// Check runs the rules. It fails only if there is none to run, if a context is done, or past MaxMemory.
// Of many deployables, only the classes of one and of shared libraries are in memory at a time.
func (s *Scan) Check(ctx context.Context) (*model.Report, error) {
	return s.checkEach(ctx, func(c *checker) error {
		for i, d := range s.Deployables {
			if len(s.Deployables) > 1 {
				s.opener.Release(sourcesOf(d))
			}
			if err := c.check(d, i, len(s.Deployables)); err != nil {
				return err
			}
		}
		return nil
	})
}

// checker runs the rules on one deployable after another, and keeps only what the report needs.
type checker struct {
	scan       *Scan
	ctx        context.Context
	candidates candidates
	evidence   *evidence.Run

	findings      []model.Finding
	failed        []model.Problem
	withPOM, jars []int
	// texts has one copy of each text of the failures.
	texts map[string]string
}

// checkEach reports on the deployables that feed gives to the checker.
func (s *Scan) checkEach(ctx context.Context, feed func(*checker) error) (*model.Report, error) {
	if len(s.rules.chosen) == 0 {
		return nil, errors.New("every rule is switched off, so nothing would be checked")
	}
	either, cancel := context.WithCancel(s.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	c := &checker{scan: s, texts: map[string]string{}, ctx: either, candidates: s.newCandidates(either), evidence: evidence.NewRun(s.repositories, s.buildInfo)}
	defer c.candidates.close()
	err := feed(c)
	if err = cmp.Or(s.interruption(), ctx.Err(), err); err != nil {
		return nil, err
	}
	r := s.Describe()
	for i := range r.Deployables {
		r.Deployables[i].JarsWithPOM, r.Deployables[i].Jars = c.withPOM[i], c.jars[i]
	}
	r.Problems, r.Findings = append(r.Problems, c.failed...), c.findings
	r.Complete = len(r.Problems) == 0
	s.grade(r)
	s.locate(r)
	s.ignore(r)
	if s.baseline != nil {
		s.baseline.Apply(r, s.rules.ran)
	}
	r.ListChains()
	if err := s.interruption(); err != nil {
		return nil, err
	}
	return r, nil
}

func (c *checker) check(d *model.Deployable, position, total int) error {
	s := c.scan
	if s.rules.readsAllClasses() {
		if err := s.read(sourcesOf(d)); err != nil {
			return err
		}
	}
	s.progress(Linking, position, total)
	declared := c.evidence.Of(d.Newest())
	if s.options.Jobs != 1 && s.rules.readsAllClasses() {
		defer declared.ReadAhead()()
	}
	found, err := analyzers.Check(c.ctx, d, s.rules.chosen, analyzers.Settings{
		Evidence: declared.Of, Open: c.candidates.open, List: s.config.List,
		Jobs: s.options.Jobs, Resources: s.config.Resources(), InertResources: s.config.List("inert-resources"),
	})
	if err != nil {
		c.failed = append(c.failed, model.Problem{Source: d.Name, Message: err.Error()})
	}
	if total > 1 {
		c.shareTexts(found)
	}
	withPOM, jars := declared.Counts()
	c.findings, c.withPOM, c.jars = append(c.findings, found...), append(c.withPOM, withPOM), append(c.jars, jars)
	c.candidates.opener.Release(nil)
	return c.ctx.Err()
}

// shareTexts saves most of a report's memory, as deployables with the same libraries have the same thousands of failures.
func (c *checker) shareTexts(findings []model.Finding) {
	share := func(text *string) {
		if known, found := c.texts[*text]; found {
			*text = known
		} else {
			c.texts[*text] = *text
		}
	}
	for _, finding := range findings {
		for i := range finding.Failures {
			f := &finding.Failures[i]
			for _, text := range [...]*string{&f.From, &f.Method, &f.Class, &f.Member, &f.Because, &f.Evidence, &f.Reason} {
				share(text)
			}
			for step := range f.Chain {
				share(&f.Chain[step])
			}
		}
		c.shareTexts(finding.Parts)
	}
}
