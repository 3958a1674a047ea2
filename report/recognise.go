package report

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A shape is how a format starts and ends, in this release and in earlier ones.
type shape struct{ start, lastLine *regexp.Regexp }

var shapes = sync.OnceValue(func() (shapes []shape) {
	const verdict = `(?:no (?:conflicts found|new findings|findings in|errors or warnings)|(?:nothing )?added or made worse|[\d,]+ (?:error|warning)).*`
	for _, patterns := range [][2]string{
		{`(?:(?:\w+ )?(?:error|warning|note)\[|checked |not shown: |stale: |problem: |[\w ]+ error \()`, verdict},
		{`\{\s*"schema":\s*\d+,\s*(?:"version":\s*"[^"]*",\s*)?"complete":\s*\w+,\s*"deployables":`, `.*\}`},
		{`\{\s*"\$schema":\s*"[^"]*sarif[^"]*",[^\[]*\[\s*\{[^\[]*"driver":\s*\{\s*"name":\s*"cldoctor"`, `.*\}`},
		{`<!doctype html>(?s:.*)<title>cldoctor: `, `</html>`},
		{`## cldoctor: `, `(?:Checked |- \*\*).*`},
		{`\[\s*(?:\]|\{\s*"description":.*,\s*"check_name":\s*"[^"]*",\s*"fingerprint":\s*"[0-9a-f]{16}")`, `.*\]`},
		{`(?:::\w+ [^:]*title=cldoctor|cldoctor: |[\w ]+ error \()`, `cldoctor: ` + verdict},
	} {
		shapes = append(shapes, shape{regexp.MustCompile(`^` + patterns[0]), regexp.MustCompile(`^` + patterns[1] + `$`)})
	}
	return shapes
})

// Recognise reports whether a text is a report in one of the Formats, with nothing in front of it or after it.
func Recognise(text string) bool {
	const longestStart = 64 << 10
	text = strings.TrimSpace(text)
	start, lastLine := text[:min(len(text), longestStart)], text[strings.LastIndexByte(text, '\n')+1:]
	return slices.ContainsFunc(shapes(), func(s shape) bool { return s.start.MatchString(start) && s.lastLine.MatchString(lastLine) })
}
