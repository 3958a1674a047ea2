package main

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// workPrefix marks the files that a run finds in its working directory.
const workPrefix = "work/"

// compiler names the entry whose class path compiles the program's Kotlin or Scala, if it has any.
func (p *program) compiler() string {
	for _, file := range p.files {
		if name := map[string]string{".kt": "kotlinc", ".scala": "scalac"}[path.Ext(file.Name)]; name != "" && !strings.HasPrefix(file.Name, workPrefix) {
			return name
		}
	}
	return ""
}

func joinPaths(paths ...string) string { return strings.Join(paths, string(os.PathListSeparator)) }

func (c *corpus) toolJars(name string) []artifact {
	if tool, err := c.named(name); err == nil {
		return tool.jars
	}
	return nil
}

// compile returns the directory of the program's own classes and resources, or "" if it has none.
func (c *corpus) compile(p *program) (string, error) {
	own := slices.Clone(p.files)
	own = slices.DeleteFunc(own, func(file txtar.File) bool { return strings.HasPrefix(file.Name, workPrefix) })
	if len(own) == 0 {
		return "", nil
	}
	libraries := slices.Concat(p.jars, c.toolJars(p.Container))
	processor, compiler := c.toolJars(p.Processor), c.toolJars(p.compiler())
	dir, err := c.cached(p.Name+"-classes"+p.Release, digest(own, libraries, processor, compiler), func(dir string) error {
		var java, other []string
		for _, file := range own {
			target := filepath.Join(dir, "sources", file.Name)
			switch path.Ext(file.Name) {
			case ".java":
				java = append(java, target)
			case ".kt", ".scala":
				other = append(other, target)
			default:
				target = filepath.Join(dir, "classes", file.Name)
			}
			if err := writeFile(target, file.Data); err != nil {
				return err
			}
		}
		classes := filepath.Join(dir, "classes")
		if err := os.MkdirAll(classes, 0o755); err != nil {
			return err
		}
		common := []string{"-d", classes, "-cp", joinPaths(append(c.pathsOf(libraries), classes)...)}
		if len(java) > 0 {
			options := []string{"-proc:none"}
			if len(processor) > 0 {
				options = []string{"-processorpath", joinPaths(c.pathsOf(processor)...)}
			}
			if p.Release != "" {
				options = append(options, "--release", p.Release)
			}
			if err := c.runCompiler([]string{"-m", "jdk.compiler/com.sun.tools.javac.Main", "-g", "-parameters"}, options, common, java); err != nil {
				return err
			}
		}
		if len(other) == 0 {
			return nil
		}
		start := map[string][]string{
			"kotlinc": {"org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect", "-jvm-target", "17"},
			"scalac":  {"scala.tools.nsc.Main"},
		}[p.compiler()]
		return c.runCompiler([]string{"-cp", joinPaths(c.pathsOf(compiler)...)}, start, common, other)
	})
	return filepath.Join(dir, "classes"), err
}

func (c *corpus) runCompiler(args ...[]string) error {
	if output, err := c.java(slices.Concat(args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("compiling: %w\n%s", err, output)
	}
	return nil
}

// java is a JVM that suits a short run, and yields to other work.
func (c *corpus) java(args ...string) *exec.Cmd {
	start := []string{"-n", "10", filepath.Join(c.jdk, "bin", "java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto", "-XX:-UsePerfData"}
	return exec.Command("nice", append(start, args...)...)
}
