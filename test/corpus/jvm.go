package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// outcome is what the JVM made of a subject.
type outcome struct {
	// Exit is -1 if the JVM had to be stopped.
	Exit int
	// Worked says that it exited with 0 and did what the table expects.
	Worked bool

	dir, output string
}

func (o outcome) outputFile() string { return filepath.Join(o.dir, "output.txt") }

const (
	longestRun       = 10 * time.Minute
	longestMutantRun = 2 * time.Minute
	// A linkage failure in another thread may leave the main one waiting for ever.
	afterLinkageFailure = 20 * time.Second
	// A server's threads outlive a main method that has thrown.
	afterMainThrew = 2 * time.Second
	mainThrew      = `Exception in thread "main"`
)

// run runs the subject on the JVM, once for all time.
func (c *corpus) run(s subject, options ...string) (outcome, error) {
	b, err := c.build(s)
	if err != nil {
		return outcome{}, err
	}
	start := []string{"-jar", b.input}
	switch s.Form {
	case onClassPath:
		start = []string{b.input, b.entry}
	case war:
		container, err := c.named(s.Container)
		if err != nil {
			return outcome{}, err
		}
		classes, err := c.compile(container)
		if err != nil {
			return outcome{}, err
		}
		start = []string{"-cp", joinPaths(append(c.pathsOf(container.jars), classes)...), container.Main, b.input}
	}
	if !s.isMutant() {
		options = append(options, "-Xlog:class+load:file=../loaded.txt:none:filecount=0")
	}
	args := slices.Concat(options, s.Options, start, s.Args)
	var o outcome
	o.dir, err = c.cached(s.String()+"-run", digest(args, s.files, s.Prints, s.Writes), func(dir string) error {
		log.Println("running", s)
		return c.record(s, args, dir)
	})
	if err != nil {
		return o, err
	}
	output, outputErr := os.ReadFile(o.outputFile())
	verdict, verdictErr := os.ReadFile(filepath.Join(o.dir, "outcome.json"))
	o.output = string(output)
	return o, errors.Join(outputErr, verdictErr, json.Unmarshal(verdict, &o))
}

func (c *corpus) record(s subject, args []string, dir string) error {
	work := filepath.Join(dir, workPrefix)
	defer os.RemoveAll(work)
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	// With this file in place of DNS, no name leads off the machine.
	if err := writeFile(filepath.Join(work, "hosts"), []byte("127.0.0.1 localhost "+host+"\n")); err != nil {
		return err
	}
	for _, file := range s.files {
		if strings.HasPrefix(file.Name, workPrefix) {
			if err := writeFile(filepath.Join(dir, file.Name), file.Data); err != nil {
				return err
			}
		}
	}
	o := outcome{dir: dir}
	output, err := os.Create(o.outputFile())
	if err != nil {
		return err
	}
	defer output.Close()
	confined := []string{"-Djdk.net.hosts.file=hosts", "-Duser.home=" + work, "-Djava.io.tmpdir=" + work, "-Djava.awt.headless=true", "-Xmx1g"}
	command := c.java(append(confined, args...)...)
	command.Dir, command.Stdout, command.Stderr = work, output, output
	// The user's settings, such as a proxy or a cloud's keys, stay out of the run.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + work, "LANG=C.UTF-8", "AWS_EC2_METADATA_DISABLED=true"}
	limit := longestRun
	if s.isMutant() {
		limit = longestMutantRun
	}
	if err := supervise(command, o.outputFile(), limit); err != nil {
		return err
	}
	printed, err := os.ReadFile(o.outputFile())
	if err != nil {
		return err
	}
	o.Exit = command.ProcessState.ExitCode()
	o.Worked = o.Exit == 0 && bytes.Contains(printed, []byte(s.Prints)) && exists(filepath.Join(work, s.Writes))
	verdict, err := json.Marshal(o)
	return errors.Join(err, writeFile(filepath.Join(dir, "outcome.json"), verdict))
}

// supervise runs the JVM until it ends, its main method has thrown, or it hangs.
func supervise(command *exec.Cmd, outputFile string, limit time.Duration) error {
	if err := command.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	started, lastOutput, printed := time.Now(), time.Now(), 0
	for {
		select {
		case err := <-ended:
			if _, exited := errors.AsType[*exec.ExitError](err); exited {
				return nil
			}
			return err
		case <-time.After(afterMainThrew / 4):
		}
		output, _ := os.ReadFile(outputFile) // the caller reads it again
		if len(output) > printed {
			lastOutput, printed = time.Now(), len(output)
		}
		silence := time.Since(lastOutput)
		if time.Since(started) > limit || silence > afterMainThrew && bytes.Contains(output, []byte(mainThrew)) ||
			silence > afterLinkageFailure && linkageLine.Match(output) {
			_ = command.Process.Kill() // it may just have ended
		}
	}
}

// linkageLine is the head of a throwable, or of a cause, that tells of a failure to link.
// An ExceptionInInitializerError is none by itself, since any exception makes one.
var linkageLine = regexp.MustCompile(`(?m)^(?:Caused by: |Exception in thread "[^"]*" |\s*=> )?(java\.(?:lang|util)\.(?:` +
	`(?:Linkage|NoClassDefFound|NoSuchMethod|NoSuchField|AbstractMethod|IllegalAccess|Instantiation|IncompatibleClassChange|` +
	`Verify|ClassFormat|UnsupportedClassVersion|ClassCircularity|BootstrapMethod|ServiceConfiguration)Error|` +
	`(?:ClassNotFound|TypeNotPresent)Exception)\b.*)`)

// linkageFailure returns the throwable that the run died of, or "" if it did not die or died of something else.
// harmless is the output of the program that works, which may log such throwables too.
func (o outcome) linkageFailure(harmless string) string {
	_, trace, threw := strings.Cut(o.output, mainThrew)
	if hung := o.Exit < 0 && !threw; hung || o.Exit == 0 {
		return ""
	}
	// A server's failure is in its log. The main thread only hears of it.
	fatal := o.output
	if threw && !strings.Contains(trace, "at app.Ask.") {
		fatal = mainThrew + trace
	}
	for _, match := range linkageLine.FindAllStringSubmatch(fatal, -1) {
		if !strings.Contains(harmless, match[1]) && !strings.Contains(match[1], "Could not initialize class") {
			return match[1]
		}
	}
	return ""
}

// loadedJars returns the jars that the working program took a class from.
func (c *corpus) loadedJars(p *program, working outcome) ([]artifact, error) {
	text, err := os.ReadFile(filepath.Join(working.dir, "loaded.txt"))
	if err != nil {
		return nil, err
	}
	owners, err := c.owners(p.jars...)
	if err != nil {
		return nil, err
	}
	loaded := map[artifact]bool{}
	for line := range strings.Lines(string(text)) {
		if class, source, _ := strings.Cut(line, " source: "); strings.Contains(source, "file:") || strings.HasPrefix(source, "jar:") {
			loaded[owners[class]] = true
		}
	}
	// Without the main class there is no program to judge.
	delete(loaded, owners[p.Main])
	return slices.DeleteFunc(slices.Clone(p.jars), func(jar artifact) bool { return !loaded[jar] }), nil
}

// prove fails unless the program works.
func (c *corpus) prove(p *program, options ...string) (outcome, error) {
	o, err := c.run(subject{program: p}, options...)
	if err == nil && !o.Worked {
		err = errors.New(p.Name + " does not work on the JVM; see " + o.outputFile())
	}
	return o, err
}

// death is a mutant's run, and the linkage failure that ended it, if one did.
type death struct {
	outcome
	throwable string
}

func (c *corpus) runMutant(s subject) (death, error) {
	working, err := c.prove(s.program)
	if err != nil {
		return death{}, err
	}
	o, err := c.run(s)
	return death{o, o.linkageFailure(working.output)}, err
}
