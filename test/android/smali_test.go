package android

import (
	"fmt"
	"strings"

	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
)

// These fixtures are in smali, since no compiler leaves a class without a constructor.

const (
	javaObject      = "java/lang/Object"
	androidActivity = "android/app/Activity"
)

// bareClass has only the given members. The head is as in "abstract lib/Db".
func bareClass(head, super string, members ...string) string {
	last := strings.LastIndexByte(head, ' ') + 1
	return fmt.Sprintf(".class public %sL%s;\n.super L%s;\n%s\n", head[:last], head[last:], super, strings.Join(members, "\n"))
}

// wholeClass has a constructor without parameters too.
func wholeClass(head, super string, members ...string) string {
	return bareClass(head, super, append(members, voidMethod("constructor <init>()V", "invoke-direct {p0}, L"+super+";-><init>()V"))...)
}

func voidMethod(head string, instructions ...string) string {
	return ".method public " + head + "\n.locals 4\n" + strings.Join(instructions, "\n") + "\nreturn-void\n.end method"
}

// mainRunning is the activity com.acme.Main.
func mainRunning(instructions ...string) string {
	return wholeClass("com/acme/Main", androidActivity, voidMethod("onResume()V", instructions...))
}

func (w workspace) smali(classes ...string) []byte {
	w.Helper()
	return droid.Smali(w, 21, classes...)
}

func entry(name string, data []byte) []cg.Entry { return files(cg.File{Name: name, Data: data}) }
