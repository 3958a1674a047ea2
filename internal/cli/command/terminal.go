package command

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// terminal is what is known about the far end of a stream.
type terminal struct {
	present bool
	// escapes says that it understands ANSI sequences.
	escapes bool
	width   int
}

func terminalOf(w io.Writer) terminal {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return terminal{}
	}
	width, _, _ := term.GetSize(int(file.Fd())) // zero wraps nothing
	return terminal{present: true, escapes: os.Getenv("TERM") != "dumb" && enableEscapes(file), width: width}
}

func addColorFlag(f group) *string {
	return f.choice("color", "`WHEN` to use colour", "auto", "always", "never")
}

func (t terminal) palette(when string) prose.Palette {
	return when == "always" || when == "auto" && prose.Palette(t.escapes && os.Getenv("NO_COLOR") == "")
}

// progress shows that a long scan is alive: on one line that a terminal
// redraws, or on a new line now and then in a log.
type progress struct {
	w       io.Writer
	redraw  bool
	mu      sync.Mutex
	text    string
	drawn   bool
	stopped bool
}

func startProgress(w io.Writer) *progress {
	p := &progress{w: w, redraw: terminalOf(w).escapes, text: "opening the inputs"}
	delay, interval := 20*time.Second, 20*time.Second
	if p.redraw {
		delay, interval = 500*time.Millisecond, 100*time.Millisecond
	}
	go func() {
		start := time.Now()
		for time.Sleep(delay); p.draw(time.Since(start)); {
			time.Sleep(interval)
		}
	}()
	return p
}

func (p *progress) update(stage cldoctor.Stage, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.text = string(stage); total > 1 {
		p.text += ", " + prose.Number(done) + " of " + prose.Number(total)
	}
}

const eraseLine = "\r\x1b[K"

func (p *progress) draw(elapsed time.Duration) (running bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.stopped:
		return false
	case p.redraw:
		fmt.Fprintf(p.w, "%s%s (%.1f s)\r", eraseLine, p.text, elapsed.Seconds())
		p.drawn = true
	default:
		fmt.Fprintf(p.w, "cldoctor: %s (%.0f s)\n", p.text, elapsed.Seconds())
	}
	return true
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn && !p.stopped {
		fmt.Fprint(p.w, eraseLine)
	}
	p.stopped = true
}
