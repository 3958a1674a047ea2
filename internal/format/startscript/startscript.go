// Package startscript finds the java command that a shell script ends in.
//
// It runs nothing. It follows the text as a shell on Linux would with no argument
// and no environment, and knows the few commands by which scripts find their own
// directory. The output of any other command is Unknown.
package startscript

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// Root stands for the directory of the files in every path.
	Root = "/\uE000"
	// Unknown stands for text that only running the script would give.
	Unknown = "\uE001"

	// These bound what a script can make the reader do.
	LargestScript = 256 << 10
	mostSteps     = 50_000
	mostText      = 32 << 20
	deepestCall   = 40
	mostBrackets  = 10_000
)

// Files are the files around a script, named by slashed paths from Root.
type Files interface {
	// Kind returns fs.ModeDir or zero, and whether there is such a file.
	Kind(name string) (fs.FileMode, bool)
	// Glob returns the sorted names that match.
	Glob(pattern string) []string
	// Script returns the text of a file; empty if it has none, or more than LargestScript.
	Script(name string) string
}

// Command is a run of java.
type Command struct {
	Args []string
	// Dir is its working directory, and ClassPath its variable CLASSPATH.
	Dir, ClassPath string
}

// Read returns the java commands of a script that is started in dir, in order.
func Read(files Files, script, dir string) []Command {
	s := &shell{reading: &reading{files: files}, vars: map[string][]string{}, functions: map[string]*syntax.Stmt{}, dir: path.Join(Root, dir), out: new(strings.Builder)}
	if s.start(path.Join(Root, script), nil); s.spent() {
		return nil
	}
	return s.commands
}

// reading is what a shell shares with its subshells.
type reading struct {
	files              Files
	commands           []Command
	steps, text, depth int
}

func (r *reading) spent() bool { return r.steps > mostSteps || r.text > mostText }

type shell struct {
	*reading
	vars      map[string][]string
	functions map[string]*syntax.Stmt
	dir, name string
	args      []string
	in        string
	out       *strings.Builder
	// returning ends a function or a sourced file, and replaced the whole shell.
	returning, replaced bool
	// captured says that the script reads the output, so a java here is only its helper.
	captured bool
}

func (s *shell) subshell() *shell {
	sub := *s
	sub.vars = make(map[string][]string, len(s.vars))
	for name, value := range s.vars {
		sub.vars[name] = value
		s.text += len(name) + 16
	}
	return &sub
}

// inside returns the name that Files has for a path.
func (s *shell) inside(name string) (string, bool) {
	rest, found := strings.CutPrefix(s.absolute(name)+"/", Root+"/")
	return strings.TrimSuffix(rest, "/"), found && name != ""
}

func (s *shell) absolute(name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, Unknown) {
		return path.Clean(name)
	}
	return path.Join(s.dir, name)
}

func (s *shell) script(name string) string {
	if inner, found := s.inside(name); found {
		return strings.ReplaceAll(s.files.Script(inner), "\r\n", "\n")
	}
	return ""
}

// start follows a file as a process of its own, and reports whether it is a script for a shell.
func (s *shell) start(name string, args []string) bool {
	text := s.script(name)
	first, _, _ := strings.Cut(text, "\n")
	isShell := func(word string) bool { return slices.Contains(shells, path.Base(word)) }
	if interpreter, has := strings.CutPrefix(first, "#!"); has && !slices.ContainsFunc(strings.Fields(interpreter), isShell) || !has && path.Ext(name) != ".sh" {
		return false
	}
	sub := s.subshell()
	sub.name, sub.args = s.absolute(name), args
	return sub.source(text)
}

var shells = []string{"sh", "bash", "dash", "ash", "ksh", "zsh"}

func (s *shell) source(text string) bool {
	// The parser recurses at each bracket.
	if s.text += 8 * len(text); len(text) > LargestScript || strings.Count(text, "(")+strings.Count(text, "{") > mostBrackets || s.spent() {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	return err == nil && s.runAll(file.Stmts)
}

func (s *shell) runAll(statements []*syntax.Stmt) bool {
	ok := true
	for _, statement := range statements {
		ok = s.run(statement)
	}
	return ok
}

// run reports whether the statement succeeds.
func (s *shell) run(statement *syntax.Stmt) bool {
	if s.steps++; s.spent() || s.returning || s.replaced || s.depth > deepestCall {
		return true
	}
	s.depth++
	out := s.out
	defer func() { s.depth, s.out = s.depth-1, out }()
	for _, r := range statement.Redirs {
		if (r.N == nil || r.N.Value == "1") && slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.DplOut, syntax.RdrAll}, r.Op) {
			s.out = new(strings.Builder)
		}
	}
	return s.command(statement.Cmd) != statement.Negated
}

func (s *shell) command(command syntax.Command) bool {
	switch c := command.(type) {
	case *syntax.CallExpr:
		for _, assignment := range c.Assigns {
			s.assign(assignment)
		}
		return s.call(s.fields(c.Args...))
	case *syntax.DeclClause:
		for _, assignment := range c.Args {
			s.assign(assignment)
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			s.functions[c.Name.Value] = c.Body
		}
	case *syntax.Block:
		return s.runAll(c.Stmts)
	case *syntax.Subshell:
		return s.subshell().runAll(c.Stmts)
	case *syntax.BinaryCmd:
		return s.binary(c)
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			if s.runAll(c.Cond) {
				return s.runAll(c.Then)
			}
		}
	case *syntax.WhileClause:
		s.runAll(c.Cond) // such loops follow links and read arguments, and there are none
	case *syntax.ForClause:
		s.loop(c)
	case *syntax.CaseClause:
		subject := s.literal(c.Word)
		for _, item := range c.Items {
			if slices.ContainsFunc(item.Patterns, func(w *syntax.Word) bool { return s.matches(s.pattern(w), subject) }) {
				return s.runAll(item.Stmts)
			}
		}
	case *syntax.TestClause:
		return s.condition(c.X)
	}
	return true
}

func (s *shell) binary(c *syntax.BinaryCmd) bool {
	switch c.Op {
	case syntax.AndStmt:
		return s.run(c.X) && s.run(c.Y)
	case syntax.OrStmt:
		return s.run(c.X) || s.run(c.Y)
	}
	from, to := s.subshell(), s.subshell()
	from.out = new(strings.Builder)
	from.run(c.X)
	to.in = from.out.String()
	return to.run(c.Y)
}

func (s *shell) loop(c *syntax.ForClause) {
	words, isList := c.Loop.(*syntax.WordIter)
	if !isList {
		return
	}
	items := s.args
	if words.InPos.IsValid() {
		items = s.fields(words.Items...)
	}
	for _, item := range items {
		s.vars[words.Name.Value] = []string{item}
		s.runAll(c.Do)
	}
}

func (s *shell) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		return
	}
	old := s.vars[a.Name.Value]
	var value []string
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			value = append(value, s.fields(element.Value)...)
		}
		if a.Append {
			value = slices.Concat(old, value)
		}
	case a.Index != nil: // scripts append so
		value = append(slices.Clone(old), s.literal(a.Value))
	case a.Append:
		value = []string{s.join(old) + s.literal(a.Value)}
	default:
		value = []string{s.literal(a.Value)}
	}
	s.text += 16 * len(value)
	s.vars[a.Name.Value] = value
}
