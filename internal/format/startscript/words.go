package startscript

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// piece is a part of a word. Quoted text is neither split nor a pattern.
type piece struct {
	text   string
	quoted bool
	// starts says that a new field starts here, as for each item of "$@".
	starts bool
}

func (s *shell) pieces(parts []syntax.WordPart, quoted bool) (pieces []piece) {
	for _, part := range parts {
		values := []string{Unknown}
		switch p := part.(type) {
		case *syntax.Lit:
			pieces = append(pieces, unescape(p.Value, quoted)...)
			continue
		case *syntax.SglQuoted:
			pieces = append(pieces, piece{text: p.Value, quoted: true})
			continue
		case *syntax.DblQuoted:
			if pieces = append(pieces, s.pieces(p.Parts, true)...); len(p.Parts) == 0 {
				pieces = append(pieces, piece{quoted: true})
			}
			continue
		case *syntax.ParamExp:
			values = s.parameter(p)
		case *syntax.CmdSubst:
			sub := s.subshell()
			sub.out, sub.captured = new(strings.Builder), true
			sub.runAll(p.Stmts)
			values[0] = strings.TrimRight(sub.out.String(), "\n")
		}
		for i, value := range values {
			if s.text += len(value) + 16; !s.spent() {
				pieces = append(pieces, piece{value, quoted, i > 0})
			}
		}
	}
	return pieces
}

func unescape(text string, quoted bool) (pieces []piece) {
	for {
		before, after, found := strings.Cut(text, `\`)
		if pieces = append(pieces, piece{text: before, quoted: quoted}); !found || after == "" {
			return pieces
		}
		if quoted && !strings.Contains("$`\"\\", after[:1]) {
			pieces = append(pieces, piece{text: `\`, quoted: true})
		}
		pieces, text = append(pieces, piece{text: after[:1], quoted: true}), after[1:]
	}
}

// literal expands a word into one text, as an assignment does.
func (s *shell) literal(w *syntax.Word) string {
	return s.spell(w, func(p piece) string { return p.text })
}

func (s *shell) pattern(w *syntax.Word) string { return s.spell(w, piece.pattern) }

func (p piece) pattern() string {
	if p.quoted {
		return pattern.QuoteMeta(p.text, 0)
	}
	return p.text
}

func (s *shell) spell(w *syntax.Word, spelling func(piece) string) string {
	if w == nil {
		return ""
	}
	var text strings.Builder
	for _, p := range s.pieces(w.Parts, false) {
		if p.starts {
			text.WriteByte(' ')
		}
		text.WriteString(spelling(p))
	}
	return text.String()
}

func (s *shell) join(values []string) string {
	text := strings.Join(values, " ")
	s.text += len(text)
	return text
}

// fields expands words into a command's arguments.
func (s *shell) fields(words ...*syntax.Word) (fields []string) {
	var text, glob strings.Builder
	open, isGlob := false, false
	end := func() {
		var matches []string
		if isGlob {
			matches = s.glob(glob.String())
		}
		if fields = append(fields, matches...); open && matches == nil {
			fields = append(fields, text.String())
		}
		text.Reset()
		glob.Reset()
		open, isGlob = false, false
	}
	for _, w := range words {
		if w == nil {
			continue
		}
		for _, p := range s.pieces(w.Parts, false) {
			parts := []string{p.text}
			if !p.quoted {
				parts = blanks.Split(p.text, -1)
			}
			for i, part := range parts {
				if s.text += 16; i > 0 || p.starts {
					end()
				}
				text.WriteString(part)
				glob.WriteString(piece{text: part, quoted: p.quoted}.pattern())
				open, isGlob = open || p.quoted || part != "", isGlob || !p.quoted && strings.ContainsAny(part, "*?")
			}
		}
		end()
	}
	return fields
}

var blanks = regexp.MustCompile(`[ \t\n]+`)

func (s *shell) glob(glob string) (matches []string) {
	if inner, found := s.inside(glob); found && !s.spent() {
		s.steps += mostSteps / 1000
		for _, name := range s.files.Glob(inner) {
			matches = append(matches, path.Join(Root, name))
			s.text += len(name)
		}
	}
	return matches
}

// matcher returns a test for a shell's pattern. Each use counts towards the bounds.
func (s *shell) matcher(glob string) func(text string) bool {
	expression, err := pattern.Regexp(glob, pattern.EntireString)
	compiled, compileErr := regexp.Compile(expression)
	return func(text string) bool {
		s.text += (1 + len(text)/8) * (1 + len(glob)/8)
		return err == nil && compileErr == nil && !s.spent() && compiled.MatchString(text)
	}
}

func (s *shell) matches(glob, text string) bool { return s.matcher(glob)(text) }

func (s *shell) variable(name string) []string {
	position, err := strconv.Atoi(name)
	switch {
	case name == "@", name == "*":
		return s.args
	case name == "#":
		return []string{strconv.Itoa(len(s.args))}
	case name == "?":
		return []string{"0"}
	case name == "0", name == "BASH_SOURCE":
		return []string{s.name}
	case name == "PWD":
		return []string{s.dir}
	case err == nil && position > 0 && position <= len(s.args):
		return s.args[position-1 : position]
	}
	return s.vars[name]
}

func (s *shell) parameter(p *syntax.ParamExp) []string {
	if p.Param == nil || p.Excl || p.Slice != nil {
		return []string{Unknown}
	}
	name := p.Param.Value
	values := s.variable(name)
	index, _ := p.Index.(*syntax.Word)
	isList := name == "@" || name == "*" || index != nil && (index.Lit() == "@" || index.Lit() == "*")
	switch value := s.join(values); {
	case p.Length && isList:
		return []string{strconv.Itoa(len(values))}
	case p.Length:
		return []string{strconv.Itoa(len(value))}
	case p.Repl != nil && s.matches("*"+s.pattern(p.Repl.Orig)+"*", value):
		return []string{Unknown}
	case p.Exp != nil:
		return s.operate(p.Exp, name, values)
	case isList:
		return values
	case len(values) == 0:
		return []string{""}
	}
	return values[:1]
}

func (s *shell) operate(e *syntax.Expansion, name string, values []string) []string {
	value, operator := s.join(values), e.Op.String()
	isSet := value != "" || len(values) > 0 && operator[0] != ':'
	switch strings.TrimPrefix(operator, ":") {
	case "-", "=":
		if !isSet {
			value = s.literal(e.Word)
		}
		if strings.HasSuffix(operator, "=") {
			s.vars[name] = []string{value}
		}
	case "+":
		if value = ""; isSet {
			value = s.literal(e.Word)
		}
	case "#", "##", "%", "%%":
		value = trim(value, operator, s.matcher(s.pattern(e.Word)))
	}
	return []string{value}
}

// trim drops the shortest prefix (#) or suffix (%) that matches or, with the operator doubled, the longest.
func trim(value, operator string, matches func(string) bool) string {
	for n := range len(value) + 1 {
		if len(operator) == 2 {
			n = len(value) - n
		}
		if operator[0] == '#' && matches(value[:n]) {
			return value[n:]
		} else if operator[0] == '%' && matches(value[len(value)-n:]) {
			return value[:len(value)-n]
		}
	}
	return value
}
