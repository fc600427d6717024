package live

import (
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/purlin-iac/purlin/internal/ui/display"
)

// line is one row of a frame, without escape sequences.
type line []span

type span struct {
	text  string
	color display.Color
}

func (l line) width() (cells int) {
	for _, s := range l {
		cells += displaywidth.String(s.text)
	}
	return cells
}

// cut returns the line within so many cells, with an ellipsis if it lost any text.
func (l line) cut(cells int) line {
	if l.width() <= cells {
		return l
	}
	for i, s := range l {
		width := displaywidth.String(s.text)
		if width >= cells {
			return append(l[:i:i], span{displaywidth.TruncateString(s.text, cells-1, "") + "…", s.color})
		}
		cells -= width
	}
	return l
}

// abridge cuts from the middle of a name, since names often differ only in their ends.
func abridge(name string, cells int) string {
	const tailRunes = 4
	runes := []rune(name)
	if displaywidth.String(name) <= cells || cells < 3*tailRunes || len(runes) < tailRunes {
		return name
	}
	return displaywidth.TruncateString(name, cells, "…"+string(runes[len(runes)-tailRunes:]))
}

// inline makes others' text fit for a row: one clean line, of bounded length.
func inline(text string) string {
	const mostBytes = 1000
	return strings.Join(strings.Fields(display.Clean(text[:min(len(text), mostBytes)])), " ")
}

func paint(lines []line, colored bool) []string {
	painted := make([]string, len(lines))
	for i, l := range lines {
		for _, s := range l {
			if !colored {
				s.color = display.Plain
			}
			painted[i] += s.color.Paint(s.text)
		}
	}
	return painted
}
