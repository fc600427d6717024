package graph

import (
	"html"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/urn"
)

// oneLine spells out what a label cannot hold: control characters, line ends, and the
// two characters besides that XML forbids.
func oneLine(text string) string {
	text = display.Clean(text)
	for _, pair := range [][2]string{{"\n", `\n`}, {"\t", `\t`}, {"\ufffe", `\ufffe`}, {"\uffff", `\uffff`}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func (n *node) name() string { return oneLine(n.urn.Name()) }

func (n *node) typeName() string { return oneLine(urn.ShortType(n.urn.Type())) }

// escape makes text fit for an element or a quoted attribute, in HTML and in XML.
func escape(text string) string { return html.EscapeString(text) }

// cells returns how wide a character is at most, in a font of fixed width.
func cells(r rune) int {
	const firstWide = 0x1100
	switch {
	case unicode.Is(unicode.Mn, r):
		return 0
	case r >= firstWide && r != '…':
		return 2
	}
	return 1
}

func width(text string) (total int) {
	for _, r := range text {
		total += cells(r)
	}
	return total
}

// shorten cuts the middle out of text that is wider than room, as names tend to differ at their ends.
func shorten(text string, room int) string {
	if width(text) <= room {
		return text
	}
	runes := []rune(text)
	head, tail := 0, len(runes)
	for room--; ; {
		next := head
		if head > len(runes)-tail {
			next = tail - 1
		}
		room -= cells(runes[next])
		if room < 0 {
			return string(runes[:head]) + "…" + string(runes[tail:])
		}
		if next == head {
			head++
		} else {
			tail--
		}
	}
}
