package deploy

import (
	"testing"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestFlinkJob(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("home/lib/flink-dist-2.0.jar", "org.apache.flink.configuration.Configuration", "k.K"), jar("home/lib/sub/z.jar", "z.Z"),
		jar("home/lib/a.jar", "a.A"), jar("home/opt/o.jar", "o.O"), jar("hadoop.jar", "h.H"),
		Nested("job.jar", Manifest("Main-Class: p.Other", "program-class: p.Job"), New("p.Job"), New("p.Other"), jar("lib/inner.jar", "k.K")))
	request := plan.Request{Inputs: []string{"job.jar"}, ContainerHome: "home", ClassPath: []string{"hadoop.jar"}}
	g := buildOne(t, request)
	wantSketch(t, g, "flink(app): -a.jar -z.jar -flink-dist-2.0.jar -hadoop.jar", "job(flink)<flink: +job.jar inner.jar")
	wantRoots(t, g, "entry p.Job")
	wantLookup(t, g, jobLoader, "k.K", "inner.jar")

	request.Entries = []string{"p.Other"}
	write(t, Text("home/conf/config.yaml", "\ufeffclassloader:\r\n  parent-first-patterns.additional: [k.]\r\n"))
	g = buildOne(t, request)
	wantRoots(t, g, "entry p.Job", "entry p.Other")
	wantLookup(t, g, jobLoader, "k.K", "flink-dist-2.0.jar")

	write(t, Text("home/conf/config.yaml", "a: [\n"))
	wantText(t, refusal(t, request), "config.yaml", "line")
}

func TestSparkJob(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("home/jars/spark-core.jar", "org.apache.spark.SparkConf"), jar("home/jars/b.jar", "b.B"), jar("home/x/x.jar", "x.X"), jar("job.jar", "p.Job"))
	request := plan.Request{Inputs: []string{"job.jar"}, ContainerHome: "home"}
	wantSketch(t, buildOne(t, request), "spark(app): ~-b.jar ~-spark-core.jar", "job(parent-first)<spark: +job.jar")
	write(t, Text("home/conf/spark-defaults.conf", "spark.executor.userClassPathFirst true \nspark.executor.extraClassPath x/*\n"))
	wantSketch(t, buildOne(t, request), "spark(app): -x.jar ~-b.jar ~-spark-core.jar", "job(spark)<spark: +job.jar")
	wantSketch(t, buildOne(t, plan.Request{Inputs: []string{"job.jar"}, Container: "spark-user-first"}),
		"spark(app): -Spark with userClassPathFirst (assumed)", "job(spark)<spark: +job.jar")
}

func TestKafkaPlugin(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("plugin/lib/a.jar", "a.A"), Text("plugin/doc/README", ""), Nested("plugin/lib/more/sink.jar",
		New("p.Base").Flags(Public|Abstract).Extends("org.apache.kafka.connect.sink.SinkTask"), New("p.Task").Extends("p.Base"),
		New("p.Loop").Extends("p.Loop")))
	d := buildAll(t, plan.Request{Inputs: []string{"plugin"}, Container: "kafka-connect"})[0]
	wantSketch(t, d.Newest(), "kafka-connect(app): -Kafka Connect (assumed)", "plugin(kafka-connect)<kafka-connect: a.jar +sink.jar")
	if wantRoots(t, d.Newest(), "component p.Task"); d.Name != "plugin" {
		t.Errorf("the deployable is named %s", d.Name)
	}
}
