package jvm

import (
	"path/filepath"
	"strings"
)

// configureSpark applies the installation's defaults. A job has one graph, which
// is the executors' if only they put the user's classes first, and else the driver's.
func (b *builder) configureSpark(p *plan, h *host) {
	settings := b.parseProperties(b.fileAt(h.home, "conf/spark-defaults.conf"))
	driver, executor := isTrue(settings["spark.driver.userClassPathFirst"]), isTrue(settings["spark.executor.userClassPathFirst"])
	h.switched = driver || executor
	process := "driver"
	if executor && !driver {
		process = "executor"
	}
	if driver != executor {
		p.notef("userClassPathFirst is set for the %s alone, and that is what is checked", process)
	}
	var extra []entry
	for _, name := range splitList(strings.TrimSpace(settings["spark."+process+".extraClassPath"])) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(h.home, name)
		}
		if jars, _ := listDirectory(filepath.Dir(name), isWildcardJar); exists(name) || filepath.Base(name) == "*" && len(jars) > 0 {
			extra = append(extra, b.expand(name, asJava)...)
		} else {
			p.notef("%s in extraClassPath is left out, since it is not on this machine", name)
		}
	}
	h.top().entries = append(provided(extra), h.top().entries...)
}
