package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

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
		*l = l.With(ParseLaunch(SplitArguments(text)))
	}
	// What the config starts is what to check, unless the command line says.
	if c := b.configured(b.Config.Settings); len(l.Inputs)+len(l.ClassPath)+len(l.ModulePath) == 0 && b.BuildInfo == nil {
		l.Inputs, l.ClassPath, l.ModulePath = c.Inputs, c.ClassPath, c.ModulePath
	}
}

func (b *Builder) configured(s config.Settings) Launch {
	return ParseLaunch(s.JVMOptions).Relocated(b.Config.Relocate)
}

// launchOf joins the command line, the config's options and those of the build.
func (b *Builder) launchOf(p *Plan) Launch {
	l := b.Launch.With(b.configured(p.Settings))
	if b.BuildInfo == nil {
		return l
	}
	return l.With(ParseLaunch(b.BuildInfo.JVMOptions).Relocated(func(name string) string {
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(b.BuildInfo.BuildFile), name)
		}
		if !Exists(name) { // a build may name what only the server has
			p.Notef("%s in the build's JVM options is left out, since it is not on this machine", name)
			return ""
		}
		return name
	}))
}

// SplitArguments splits an argument file as the java launcher does.
func SplitArguments(text string) []string {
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
