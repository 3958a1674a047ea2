package jvm

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

// launch is the command line with its @files read.
type launch struct {
	inputs, classPath, modulePath, bootPath []string
	entries                                 []string
	// modules are the roots of module resolution; with none, every module is one.
	modules []string
	// opened has values of --add-exports and --add-opens: module/package=target.
	opened []string
}

func (b *builder) readCommandLine() {
	l := &b.launch
	l.entries = slices.Clone(b.Entries)
	for _, list := range b.ClassPath {
		l.classPath = append(l.classPath, splitClassPath(list)...)
	}
	for _, list := range b.ModulePath {
		l.modulePath = append(l.modulePath, splitList(list)...)
	}
	for _, input := range b.Inputs {
		path, isArgFile := strings.CutPrefix(input, "@")
		if !isArgFile || exists(input) {
			l.inputs = append(l.inputs, input)
			continue
		}
		text, err := textfile.Read(path)
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		if err != nil {
			b.fail(path, err)
		}
		l.read(splitArguments(text))
	}
}

// grants returns the opened packages as module/package.
func (l *launch) grants() []string {
	var grants []string
	for _, option := range l.opened {
		if grant, targets, _ := strings.Cut(option, "="); targets != "" && strings.Contains(grant, "/") {
			grants = append(grants, grant)
		}
	}
	return grants
}

// splitClassPath gives an empty element java's meaning, the working directory.
func splitClassPath(list string) []string {
	paths := filepath.SplitList(list)
	for i, path := range paths {
		if path == "" {
			paths[i] = "."
		}
	}
	return paths
}

func splitList(list string) []string {
	return slices.DeleteFunc(filepath.SplitList(list), func(path string) bool { return path == "" })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// read takes the options of a java command that bear on class loading. A file
// may also be a bare list of inputs.
func (l *launch) read(args []string) {
	var own launch
	for len(args) > 0 {
		option, value, joined := strings.Cut(args[0], "=")
		word := args[0]
		args = args[1:]
		if !joined && takesValue(option) && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		if isLast := own.take(word, option, value); isLast {
			break
		}
	}
	l.inputs = append(l.inputs, own.inputs...)
	l.classPath = append(l.classPath, own.classPath...)
	l.modulePath = append(l.modulePath, own.modulePath...)
	l.bootPath = append(l.bootPath, own.bootPath...)
	l.entries = append(l.entries, own.entries...)
	l.modules = append(l.modules, own.modules...)
	l.opened = append(l.opened, own.opened...)
}

func takesValue(option string) bool {
	switch option {
	case "-cp", "-classpath", "--class-path", "--classpath", "-p", "--module-path", "-jar", "-m", "--module",
		"--add-modules", "--add-exports", "--add-opens", "--add-reads", "--limit-modules", "--patch-module",
		"--upgrade-module-path", "--enable-native-access", "--source":
		return true
	}
	return false
}

// take reports whether what follows the word belongs to the program.
func (l *launch) take(word, option, value string) (isLast bool) {
	switch option {
	case "-cp", "-classpath", "--class-path", "--classpath":
		l.classPath = splitClassPath(value)
	case "-p", "--module-path":
		l.modulePath = splitList(value)
	case "--add-modules":
		l.modules = append(l.modules, strings.Split(value, ",")...)
	case "--add-exports", "--add-opens":
		l.opened = append(l.opened, value)
	case "-jar":
		l.inputs, l.classPath = append(l.inputs, value), nil
		return true
	case "-m", "--module":
		module, class, _ := strings.Cut(value, "/")
		l.modules = append(l.modules, module)
		if class != "" {
			l.entries = append(l.entries, class)
		}
		return true
	default:
		return l.takeWord(word)
	}
	return false
}

func (l *launch) takeWord(word string) (isMainClass bool) {
	if list, found := strings.CutPrefix(word, "-Xbootclasspath/a:"); found {
		l.bootPath = append(l.bootPath, splitList(list)...)
	}
	switch {
	case strings.HasPrefix(word, "-"):
	case len(l.classPath)+len(l.modulePath) > 0 && !strings.ContainsAny(word, `/\*:;`) && !hasSuffixFold(word, ".jar"):
		l.entries = append(l.entries, word)
		return true
	default:
		l.inputs = append(l.inputs, splitList(word)...)
	}
	return false
}

// splitArguments splits an argument file as the java launcher does.
func splitArguments(text string) []string {
	var args []string
	for text = strings.TrimLeft(text, blanks); text != ""; text = strings.TrimLeft(text, blanks) {
		var arg strings.Builder
		text = readArgument(&arg, text)
		if arg.Len() > 0 {
			args = append(args, arg.String())
		}
	}
	return args
}

const blanks = " \t\f\r\n"

func readArgument(arg *strings.Builder, text string) (rest string) {
	for text != "" && strings.IndexByte(blanks, text[0]) < 0 {
		switch c := text[0]; c {
		case '#':
			arg.Reset() // the launcher drops the word that a comment starts in
			_, rest, _ = strings.Cut(text, "\n")
			return rest
		case '"', '\'':
			text = readQuoted(arg, text[1:], c)
		default:
			arg.WriteByte(c)
			text = text[1:]
		}
	}
	return text
}

func readQuoted(arg *strings.Builder, text string, quote byte) (rest string) {
	for text != "" && text[0] != '\n' && text[0] != '\r' {
		c := text[0]
		text = text[1:]
		switch {
		case c == quote:
			return text
		case c != '\\' || text == "":
			arg.WriteByte(c)
		case text[0] == '\n' || text[0] == '\r':
			text = strings.TrimLeft(text, blanks)
		default:
			arg.WriteByte(unescape(text[0]))
			text = text[1:]
		}
	}
	return text
}

func unescape(c byte) byte {
	if i := strings.IndexByte("nrtf", c); i >= 0 {
		return "\n\r\t\f"[i]
	}
	return c
}
