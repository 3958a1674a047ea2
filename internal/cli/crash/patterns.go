package crash

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type patternSet struct {
	throwables map[string]throwable
	// known finds one of the throwables, and anyThrowable the head of any trace.
	known, anyThrowable *regexp.Regexp
	frame, loadingFrame *regexp.Regexp
	// bareFrame is a frame without its "at", as Tomcat's error page has it.
	bareFrame                   *regexp.Regexp
	colour, blockTag, inlineTag *regexp.Regexp
	jsonObject, throwableName   *regexp.Regexp
	javaMethod                  *regexp.Regexp
	// verifiedMethod and declaration find a VerifyError's location and ART's "appears in".
	verifiedMethod, declaration *regexp.Regexp
}

// patterns are compiled on first use, so that other commands do not pay for them.
// Log collectors put all sorts of things in front of a line, so none is anchored there.
var patterns = sync.OnceValue(func() *patternSet {
	all := throwables()
	names := strings.Join(slices.Sorted(maps.Keys(all)), "|")
	const javaType = `[\pL\pN_$.]+(?:\[\])*`
	return &patternSet{
		throwables:   all,
		known:        regexp.MustCompile(`\b(?:java\.(?:lang|util)\.(?:module\.)?)?(` + names + `)\b(?::[ \t]*)?`),
		anyThrowable: regexp.MustCompile(`\w\.[A-Z][\w$]*(?:Exception|Error|Throwable)(?::|$)`),
		frame:        regexp.MustCompile(`(?:^|\s)at\s+(?:[^\s(/$]*/){0,2}([^\s(]+\.[^\s(./]+)\s?\(`),
		loadingFrame: regexp.MustCompile(`^(?:java|jdk|sun|dalvik)\.|\.(?:load|find|define)Class\w*$|Class[lL]oader[\w$]*\.[^.]+$`),
		colour:       regexp.MustCompile(`\x1b\[[0-9;]*m`),
		bareFrame:    regexp.MustCompile(`^[^\s(]+\.[^\s(./]+\((?:[^\s():]+:\d+|Native Method|Unknown Source)\)$`),
		// Only tags are listed, since <init> and Class<p.A> are text.
		blockTag:       regexp.MustCompile(`(?i)</?(?:p|pre|br|hr|div|h[1-6]|title|t[dhr]|li|body|html)(?:\s[^<>]*)?/?>`),
		inlineTag:      regexp.MustCompile(`</?(?:span|code|strong|em|font)(?:\s[^<>]*)?>|</?b>|<a\s[^<>]*>|</a>`),
		jsonObject:     regexp.MustCompile(`\{\s*"`),
		throwableName:  regexp.MustCompile(`^[\w.]+\.[\w$]*(?:Exception|Error|Throwable)$`),
		javaMethod:     regexp.MustCompile(`(` + javaType + `) ([\pL\pN_$./<>-]+)\(((?:` + javaType + `(?:, ?)?)*)\)(['" ]|$)`),
		verifiedMethod: regexp.MustCompile(`(` + qualified + `)\.(` + memberName + `)` + descriptor + `(?: @\d+:| failed to verify)`),
		declaration:    regexp.MustCompile(`\(declaration of '([^']+)' appears in ([^)]+)\)`),
	}
})
