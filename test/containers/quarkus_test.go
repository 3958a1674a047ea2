//go:build oracle || field

package containers

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// The launcher of each version writes its own index, in the formats 2 and 3.
func TestQuarkus(t *testing.T) {
	t.Parallel()
	tool := java(t).CompileFiles(t, t.TempDir(), []string{"testdata/probe/QuarkusIndex.java"})
	for _, version := range []string{"3.15.1", "3.33.1"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			boot := copies(t, "lib/boot/", artifacts(t, "io.quarkus:quarkus-bootstrap-runner:"+version, "io.quarkus:quarkus-classloader-commons:"+version,
				"org.crac:crac:1.5.0", "org.jboss.logmanager:jboss-logmanager:3.0.6.Final", "org.jboss.logging:jboss-logging:3.6.0.Final",
				"io.smallrye.common:smallrye-common-io:2.6.0", "io.smallrye.common:smallrye-common-constraint:2.6.0", "io.smallrye.common:smallrye-common-ref:2.6.0")...)
			boot = append(boot, Nested("lib/boot/parent.jar", classes("first.Both", "first.InParent")...))
			classPath := "Class-Path: "
			for _, jar := range boot {
				classPath += " " + jar.File().Name
			}
			jars := []Entry{
				Nested("quarkus/transformed-bytecode.jar", New("z.Transformed")), Nested("quarkus/generated-bytecode.jar", New("g.Generated")),
				Nested("app/app.jar", program(), probeClass(t), New("z.InApp")),
				Nested("lib/main/z.jar", append(classes("z.Transformed", "z.InApp", "z.Twice", "first.Both", "first.Own", "first.below.B", "org.w3c.dom.Added", "javax.sql.DataSource"), library(false))...),
				Nested("lib/main/a.jar", append(classes("z.Twice", "java.nowhere.J"), library(true))...),
			}
			WriteDir(t, dir, slices.Concat(boot, jars, []Entry{Nested("quarkus-run.jar", Manifest("Main-Class: io.quarkus.bootstrap.runner.QuarkusEntryPoint", classPath))})...)
			index := func(main string, jars ...Entry) {
				args := []string{"-cp", testkit.ClassPath(tool, filepath.Join("lib", "boot", "*")), "probe.QuarkusIndex", main, "lib/boot/parent.jar"}
				for _, jar := range jars {
					args = append(args, jar.File().Name)
				}
				testkit.Tool(t, dir, java(t).Program("java"), args...)
			}
			start := []string{"-jar", "quarkus-run.jar"}
			index("probe.Probe", jars...)
			rows := comparison{dir, []string{"."}, start, "quarkus,app"}.agreeOn(t, func(r testkit.Row) bool {
				return !strings.HasPrefix(r.Source, "lib/boot/") || strings.HasPrefix(r.Class, "first.")
			})
			for class, want := range map[string]string{"z.Transformed": "transformed-bytecode.jar", "z.Twice": "z.jar", "first.Both": "parent.jar", "javax.sql.DataSource": "z.jar"} {
				wantSource(t, rows, "quarkus", class, want)
			}

			jars = []Entry{jars[0], jars[1], Nested("app/app.jar", program()), Nested("lib/main/z.jar", library(false)), Nested("lib/main/a.jar", library(true))}
			WriteDir(t, dir, jars...)
			for _, skewed := range []bool{false, true} {
				index("p.Main", jars...)
				wantVerdict(t, java(t).Run(t, dir, start...), skewed, dir, ".", "quarkus-run.jar")
				jars[3], jars[4] = jars[4], jars[3]
			}
		})
	}
}
