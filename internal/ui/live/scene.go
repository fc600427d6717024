package live

import (
	"fmt"
	"time"

	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/urn"
)

// phase is what a run is busy with, in the words that it is shown in.
type phase string

const (
	resting  phase = ""
	opening  phase = "Reading the stack"
	building phase = "Building and starting the program"
	planning phase = "Reading and planning"
	reading  phase = "Reading the cloud"
	applying phase = "Applying"
)

// mostRows keeps a tall window for the finished steps.
const mostRows = 30

// scene is all that a frame shows.
type scene struct {
	phase    phase
	since    time.Time
	stopping bool
	// declared is zero for a program that cannot list its resources ahead.
	declared, answered int
	board              *board // while applying
}

func (s *scene) enter(next phase) { *s = scene{phase: next, since: time.Now()} }

func (s *scene) declare(count int) {
	if s.phase == building {
		s.phase, s.declared = planning, count
	}
}

func (s *scene) endWithoutCall(u urn.URN, ok bool) {
	if s.answered++; s.board != nil {
		s.board.endWithoutCall(u, ok)
	}
}

// frame returns the lines for a window. They leave its last column free, where
// terminals differ on wrapping, and two rows: the cursor's and the last line written.
func (s *scene) frame(now time.Time, size Size) []line {
	width, rows := size.Width-1, min(size.Height-2, mostRows)
	if s.phase == resting || width < 1 || rows < 1 {
		return nil
	}
	lines := []line{s.heading(now, width)}
	if s.board != nil {
		lines = append(lines, s.board.tree(now, width, rows-1, !s.stopping)...)
	}
	for i := range lines {
		lines[i] = lines[i].cut(width)
	}
	return lines
}

func (s *scene) heading(now time.Time, width int) line {
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	elapsed := max(0, now.Sub(s.since))
	title, count, failed := string(s.phase), "", ""
	switch b := s.board; {
	case b != nil:
		count = fmt.Sprintf("  %d/%d done", b.done, b.total)
		if b.failed > 0 {
			failed = fmt.Sprintf(", %d failed", b.failed)
		}
	case s.declared > 0:
		count = fmt.Sprintf("  %d/%d", s.answered, s.declared)
	case s.answered > 0:
		count = fmt.Sprintf("  %d so far", s.answered)
	}
	if s.stopping {
		title = "Stopping"
	}
	rest := line{{count, display.Plain}, {failed, display.Red}, {"  " + clock(elapsed), display.Faint}}
	title = string(spinner[int(elapsed/framePause)%len(spinner)]) + " " + title
	return append(line{{title, display.Bold}}.cut(max(1, width-rest.width())), rest...)
}

func clock(d time.Duration) string { return d.Truncate(time.Second).String() }
