package jvm

import (
	"flag"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

var (
	programCount = flag.Int("programs", 400, "the number of random programs")
	seed         = flag.Uint64("seed", 0, "another seed for the random programs and graphs")
)

func TestProgramsAgainstAnotherVersion(t *testing.T) {
	onEachJDK(t, func(t *testing.T, java testkit.Java) {
		programs := randomPrograms(readScenarios(t, java.Release), *programCount, *seed)
		var trials []*trial
		for i, d := range buildPrograms(t, java, workDir(t), programs) {
			p := &programs[i]
			trials = append(trials, &trial{deployment: d, title: p.title(), curable: p.arrangement.curable, conceivable: p.conceivableFixes()})
			if p.plain {
				trials[i].stated = &p.throws
			}
		}
		if share := 100 * judge(t, java, trials) / len(trials); share < 30 || share > 50 {
			t.Errorf("%d%% of the programs run clean; want about 40%%, so that false alarms count", share)
		}
	})
}
