package display

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
)

// Text is the display for people: plain lines, fit for a log.
type Text struct {
	Out   io.Writer
	Color bool
	// Title names the stack.
	Title string
	// Verbose lists the fields of new resources however long the plan is, and summarizes no change.
	Verbose bool

	mu      sync.Mutex
	working bool // whether any step was shown running
	// held are lines of progress that wait for pause to end, or for any other line.
	held  []byte
	pause *time.Timer
	// running holds the calls under way, and reminder is the timer that tells of long ones.
	running  map[callID]*call
	reminder *time.Timer
}

// page gathers lines, so that a long plan is one write.
type page struct {
	strings.Builder
	color bool
	// diff has the lines marked for a fenced diff in markdown.
	diff bool
	// verbose has even a very long change shown whole.
	verbose bool
}

func (p *page) line(c Color, format string, args ...any) {
	text := Clean(fmt.Sprintf(format, args...))
	if p.diff {
		p.WriteString(diffLines(c, unsigned(text)))
		return
	}
	if p.color {
		text = c.Paint(text)
	}
	p.WriteString(text + "\n")
}

// progressPause is the least time between two writes of progress. Each write wakes a
// terminal or a pipe's reader, and a large run has thousands of lines a second.
const progressPause = 25 * time.Millisecond

func (t *Text) write(fill func(*page)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hold(fill)
	t.flush()
}

// writeSoon is write, but lines that come in a rush go out together.
func (t *Text) writeSoon(fill func(*page)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.hold(fill); t.pause != nil {
		return
	}
	t.flush()
	t.pause = time.AfterFunc(progressPause, func() {
		t.write(func(*page) { t.pause = nil })
	})
}

func (t *Text) hold(fill func(*page)) {
	p := page{color: t.Color, verbose: t.Verbose}
	fill(&p)
	t.held = append(t.held, p.String()...)
}

func (t *Text) flush() {
	if len(t.held) > 0 {
		_, _ = t.Out.Write(t.held) // a closed pipe must not stop a run
		t.held = nil
	}
}

// Event implements Display.
func (t *Text) Event(e engine.Event) {
	v, label := VerbsOf(e.Action), labelOf(e)
	write := t.write
	if e.Type == engine.Started || e.Type == engine.Done {
		write = t.writeSoon
	}
	write(func(p *page) {
		t.follow(e)
		if e.Action != "" && e.Type != engine.Recovered && !t.working {
			t.working = true
			p.line(Plain, "")
		}
		switch e.Type {
		case engine.Started:
			p.line(Faint, "  %s %s  %s", v.Sign, label, v.Doing)
		case engine.Status:
			p.line(Faint, "  %s %s  %s", v.Sign, label, e.Text)
		case engine.Done:
			p.line(v.Color, "  %s %s  %s in %s", v.Sign, label, v.Done, brief(e.Elapsed))
		case engine.Failed:
			p.line(Red, "  ! %s  failed to %s after %s", label, e.Action, brief(e.Elapsed))
		case engine.Recovered:
			p.line(Plain, "Settled an earlier run's %s of %s: %s.", e.Action, label, e.Text)
		case engine.Notice:
			p.line(Yellow, "note: %s", e.Text)
		case engine.Printed:
			p.line(Plain, "program: %s", e.Text)
		}
	})
}

func labelOf(e engine.Event) string {
	switch {
	case e.Replacing && e.Action == plan.Create:
		return e.URN.Label() + " (new)"
	case e.Replacing:
		return e.URN.Label() + " (old)"
	}
	return e.URN.Label()
}

func brief(d time.Duration) time.Duration {
	if d < time.Second {
		return d.Round(time.Millisecond)
	}
	return d.Round(100 * time.Millisecond)
}

// End implements Display. The caller shows the error.
func (t *Text) End(e Ending) {
	t.write(func(p *page) {
		if clear(t.running); !e.Applied {
			return
		}
		if e.Err == nil && len(e.Outputs) > 0 && e.Mode == plan.Up {
			p.line(Bold, "\nOutputs:")
			for _, name := range e.Outputs.Keys() {
				p.line(Plain, "  %s: %s", name, show(e.Outputs[name]))
			}
		}
		tally := counts(e.Summary, "%d created", "%d updated", "%d replaced", "%d deleted")
		switch {
		case e.Err != nil:
			p.line(Bold, "\nStopped with %s.", tally)
		case e.Mode == plan.Refresh:
			p.line(Bold, "\nState now matches the cloud.")
		case e.Summary != plan.Summary{Same: e.Summary.Same}:
			p.line(Bold, "\nDone: %s.", tally)
		}
	})
}

// counts words a summary, with a format each for creates, updates, replacements and deletes.
func counts(s plan.Summary, formats ...string) string {
	var parts []string
	for i, n := range []int{s.Create, s.Update, s.Replace, s.Delete} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf(formats[i], n))
		}
	}
	if s.Same > 0 || len(parts) == 0 {
		parts = append(parts, fmt.Sprintf("%d unchanged", s.Same))
	}
	return strings.Join(parts, ", ")
}

// Error writes each problem in err, with its further lines indented.
func Error(w io.Writer, err error, colored bool) {
	p := page{color: colored}
	for _, problem := range diag.Split(err) {
		first, rest, more := strings.Cut(strings.TrimSpace(problem.Error()), "\n")
		p.line(Red, "error: %s", first)
		if more {
			p.line(Plain, "  %s", strings.ReplaceAll(rest, "\n", "\n  "))
		}
	}
	_, _ = io.WriteString(w, p.String()) // there is nowhere left to report a failure
}
