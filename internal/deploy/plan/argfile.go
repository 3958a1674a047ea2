package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

// Launch is the command line with its @files read.
type Launch struct {
	Inputs, ClassPath, ModulePath, BootPath []string
	Entries                                 []string
	// Modules are the roots of module resolution; with none, every module is one.
	Modules []string
	// opened has values of --add-exports and --add-opens: module/package=target.
	opened []string
}

func (b *Builder) readCommandLine() {
	l := &b.Launch
	l.Entries = slices.Clone(b.Entries)
	for _, list := range b.ClassPath {
		l.ClassPath = append(l.ClassPath, splitClassPath(list)...)
	}
	for _, list := range b.ModulePath {
		l.ModulePath = append(l.ModulePath, SplitList(list)...)
	}
	for _, input := range b.Inputs {
		path, isArgFile := strings.CutPrefix(input, "@")
		if !isArgFile || Exists(input) {
			l.Inputs = append(l.Inputs, input)
			continue
		}
		text, err := textfile.Read(path)
		if err != nil {
			b.Fail(path, err)
		}
		l.read(splitArguments(text))
	}
}

// Grants returns the opened packages as module/package.
func (l *Launch) Grants() []string {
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

// SplitList splits a list of paths, and drops the empty ones.
func SplitList(list string) []string {
	return slices.DeleteFunc(filepath.SplitList(list), func(path string) bool { return path == "" })
}

// read takes the options of a java command that bear on class loading. A file
// may also be a bare list of inputs.
func (l *Launch) read(args []string) {
	var own Launch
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
	l.Inputs = append(l.Inputs, own.Inputs...)
	l.ClassPath = append(l.ClassPath, own.ClassPath...)
	l.ModulePath = append(l.ModulePath, own.ModulePath...)
	l.BootPath = append(l.BootPath, own.BootPath...)
	l.Entries = append(l.Entries, own.Entries...)
	l.Modules = append(l.Modules, own.Modules...)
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
func (l *Launch) take(word, option, value string) (isLast bool) {
	switch option {
	case "-cp", "-classpath", "--class-path", "--classpath":
		l.ClassPath = splitClassPath(value)
	case "-p", "--module-path":
		l.ModulePath = SplitList(value)
	case "--add-modules":
		l.Modules = append(l.Modules, strings.Split(value, ",")...)
	case "--add-exports", "--add-opens":
		l.opened = append(l.opened, value)
	case "-jar":
		l.Inputs, l.ClassPath = append(l.Inputs, value), nil
		return true
	case "-m", "--module":
		module, class, _ := strings.Cut(value, "/")
		l.Modules = append(l.Modules, module)
		if class != "" {
			l.Entries = append(l.Entries, class)
		}
		return true
	default:
		return l.takeWord(word)
	}
	return false
}

func (l *Launch) takeWord(word string) (isMainClass bool) {
	if list, found := strings.CutPrefix(word, "-Xbootclasspath/a:"); found {
		l.BootPath = append(l.BootPath, SplitList(list)...)
	}
	switch {
	case strings.HasPrefix(word, "-"):
	case len(l.ClassPath)+len(l.ModulePath) > 0 && !strings.ContainsAny(word, `/\*:;`) && !archive.HasExtension(word, ".jar"):
		l.Entries = append(l.Entries, word)
		return true
	default:
		l.Inputs = append(l.Inputs, SplitList(word)...)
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
