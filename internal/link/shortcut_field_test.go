//go:build field

package link_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
)

func TestTrialsOnRealLibraries(t *testing.T) {
	jars := testkit.Maven(t, "org.mockito:mockito-all:1.10.19", "org.hamcrest:hamcrest-core:1.3", "junit:junit:4.12",
		"com.google.protobuf:protobuf-java:3.6.1", "com.google.protobuf:protobuf-javalite:3.19.4", "com.google.protobuf:protobuf-java:2.5.0")
	main := cg.WriteDir(t, filepath.Join(t.TempDir(), "classes"), cg.New("app.Main").Main(
		cg.CallStatic("org.junit.Assert", "assertThat", "(Ljava/lang/Object;Lorg/hamcrest/Matcher;)V"),
		cg.CallStatic("org.mockito.Mockito", "mock", "(Ljava/lang/Class;)Ljava/lang/Object;"),
		cg.CallStatic("com.google.protobuf.DescriptorProtos", "getDescriptor", "()Lcom/google/protobuf/Descriptors$FileDescriptor;"),
	))
	for seed, l := range []layout{
		{paths: [3][]string{append(jars[:6:6], main)}, entries: []string{"app.Main"}},
		{paths: [3][]string{{jars[1], jars[2], jars[3]}, {main, jars[0], jars[4], jars[5]}}, kind: "child-first"},
	} {
		l.requireTrialsHold(t, rand.New(rand.NewPCG(uint64(seed), 0)), 12)
	}
}

func TestLevelsOnRealApps(t *testing.T) {
	apps := droid.RealApps(t)
	requireLevelsHold(t, cldoctor.Options{Inputs: []string{apps.Server, apps.ServerTest}}, 26, 31)
	requireLevelsHold(t, cldoctor.Options{Inputs: []string{apps.Settings}}, 27, 30)
}
