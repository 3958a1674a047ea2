package startscript

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call follows one command. It passes over exit, since scripts use that for what they miss on the reader's machine.
func (s *shell) call(words []string) bool {
	if len(words) == 0 {
		return true
	}
	name, args := words[0], words[1:]
	if body := s.functions[name]; body != nil {
		outer := s.args
		delete(s.vars, "?")
		s.args = args
		ok := s.run(body)
		s.args, s.returning = outer, false
		return ok && s.vars["?"] == nil
	}
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	first := cmp.Or(operands...)
	switch name {
	case "false":
		return false
	case "[", "test":
		return s.test(slices.DeleteFunc(args, func(arg string) bool { return arg == "]" }))
	case "return":
		s.returning, s.vars["?"] = true, nil
		if first != "" && first != "0" {
			s.vars["?"] = operands
		}
	case "cd", "pushd":
		s.dir = s.absolute(first)
	case "set":
		if i := slices.Index(args, "--"); i >= 0 {
			s.args = args[i+1:]
		}
	case "shift":
		count, _ := strconv.Atoi(first)
		s.args = s.args[min(max(count, 1), len(s.args)):]
	case "unset":
		delete(s.vars, first)
	case "eval":
		return s.source(s.join(args))
	case ".", "source":
		s.source(s.script(first))
		s.returning = false
	case "exec":
		found := len(s.commands)
		s.call(args)
		s.replaced = len(s.commands) > found
	case "nohup", "env", "nice", "setsid", "sh", "bash":
		if i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }); i >= 0 {
			return s.call(args[i:])
		}
	default:
		s.print(name, args, operands)
	}
	return true
}

// print writes what a program would.
func (s *shell) print(name string, args, operands []string) {
	text, first := Unknown, cmp.Or(operands...)
	switch base := path.Base(name); {
	case base == "java", strings.Contains(name, Unknown) && slices.ContainsFunc(args, isLaunchOption):
		if !s.captured {
			s.commands = append(s.commands, Command{args, s.dir, s.join(s.vars["CLASSPATH"])})
		}
	case s.start(name, args), base == "true", base == ":", base == "exit":
		return
	case base == "echo":
		text = s.join(args)
	case base == "printf" && len(args) > 1 && (args[0] == "%s" || args[0] == `%s\n`):
		text = strings.Join(args[1:], "\n")
	case base == "pwd":
		text = s.dir
	case base == "uname":
		text = "Linux"
	case base == "dirname":
		text = path.Dir(strings.TrimSuffix(first, "/"))
	case base == "basename" && len(operands) == 1:
		text = path.Base(first)
	case base == "realpath", base == "readlink" && len(args) > len(operands):
		text = s.absolute(first)
	case base == "which", base == "command", base == "type":
		text = first
	case base == "expr" && len(args) == 3 && args[1] == ":" && !strings.ContainsAny(args[2], `\.*[`):
		if text = "0"; strings.HasPrefix(args[0], args[2]) {
			text = strconv.Itoa(len(args[2]))
		}
	case base == "ls" && len(args) == len(operands):
		text = strings.Join(args, "\n")
	case base == "cat" && s.script(first) != "":
		text = s.script(first)
	case base == "tr" && len(args) == 2 && len(args[1]) == 1:
		text = strings.ReplaceAll(strings.TrimSuffix(s.in, "\n"), strings.ReplaceAll(args[0], `\n`, "\n"), args[1])
	case base == "xargs" && len(operands) == 0, base == "sed" && strings.Contains(first, `\\&`):
		text = s.in // together they only quote words anew, for eval
	}
	if s.text += len(text); !s.spent() {
		s.out.WriteString(strings.TrimSuffix(text, "\n") + "\n")
	}
}

func isLaunchOption(arg string) bool {
	return slices.Contains([]string{"-cp", "-classpath", "--class-path", "-jar", "--module-path"}, arg)
}

// test follows the arguments of [.
func (s *shell) test(args []string) bool {
	if s.steps++; s.spent() {
		return false
	}
	if i := slices.Index(args, "-o"); i > 0 {
		return s.test(args[:i]) || s.test(args[i+1:])
	}
	if i := slices.Index(args, "-a"); i > 0 {
		return s.test(args[:i]) && s.test(args[i+1:])
	}
	switch {
	case len(args) > 1 && args[0] == "!":
		return !s.test(args[1:])
	case len(args) == 2:
		return s.holds(args[0], args[1])
	case len(args) == 3:
		return compare(args[0], args[1], args[2])
	}
	return len(args) == 1 && args[0] != ""
}

// condition follows [[ ]].
func (s *shell) condition(expression syntax.TestExpr) bool {
	switch e := expression.(type) {
	case *syntax.Word:
		return s.literal(e) != ""
	case *syntax.ParenTest:
		return s.condition(e.X)
	case *syntax.UnaryTest:
		if word, isWord := e.X.(*syntax.Word); isWord && e.Op != syntax.TsNot {
			return s.holds(e.Op.String(), s.literal(word))
		}
		return !s.condition(e.X)
	case *syntax.BinaryTest:
		x, _ := e.X.(*syntax.Word)
		y, _ := e.Y.(*syntax.Word)
		switch operator := e.Op.String(); operator {
		case "&&":
			return s.condition(e.X) && s.condition(e.Y)
		case "||":
			return s.condition(e.X) || s.condition(e.Y)
		case "=", "==", "!=":
			return s.matches(s.pattern(y), s.literal(x)) == (operator != "!=")
		default:
			return compare(s.literal(x), operator, s.literal(y))
		}
	}
	return false
}

func (s *shell) holds(operator, operand string) bool {
	switch operator {
	case "-z", "-n":
		return operand == "" == (operator == "-z")
	case "-e", "-f", "-d", "-r", "-s", "-x":
		inner, found := s.inside(operand)
		kind, exists := s.files.Kind(inner)
		return found && exists && (operator != "-f" || kind == 0) && (operator != "-d" || kind == fs.ModeDir)
	}
	return false
}

// compare takes an unknown text to equal no other, and an unknown number, which is mostly Java's version, to be the greater.
func compare(x, operator, y string) bool {
	a, errA := strconv.Atoi(x)
	b, errB := strconv.Atoi(y)
	order := cmp.Compare(a, b)
	if errA != nil || errB != nil {
		order = strings.Compare(x, y) // Unknown sorts last
	}
	switch operator {
	case "=", "==", "-eq":
		return order == 0
	case "!=", "-ne":
		return order != 0
	case "-gt", ">":
		return order > 0
	case "-ge":
		return order >= 0
	case "-lt", "<":
		return order < 0
	}
	return operator == "-le" && order <= 0
}
