package main

import (
	"fmt"
	"os"
	"strings"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
	"github.com/cldoctor/cldoctor/internal/testkit/growth"
)

func (b bench) growth() {
	current, older, oldest := libraries("33.4.8-jre", "2.19.2"), libraries("32.1.3-jre", "2.17.2"), libraries("31.0.1-jre", "2.15.4")
	for _, input := range []struct {
		title string
		shape growth.Shape
		small int
	}{
		{"Generated: %d jars of 500 classes", growth.Calls(500), 20},
		{"Generated: %d conflicts of 100 failures", growth.Conflicts(true), 30},
		{"Generated: %d such conflicts that no change cures", growth.Conflicts(false), 30},
		{"Generated: %d jars that share a class", growth.SharedClass(false), 50},
		{"Generated: %d such jars that each need their own copy", growth.SharedClass(true), 50},
		{"Generated: a chain of %d failing calls", growth.Chain, 150},
		{"%d plugins with the host's Guava and Jackson", growth.Plugins(useLibraries, current), 10},
		{"%d plugins with three versions of them", growth.Plugins(useLibraries, current, older, oldest), 10},
	} {
		small, smallReport := b.checkShape(input.shape, input.small)
		large, largeReport := b.checkShape(input.shape, 10*input.small)
		times, memory := large.over(small)
		row(fmt.Sprintf(input.title, input.small), small, "")
		row(fmt.Sprintf(input.title, 10*input.small), large, fmt.Sprintf("%.1f× the time, %.1f× the memory, %.1f× the JSON", times, memory, largeReport/smallReport))
	}
}

// checkShape returns the cost of a check, and the size of its JSON report.
func (b bench) checkShape(shape growth.Shape, size int) (cost, float64) {
	dir := must(os.MkdirTemp(b.work, "growth"))
	defer os.RemoveAll(dir)
	options, report := must(shape(dir, size)), dir+"/report.json"
	args := []string{"--no-cache", "--release=17", "--output=json=" + report}
	if options.Config != "" {
		args = append(args, "--config="+options.Config)
	} else {
		args = append(args, "--entry="+options.Entries[0], "--classpath="+strings.Join(options.ClassPath, string(os.PathListSeparator)))
	}
	return b.check(args...).measure(3), float64(must(os.Stat(report)).Size())
}

func libraries(guava, jackson string) []string {
	const group = "com.fasterxml.jackson.core:jackson-"
	return must(fetch.Maven("com.google.guava:guava:"+guava, "com.google.guava:failureaccess:1.0.3",
		group+"core:"+jackson, group+"databind:"+jackson, group+"annotations:"+jackson))
}

var useLibraries = cg.Seq(
	cg.CallStatic("com.google.common.collect.ImmutableList", "of", "()Lcom/google/common/collect/ImmutableList;"),
	cg.CallStatic("com.google.common.cache.CacheBuilder", "newBuilder", "()Lcom/google/common/cache/CacheBuilder;"),
	cg.Call(cg.Instance("com.fasterxml.jackson.databind.ObjectMapper"), cg.Virtual, "com.fasterxml.jackson.databind.ObjectMapper", "writeValueAsString", "(Ljava/lang/Object;)Ljava/lang/String;"),
)
