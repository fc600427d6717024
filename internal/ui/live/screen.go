package live

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	eraseLine  = "\x1b[K"
	eraseBelow = "\x1b[J"
)

// screen draws frames below the cursor, which rests on an empty line above them. So a
// frame is erased without counting its rows, a count that a resize would make wrong,
// and what the terminal echoes, such as ^C, does not land in it.
type screen struct {
	out   io.Writer
	shown []string
}

// draw replaces the frame, in one write. Each line must fit the window's width.
func (s *screen) draw(frame []string) {
	if slices.Equal(frame, s.shown) {
		return
	}
	s.shown = frame
	var b strings.Builder
	b.WriteString("\r")
	for _, line := range frame {
		b.WriteString(eraseLine + "\r\n" + line)
	}
	b.WriteString(eraseBelow)
	if len(frame) > 0 {
		fmt.Fprintf(&b, "\r\x1b[%dA", len(frame))
	}
	_, _ = io.WriteString(s.out, b.String()) // a terminal that has gone must not stop a run
}
