package jvm

import (
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// configureSpark applies the installation's defaults. A job has one graph, which
// is the executors' if only they put the user's classes first, and else the driver's.
func (b *Planner) configureSpark(p *part, h *host) {
	settings := b.parseProperties(b.fileAt(h.home, "conf/spark-defaults.conf"))
	driver, executor := isTrue(settings["spark.driver.userClassPathFirst"]), isTrue(settings["spark.executor.userClassPathFirst"])
	h.switched = driver || executor
	process := "driver"
	if executor && !driver {
		process = "executor"
	}
	if driver != executor {
		p.Notef("userClassPathFirst is set for the %s alone, and that is what is checked", process)
	}
	var extra []plan.Entry
	for _, name := range plan.SplitList(strings.TrimSpace(settings["spark."+process+".extraClassPath"])) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(h.home, name)
		}
		if jars, _ := plan.ListDirectory(filepath.Dir(name), plan.IsWildcardJar); plan.Exists(name) || filepath.Base(name) == "*" && len(jars) > 0 {
			extra = append(extra, b.Expand(name, plan.AsJava)...)
		} else {
			p.Notef("%s in extraClassPath is left out, since it is not on this machine", name)
		}
	}
	h.top().entries = append(plan.Provided(extra), h.top().entries...)
}
