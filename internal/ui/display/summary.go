package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// field is one changed leaf, as it is shown.
type field struct {
	path value.Path
	sign string // +, - or ~
	text string // its lines
	// note is what a reviewer must see even in a summary, such as that it forces a replacement.
	note string
}

// size is the room that some lines take.
type size struct{ lines, bytes int }

var (
	mostWhole   = size{500, 50_000} // the fields of a step that take more are summarized
	mostSummary = size{100, 10_000}
	mostInGroup = size{10, 1000} // a summary shows a group of fields whole if it takes no more
)

func sizeOf(fields []field) (s size) {
	for _, f := range fields {
		s.lines += strings.Count(f.text, "\n")
		s.bytes += len(f.text)
	}
	return s
}

func (s size) within(most size) bool { return s.lines <= most.lines && s.bytes <= most.bytes }

// fields writes the changed fields of one step, or a summary if they are very long.
func (p *page) fields(fields []field) {
	summarized := !p.verbose && !sizeOf(fields).within(mostWhole)
	if summarized {
		fields = p.summary(fields)
	}
	for _, f := range fields {
		p.WriteString(f.text)
	}
	if summarized {
		p.line(Faint, indent+"This is a summary; --verbose shows every field.")
	}
}

// summary groups fields by the start of their paths, as finely as there is room for. A small change beside a large one stays whole.
func (p *page) summary(fields []field) []field {
	const deepest = 8
	best := p.grouped(fields, 1)
	for depth := 2; depth <= deepest; depth++ {
		finer := p.grouped(fields, depth)
		if !sizeOf(finer).within(mostSummary) {
			break
		}
		best = finer
	}
	return best
}

// grouped puts one line in the place of each large group of fields whose paths agree to a depth.
func (p *page) grouped(fields []field, depth int) (shown []field) {
	start := func(f field) value.Path { return f.path[:min(depth, len(f.path))] }
	for len(fields) > 0 {
		n := 1
		for n < len(fields) && slices.Equal(start(fields[n]), start(fields[0])) {
			n++
		}
		if group := fields[:n]; sizeOf(group).within(mostInGroup) {
			shown = append(shown, group...)
		} else {
			shown = append(shown, p.tally(start(group[0]), group)...)
		}
		fields = fields[n:]
	}
	return shown
}

// tally returns a line for a group's fields, or one for each note that they carry.
func (p *page) tally(path value.Path, group []field) (lines []field) {
	var notes []string
	byNote := map[string][]field{}
	for _, f := range group {
		if byNote[f.note] == nil {
			notes = append(notes, f.note)
		}
		byNote[f.note] = append(byNote[f.note], f)
	}
	for _, note := range notes {
		fields := byNote[note]
		if sizeOf(fields).within(mostInGroup) {
			lines = append(lines, fields...)
			continue
		}
		sign, text := count(fields)
		out := p.blank()
		out.line(map[string]Color{"+": Green, "-": Red, "~": Yellow}[sign], indent+"%s %s: (%s)%s", sign, path, text, note)
		lines = append(lines, field{text: out.String()})
	}
	return lines
}

// count returns the sign that suits some fields, and words such as "4 fields: 3 added, 1 removed".
func count(fields []field) (sign, text string) {
	if len(fields) == 1 {
		return fields[0].sign, "a long value"
	}
	signs := map[string]int{}
	for _, f := range fields {
		signs[f.sign]++
	}
	var parts []string
	for _, kind := range []struct{ sign, verb string }{{"+", "added"}, {"~", "changed"}, {"-", "removed"}} {
		if n := signs[kind.sign]; n == len(fields) {
			return kind.sign, fmt.Sprintf("%d fields %s", n, kind.verb)
		} else if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, kind.verb))
		}
	}
	return "~", fmt.Sprintf("%d fields: %s", len(fields), strings.Join(parts, ", "))
}

// blank returns an empty page in the same style.
func (p *page) blank() *page { return &page{color: p.color, diff: p.diff} }
