//go:build field

package containers

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

func TestSpark4(t *testing.T) {
	var jars []string
	for _, glob := range []string{"spark-core_*", "spark-common-utils*", "scala-library-*", "slf4j-api-*"} {
		matches, _ := filepath.Glob(filepath.Join(testkit.SparkJars(t), glob))
		jars = append(jars, matches...)
	}
	compareSpark(t, jars)
}
