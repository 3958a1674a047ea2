package main

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// history is what NativeScript's typings say about a class of the SDK.
type history struct {
	// since is its first level; removed is the first without it, or zero.
	since, removed int
	// members has the first level that is given for each shape, or zero if none is.
	members map[shape]int
}

// shape is as much of a member as the typings keep: they do not tell an int from a long.
type shape struct {
	name string
	// arity is -1 for a field.
	arity int
}

func shapeOf(m model.Member) shape {
	if !code.IsMethod(m.Desc) {
		return shape{m.Name.String(), -1}
	}
	return shape{m.Name.String(), len(code.ParseDescriptor(m.Desc.String()).Params)}
}

func (h *history) note(declaration string, since int) {
	match := memberStart.FindStringSubmatch(declaration)
	if match == nil {
		return
	}
	s := shape{match[1], -1}
	if s.name == "constructor" {
		s.name = "<init>"
	}
	if match[2] == "(" {
		s.arity = len(parameterName.FindAllString(declaration, -1))
	}
	if known := h.members[s]; known == 0 || since != 0 && since < known {
		h.members[s] = since
	}
}

var (
	sinceComment   = regexp.MustCompile(`^/\*\*.*@since (\d+)`)
	removedComment = regexp.MustCompile(`^/\*\*.*Removed in API (\d+)`)
	memberStart    = regexp.MustCompile(`^public (?:static )?([\w$]+)(?:<[^(]*>)?([(:])`)
	parameterName  = regexp.MustCompile(`(?:\(|, )[\w$]+: `)
	classLiteral   = regexp.MustCompile(`^public static class: java\.lang\.Class<([\w.]+)`)
)

func readTypings(path string) (map[model.Name]*history, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	classes := map[model.Name]*history{}
	current, comment := &history{members: map[shape]int{}}, history{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch match := classLiteral.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "/**"):
			comment = history{since: number(sinceComment, line), removed: number(removedComment, line)}
			continue
		case strings.HasPrefix(line, "*"):
			continue
		case strings.HasPrefix(line, "export class "), strings.HasPrefix(line, "export abstract class "):
			current = &history{since: max(comment.since, platform.OldestAndroid), removed: comment.removed, members: map[shape]int{}}
		case match != nil:
			classes[binaryName(match[1])] = current
		case strings.HasPrefix(line, "public "):
			current.note(line, comment.since)
		}
		comment = history{}
	}
	return classes, nil
}

func number(pattern *regexp.Regexp, line string) int {
	match := pattern.FindStringSubmatch(line)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1]) // the pattern has only digits
	return n
}

// binaryName turns java.util.Map.Entry into java/util/Map$Entry. No package of the SDK has a capital.
func binaryName(dotted string) model.Name {
	at := max(0, strings.IndexFunc(dotted, func(r rune) bool { return 'A' <= r && r <= 'Z' }))
	return model.ClassName(dotted[:at] + strings.ReplaceAll(dotted[at:], ".", "$"))
}
