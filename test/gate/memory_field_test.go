//go:build linux && field

package gate

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

func TestSparkPassesInTwoGigabytes(t *testing.T) {
	args, unordered := []string{"--release=17", "--fail-on=never", "--format=json"}, filepath.Join(testkit.SparkJars(t), "*")
	expect(t, under(t, twoGigabytes, t.TempDir(), with(args, unordered)...), 0, `"complete": true`)
	// With entry classes, each other order takes a second call graph, which does not fit in the 760 MB that Go leaves.
	jars, _ := filepath.Glob(unordered + ".jar")
	args = append(args, jars...)
	for _, class := range []string{"SparkSubmit", "master.Master", "worker.Worker"} {
		args = append(args, "--entry=org.apache.spark.deploy."+class)
	}
	expect(t, under(t, twoGigabytes, t.TempDir(), args...), 0, `"complete": true`)
	args = append(args, "--no-cache=false", "--cache-dir", t.TempDir())
	for range 2 { // the first fills the cache
		expect(t, under(t, twoGigabytes, t.TempDir(), args...), 0, `"complete": true`)
	}
}
