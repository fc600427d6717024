// Package display shows plans, events and errors, as text for people, as one JSON event
// a line, or as markdown for a pull request. Secrets are masked, and no control character
// from a server or a program reaches the terminal. It decides nothing.
package display

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// Display shows one run. It is safe for concurrent use.
type Display interface {
	Plan(*plan.Plan)
	Event(engine.Event)
	// End is called last, whatever happened.
	End(Ending)
}

// Ending is how a run ended.
type Ending struct {
	Mode plan.Mode
	// Applied is set when Summary counts steps performed rather than planned.
	Applied bool
	Summary plan.Summary
	Outputs value.Object
	Err     error
}

// Clean makes text safe for a terminal by spelling out its control characters,
// other than line ends and tabs.
func Clean(text string) string {
	unsafe := func(r rune) bool {
		return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
