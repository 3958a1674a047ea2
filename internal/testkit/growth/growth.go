// Package growth writes inputs of a given size, for the tests and the benchmark of how cost grows with them.
package growth

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// Shape writes an input into an empty folder, and returns the options that check it.
type Shape func(dir string, size int) (cldoctor.Options, error)

const static = cg.Public | cg.Static

// writer keeps the errors of the files that it writes.
type writer struct {
	dir   string
	paths []string
	err   error
}

func (w *writer) file(name string, data []byte) string {
	path := filepath.Join(w.dir, name)
	w.err = errors.Join(w.err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
	w.paths = append(w.paths, path)
	return path
}

func (w *writer) jar(name string, entries ...cg.Entry) string {
	return w.file(name+".jar", cg.Jar(entries...))
}

func (w *writer) classPath(entry string) (cldoctor.Options, error) {
	return cldoctor.Options{ClassPath: w.paths, Entries: []string{entry}, Release: 17}, w.err
}

// Calls is size jars whose classes call one another and those of the next jar. One in ten
// also has an outdated copy of one of those, so conflicts grow with the input.
func Calls(classesPerJar int) Shape {
	name := func(jar, class int) string { return fmt.Sprintf("lib%d.C%d", jar, class%classesPerJar) }
	return func(dir string, size int) (cldoctor.Options, error) {
		w := writer{dir: dir}
		for jar := range size {
			next := min(jar+1, size-1)
			var entries []cg.Entry
			for i := range classesPerJar {
				class := cg.New(name(jar, i)).Constructor()
				for m := range 10 {
					method := fmt.Sprint("m", m)
					class.Method(static, method, "()V", cg.CallStatic(name(jar, i+m+1), method, "()V"), cg.CallStatic(name(next, i), method, "()V"))
				}
				entries = append(entries, class)
			}
			if jar%10 == 1 {
				entries = append(entries, cg.New(name(next, 7)).Constructor())
			}
			w.jar(fmt.Sprint("lib", jar), entries...)
		}
		return w.classPath("lib0.C0")
	}
}

// Conflicts is size pairs of jars, in each of which the winner lacks 100 methods that are called.
// Unless they are curable, the loser lacks another.
func Conflicts(curable bool) Shape {
	return func(dir string, size int) (cldoctor.Options, error) {
		w := writer{dir: dir}
		var callers []cg.Entry
		var starts []cg.Op
		for i := range size {
			library, name := fmt.Sprintf("lib%d.Tool", i), fmt.Sprint("app.User", i)
			whole, caller := cg.New(library), cg.New(name)
			var calls []cg.Op
			if !curable {
				calls = append(calls, cg.CallStatic(library, "old", "()V"))
			}
			for m := range 100 {
				method := fmt.Sprint("m", m)
				whole.Method(static, method, "()V")
				caller.Method(static, method, "()V", cg.CallStatic(library, method, "()V"))
				calls = append(calls, cg.Sometimes(cg.CallStatic(name, method, "()V")))
			}
			callers, starts = append(callers, caller.Method(static, "run", "()V", calls...)), append(starts, cg.Sometimes(cg.CallStatic(name, "run", "()V")))
			w.jar(fmt.Sprintf("lib%d-1.0", i), cg.New(library).Method(static, "old", "()V"))
			w.jar(fmt.Sprintf("lib%d-2.0", i), whole)
		}
		w.jar("app", append(callers, cg.New("app.Main").Main(starts...))...)
		return w.classPath("app.Main")
	}
}

// SharedClass is size jars in no defined order, each with a copy of its own of one class.
// If they are to fail, each calls a method that only its copy has.
func SharedClass(fails bool) Shape {
	return func(dir string, size int) (cldoctor.Options, error) {
		w := writer{dir: dir}
		var calls []cg.Op
		for i := range size {
			name, method := fmt.Sprintf("lib%d.Tool", i), fmt.Sprint("m", i)
			shared := cg.New("common.Util").Method(static, "help", "()V").Method(static, method, "()V")
			if !fails {
				method = "help"
			}
			w.jar(fmt.Sprint("lib/lib", i), shared, cg.New(name).Method(static, "run", "()V", cg.CallStatic("common.Util", method, "()V")))
			calls = append(calls, cg.Sometimes(cg.CallStatic(name, "run", "()V")))
		}
		w.paths = []string{filepath.Join(dir, "lib", "*")}
		w.jar("app", cg.New("app.Main").Main(calls...))
		return w.classPath("app.Main")
	}
}

// Chain is size methods, each of which may fail and calls the next.
func Chain(dir string, size int) (cldoctor.Options, error) {
	w := writer{dir: dir}
	step := func(i int) string { return fmt.Sprint("app.Step", i) }
	steps, whole := []cg.Entry{cg.New("app.Main").Main(cg.CallStatic(step(0), "run", "()V")), cg.New(step(size)).Method(static, "run", "()V")}, cg.New("lib.Tool")
	for i := range size {
		method := fmt.Sprint("m", i)
		whole.Method(static, method, "()V")
		steps = append(steps, cg.New(step(i)).Method(static, "run", "()V", cg.Sometimes(cg.CallStatic("lib.Tool", method, "()V")), cg.CallStatic(step(i+1), "run", "()V")))
	}
	w.jar("app", steps...)
	w.jar("lib-1.0", cg.New("lib.Tool"))
	w.jar("lib-2.0", whole)
	return w.classPath("app.Main")
}

// Plugins is a host and size child-first plugins. The host has copies of the first set of libraries,
// and the plugins have each set in turn. The code of both does what uses says.
func Plugins(uses cg.Op, sets ...[]string) Shape {
	return func(dir string, size int) (cldoctor.Options, error) {
		w := writer{dir: dir}
		var config strings.Builder
		loader := func(name, settings string, libraries []string, code ...cg.Entry) {
			w.paths = nil
			w.jar(name+"/"+name, code...)
			for _, library := range libraries {
				data, err := os.ReadFile(library)
				w.err = errors.Join(w.err, err)
				w.file(name+"/"+filepath.Base(library), data)
			}
			fmt.Fprintf(&config, "[[loader]]\nname = '%s'\n%spath = ['%s']\n", name, settings, strings.Join(w.paths, "', '"))
		}
		loader("host", "", sets[0], cg.NewInterface("host.Plugin").Method(cg.Public|cg.Abstract, "start", "()V"), cg.New("host.Main").Main(uses))
		for i := range size {
			name := fmt.Sprint("plugin", i)
			loader(name, "parent = 'host'\nkind = 'child-first'\n", sets[i%len(sets)],
				cg.New(name+".Start").Implements("host.Plugin").Constructor().Method(cg.Public, "start", "()V", uses), cg.Service("host.Plugin", name+".Start"))
		}
		path := w.file("cldoctor.toml", []byte(config.String()))
		return cldoctor.Options{Config: path, Release: 17}, w.err
	}
}
