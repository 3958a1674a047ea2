package main

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// history is what NativeScript's typings say about a class of the SDK.
type history struct {
	// since is its first level; removed is the first without it, or zero.
	since, removed int
	// grown is the last level that added a member.
	grown int
}

var (
	sinceComment   = regexp.MustCompile(`^/\*\*.*@since (\d+)`)
	removedComment = regexp.MustCompile(`^/\*\*.*Removed in API (\d+)`)
	classLiteral   = regexp.MustCompile(`^public static class: java\.lang\.Class<([\w.]+)`)
)

func readTypings(path string) (map[model.Name]*history, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	classes := map[model.Name]*history{}
	current, comment := &history{}, history{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch match := classLiteral.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "/**"):
			comment = history{since: number(sinceComment, line), removed: number(removedComment, line)}
			continue
		case strings.HasPrefix(line, "*"):
			continue
		case strings.HasPrefix(line, "export class "), strings.HasPrefix(line, "export abstract class "):
			current = &history{since: max(comment.since, platform.OldestAndroid), removed: comment.removed}
		case match != nil:
			classes[binaryName(match[1])] = current
		case strings.HasPrefix(line, "public "):
			current.grown = max(current.grown, comment.since)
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
