package crash

import (
	"cmp"
	"encoding/json"
	"errors"
	"html"
	"maps"
	"slices"
	"strings"
)

// A trace in a JSON log line has its line breaks and quotes escaped.
var unescape = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t", `\"`, `"`, `\/`, "/",
	`\u003c`, "<", `\u003e`, ">", `\u0027`, "'")

// splitLines returns the lines of a log as the runtime printed them, without
// what a terminal, a JSON logger or a server's error page has made of them.
func splitLines(text string) []string {
	p := patterns()
	var lines []string
	for line := range strings.FieldsFuncSeq(withJSONTraces(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.Contains(line, "\x1b") {
			line = p.colour.ReplaceAllString(line, "")
		}
		if strings.Contains(line, `\n\tat `) || strings.HasPrefix(line, `{"`) {
			line = unescape.Replace(line)
		}
		if strings.ContainsAny(line, "<&") {
			line = html.UnescapeString(p.inlineTag.ReplaceAllString(p.blockTag.ReplaceAllString(line, "\n"), ""))
		}
		// Web pages indent with no-break spaces.
		for part := range strings.SplitSeq(strings.ReplaceAll(line, "\u00a0", " "), "\n") {
			if part = strings.TrimSpace(part); strings.HasSuffix(part, ")") && p.bareFrame.MatchString(part) {
				part = "at " + part
			}
			if part != "" {
				lines = append(lines, part)
			}
		}
	}
	return lines
}

// withJSONTraces puts after each JSON value the throwables that it holds field by field, as the runtime prints them.
func withJSONTraces(text string) string {
	if !strings.Contains(text, `Error"`) && !strings.Contains(text, `Exception"`) {
		return text
	}
	var out strings.Builder
	for {
		at := patterns().jsonObject.FindStringIndex(text)
		if at == nil {
			return out.String() + text
		}
		var value any
		decoder := json.NewDecoder(strings.NewReader(text[at[0]:]))
		err := decoder.Decode(&value)
		end := at[0] + int(decoder.InputOffset())
		if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
			end = at[0] + max(1, int(syntax.Offset)-1)
		} else if err != nil {
			end = len(text)
		}
		out.WriteString(text[:end])
		printThrowables(&out, value)
		text = text[end:]
	}
}

// printThrowables finds them by their shape, since every logger has its own names for the fields.
func printThrowables(out *strings.Builder, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			printThrowables(out, item)
		}
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		for _, key := range keys {
			if name, _ := value[key].(string); patterns().throwableName.MatchString(name) && method(value) == "" {
				// The message of error.type is error.message.
				message := field(value, key[:strings.LastIndexAny(key, "._")+1]+"message", "localizedMessage")
				out.WriteString("\n" + strings.TrimSuffix(name+": "+message, ": ") + "\n")
				for _, key := range keys {
					printFrames(out, value[key])
				}
				break
			}
		}
		for _, key := range keys {
			printThrowables(out, value[key])
		}
	}
}

func printFrames(out *strings.Builder, value any) {
	frames, _ := value.([]any)
	for _, item := range frames {
		if frame, _ := item.(map[string]any); method(frame) != "" {
			out.WriteString("at " + field(frame, "class", "className", "declaringClass") + "." + method(frame) + "()\n")
		}
	}
}

func method(frame map[string]any) string { return field(frame, "method", "methodName") }

func field(object map[string]any, keys ...string) (text string) {
	for _, key := range keys {
		value, _ := object[key].(string)
		text = cmp.Or(text, value)
	}
	return text
}
