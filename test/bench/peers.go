package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// jarHCPath is JarHC with what it needs to run.
var jarHCPath = []string{
	"org.jarhc:jarhc:3.0.0",
	"org.slf4j:slf4j-api:2.0.17",
	"org.ow2.asm:asm:9.7.1",
	"org.json:json:20250107",
	"org.apache.maven.resolver:maven-resolver-supplier:1.9.22",
	"org.apache.maven.resolver:maven-resolver-api:1.9.22",
	"org.apache.maven.resolver:maven-resolver-util:1.9.22",
	"org.apache.maven.resolver:maven-resolver-spi:1.9.22",
	"org.apache.maven.resolver:maven-resolver-named-locks:1.9.22",
	"org.apache.maven.resolver:maven-resolver-impl:1.9.22",
	"org.apache.maven.resolver:maven-resolver-connector-basic:1.9.22",
	"org.apache.maven.resolver:maven-resolver-transport-file:1.9.22",
	"org.apache.maven.resolver:maven-resolver-transport-http:1.9.22",
	"org.apache.httpcomponents:httpclient:4.5.14",
	"org.apache.httpcomponents:httpcore:4.4.16",
	"commons-codec:commons-codec:1.17.1",
	"org.apache.maven:maven-resolver-provider:3.9.8",
	"org.apache.maven:maven-model:3.9.8",
	"org.apache.maven:maven-repository-metadata:3.9.8",
	"org.codehaus.plexus:plexus-utils:3.5.1",
	"org.apache.maven:maven-model-builder:3.9.8",
	"org.codehaus.plexus:plexus-interpolation:1.27",
	"org.apache.maven:maven-artifact:3.9.8",
	"org.apache.maven:maven-builder-support:3.9.8",
	"org.slf4j:jul-to-slf4j:2.0.17",
	"org.slf4j:jcl-over-slf4j:2.0.17",
}

func (b bench) jdeps(jdk string, jars []string) command {
	return command{dir: b.work, args: []string{
		filepath.Join(jdk, "bin", "jdeps"), "--multi-release", "17", "--missing-deps", "-include", ".*", "-cp", testkit.ClassPath(jars...),
	}}
}

func (b bench) jarHC(jdk string, jars []string) command {
	return command{dir: b.work, args: append([]string{
		// With no valid address, it does not look the jars up on the network.
		filepath.Join(jdk, "bin", "java"), "-Djarhc.search.url=offline", "-cp", testkit.ClassPath(must(fetch.Maven(jarHCPath...))...),
		"org.jarhc.Main", "--data", "TEMP", "--release", "17", "--sections", "dc,bc",
	}, jars...)}
}

func (b bench) duplicateFinder(jars []string) command {
	const goal = "org.basepom.maven:duplicate-finder-maven-plugin:2.0.1:check"
	var dependencies strings.Builder
	for i, jar := range jars {
		fmt.Fprintf(&dependencies, "<dependency><groupId>spark</groupId><artifactId>jar%d</artifactId><version>1</version>"+
			"<scope>system</scope><systemPath>%s</systemPath></dependency>\n", i, html.EscapeString(jar))
	}
	pom := "<project><modelVersion>4.0.0</modelVersion><groupId>bench</groupId><artifactId>spark</artifactId><version>1</version>" +
		"<dependencies>" + dependencies.String() + "</dependencies></project>"
	mustDo(os.WriteFile(filepath.Join(b.work, "pom.xml"), []byte(pom), 0o644))
	c := command{dir: b.work, args: []string{
		"mvn", "--batch-mode", goal, "-Dduplicate-finder.checkRuntimeClasspath=false", "-Dduplicate-finder.checkTestClasspath=false",
	}}
	c.run() // fetches the plugin
	c.args = append(c.args, "--offline")
	return c
}
