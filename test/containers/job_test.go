//go:build oracle || field

package containers

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// installJob puts a container's jars and the parent's classes in home/folder, and the job's jars beside home.
func installJob(t *testing.T, folder string, jars []string, settings map[string]string) (dir, classPath string) {
	dir = t.TempDir()
	c, home := newConflicts(t, jars...), filepath.Join(dir, "home")
	classgen.WriteDir(t, home, copies(t, folder+"/", jars...)...)
	classgen.WriteJar(t, filepath.Join(home, folder, "parent.jar"), c.parent...)
	classgen.WriteJar(t, filepath.Join(dir, "job", "z", "first.jar"), c.first...)
	classgen.WriteJar(t, filepath.Join(dir, "job", "second.jar"), c.second...)
	testkit.WriteFiles(t, home, settings)
	return dir, installedPath(t, filepath.Join(home, folder))
}

const firstJar, secondJar = "job/z/first.jar", "job/second.jar"

func TestFlink(t *testing.T) {
	t.Parallel()
	guava := map[string]string{"1.20.5": "31.1-jre-17.0", "2.3.0": "33.5.0-jre-21.0"}
	for _, test := range []struct{ name, version, file, settings, everywhere, scala string }{
		{"1.20", "1.20.5", "config.yaml", "parallelism: {default: 1}", "first.jar", "parent.jar"},
		{"2.3", "2.3.0", "config.yaml", "parallelism: {default: 1}", "first.jar", "parent.jar"},
		{"parent first", "1.20.5", "flink-conf.yaml", "classloader.resolve-order: parent-first # why", "parent.jar", "parent.jar"},
		{"more patterns", "1.20.5", "flink-conf.yaml", "classloader.parent-first-patterns.additional: p.Every;okio.", "parent.jar", "parent.jar"},
		{"other patterns", "2.3.0", "config.yaml", "classloader:\n  parent-first-patterns:\n    default: [java., p.]", "parent.jar", "first.jar"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			jars := artifacts(t, "org.apache.flink:flink-core:"+test.version, "org.apache.flink:flink-core-api:"+test.version,
				"org.slf4j:slf4j-api:1.7.36", "org.snakeyaml:snakeyaml-engine:2.6", "org.apache.flink:flink-shaded-guava:"+guava[test.version])
			dir, classPath := installJob(t, "lib", jars, map[string]string{"conf/" + test.file: test.settings})
			// Flink's start scripts pass this among env.java.opts.all.
			const exports = "--add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED"
			rows := comparison{
				dir, []string{"--container-home", "home", firstJar, secondJar},
				[]string{exports, "-cp", classPath, "probe.Launch", "flink", "home/conf", firstJar, secondJar}, "job,flink",
			}.agree(t)
			wantSource(t, rows, "job", "p.Everywhere", test.everywhere)
			wantSource(t, rows, "job", "scala.Both", test.scala)
		})
	}
}

var spark312 = []string{"org.apache.spark:spark-core_2.12:3.1.2", "org.scala-lang:scala-library:2.12.10", "org.slf4j:slf4j-api:1.7.30"}

func TestSpark(t *testing.T) {
	t.Parallel()
	compareSpark(t, artifacts(t, spark312...))
}

func compareSpark(t *testing.T, jars []string) {
	for _, test := range []struct{ loader, setting, winner string }{
		{"MutableURLClassLoader", "false", "parent.jar"},
		{"ChildFirstURLClassLoader", "true", "first.jar"},
	} {
		t.Run(test.loader, func(t *testing.T) {
			t.Parallel()
			dir, classPath := installJob(t, "jars", jars, map[string]string{"conf/spark-defaults.conf": "spark.driver.userClassPathFirst  " + test.setting})
			rows := comparison{
				dir, []string{"--container-home", "home", firstJar, secondJar},
				[]string{"-cp", classPath, "probe.Launch", "spark", test.loader, firstJar, secondJar}, "job,spark",
			}.agree(t)
			wantSource(t, rows, "job", "scala.Both", test.winner)
		})
	}
}

func TestKafkaConnect(t *testing.T) {
	t.Parallel()
	jars := artifacts(t, "org.apache.kafka:connect-runtime:4.4.0", "org.apache.kafka:connect-api:4.4.0", "org.slf4j:slf4j-api:1.7.36",
		"org.apache.kafka:kafka-clients:4.4.0", "org.apache.maven:maven-artifact:3.9.6")
	dir, classPath := installJob(t, "libs", jars, nil)
	rows := comparison{
		dir, []string{"--container-home", "home", "job"}, []string{"-cp", classPath, "probe.Launch", "kafka-connect", "job"}, "plugin,kafka-connect",
	}.agree(t)
	wantSource(t, rows, "plugin", "p.Everywhere", "second.jar")
	wantSource(t, rows, "plugin", "org.apache.kafka.Both", "parent.jar")
	wantSource(t, rows, "plugin", "org.apache.kafka.connect.json.Both", "first.jar")
}
