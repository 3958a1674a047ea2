// Package crash reads stack traces of the JVM and of ART, and finds the conflict
// behind each class-loading error in them.
package crash

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// Crash is a throwable that a class conflict can cause. Classes have their binary names.
type Crash struct {
	// Throws is the throwable's simple name.
	Throws  string `json:"throws"`
	Message string `json:"message"`
	// Class is the one at fault, where the message names it.
	Class string `json:"class,omitempty"`
	// Member is m(I)V or f:I, or a name alone where the message has no more.
	Member string `json:"member,omitempty"`
	// At is the innermost method of the trace that is not busy loading a class.
	At string `json:"at,omitempty"`
	// LoadedFrom is where the runtime says that it found Class.
	LoadedFrom string `json:"loaded_from,omitempty"`

	symptom symptom
	// other is a second class in the message, and pkg a package named instead of a class.
	other, pkg string
	// frames are "p.C.method", from At outwards.
	frames []string
}

const (
	maxMessage = 4 << 10
	maxFrames  = 64
	// maxDetails is how far below a VerifyError its location and reason may be.
	maxDetails = 8
)

// Parse returns the distinct class-loading errors in a text, in the order of
// their appearance. isTrace says that the text has a stack trace of any kind.
func Parse(text string) (crashes []Crash, isTrace bool) {
	lines := splitLines(text)
	for i, line := range lines {
		isTrace = isTrace || namesThrowable(line)
		crashes = append(crashes, crashesOn(line, lines[i+1:])...)
	}
	crashes = distinct(append(crashes, springBootAnalyses(lines)...))
	return crashes, isTrace || len(crashes) > 0
}

// mayNameThrowable spares the patterns most lines of a log.
func mayNameThrowable(line string) bool {
	return strings.Contains(line, "Error") || strings.Contains(line, "Exception") || strings.Contains(line, "Throwable")
}

func namesThrowable(line string) bool {
	return mayNameThrowable(line) && patterns().anyThrowable.MatchString(line) && !patterns().frame.MatchString(line)
}

// crashesOn reads one line, where a wrapper's message may quote several throwables.
func crashesOn(line string, below []string) []Crash {
	if !mayNameThrowable(line) {
		return nil
	}
	var crashes []Crash
	matches := patterns().known.FindAllStringSubmatchIndex(line, -1)
	for i, match := range matches {
		end := len(line)
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		hasMessage := strings.Contains(line[match[3]:match[1]], ":")
		if !hasMessage && match[1] < len(line) {
			continue // a mention in a sentence or a frame
		}
		c := Crash{Throws: line[match[2]:match[3]], Message: prose.Clip(strings.TrimSpace(line[match[1]:end]), maxMessage)}
		// Only the last can own the lines below.
		var details string
		if i == len(matches)-1 {
			c.frames, details = framesOf(below)
		}
		if c.read(details) {
			crashes = append(crashes, c)
		}
	}
	return crashes
}

// framesOf returns the frames below a throwable, and the lines in front of them.
func framesOf(lines []string) (frames []string, details string) {
	const longestDetails, longestTrace = 64, 256
	started := false
	for i, line := range lines[:min(len(lines), longestTrace)] {
		line = prose.Clip(line, maxMessage)
		match := patterns().frame.FindStringSubmatch(line)
		switch {
		case match != nil:
			started = true
			if len(frames) < maxFrames && (len(frames) > 0 || !patterns().loadingFrame.MatchString(match[1])) {
				frames = append(frames, match[1])
			}
		case started, i > longestDetails, namesThrowable(line):
			return frames, details
		case i < maxDetails:
			details += "\n" + line
		}
	}
	return frames, details
}

// distinct drops repetitions, and the throwables that only echo another.
func distinct(crashes []Crash) []Crash {
	type key struct{ throws, class, member, other, message string }
	var kept []Crash
	position, blamed, initialising := map[key]int{}, map[string]bool{}, map[string]bool{}
	for _, c := range crashes {
		k := key{c.Throws, c.Class, c.Member, c.other, ""}
		if c.Class == "" {
			k.message = c.Message
		}
		at, repeated := position[k]
		switch {
		case repeated && len(c.frames) > 0:
			// A cause is printed after the wrappers that quote it, and has the true frames.
			kept[at] = c
		case !repeated && (!isReflective(c.Throws) || !blamed[c.Class]):
			position[k], kept = len(kept), append(kept, c)
		}
		if !isReflective(c.Throws) {
			blamed[c.Class] = true
		}
		for _, frame := range c.frames {
			if class, is := strings.CutSuffix(frame, ".<clinit>"); is && (c.symptom != failedInitialiser || c.Class != class) {
				initialising[class] = true
			}
		}
	}
	return slices.DeleteFunc(kept, func(c Crash) bool { return c.symptom == failedInitialiser && initialising[c.Class] })
}

func isReflective(throws string) bool {
	return throws == "ClassNotFoundException" || throws == "NoSuchMethodException" || throws == "NoSuchFieldException"
}

// springBootAnalyses reads the reports that Spring Boot prints in place of a NoSuchMethodError.
func springBootAnalyses(lines []string) []Crash {
	var crashes []Crash
	var frames []string
	for i := 1; i < len(lines); i++ {
		switch heading, line := lines[i-1], prose.Clip(lines[i], maxMessage); {
		case strings.HasSuffix(heading, "The attempt was made from the following location:"):
			frames = nil
			if match := patterns().frame.FindStringSubmatch("at " + line[strings.LastIndexAny(line, " \t")+1:]); match != nil {
				frames = match[1:]
			}
		case strings.HasSuffix(heading, "The following method did not exist:"):
			if c := (Crash{Throws: "NoSuchMethodError", Message: line, frames: frames}); c.read("") {
				crashes = append(crashes, c)
			}
		}
	}
	return crashes
}
