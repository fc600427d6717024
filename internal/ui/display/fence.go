package display

import (
	"fmt"
	"strings"
)

// section is a titled block of code in markdown, which can be cut to fit.
type section struct {
	title string
	// items are each some lines from diffLines.
	items  []string
	folded bool
	// most is the bytes that it may take, and spare those that it leaves for later sections.
	most, spare int
}

func (s section) render(room int) string {
	if len(s.items) == 0 {
		return ""
	}
	const frameBytes = 400
	body, shown, shortened := fit(s.items, room-frameBytes)
	text := "```diff\n" + strings.TrimLeft(body, "\n") + "```\n"
	if s.folded {
		text = fmt.Sprintf("\n<details><summary>%s</summary>\n\n%s\n</details>\n", s.title, text)
	} else {
		text = fmt.Sprintf("\n#### %s\n\n%s", s.title, text)
	}
	if shown < len(s.items) || shortened > 0 {
		text += fmt.Sprintf("\n**Cut to fit a comment.** %s: %d of %d left out, and %d shortened. `purlin preview --verbose` shows all.\n",
			s.title, len(s.items)-shown, len(s.items), shortened)
	}
	return text
}

// fit joins as many items as there is room for. It shortens the longest first, so that
// one huge value does not push out all the rest.
func fit(items []string, room int) (body string, shown, shortened int) {
	const fewestBytes, ellipsis = 800, "…\n"
	size := func(each int) (total int) {
		for _, item := range items {
			total += min(len(item), each)
		}
		return total
	}
	each := room
	for each > fewestBytes && size(each) > room {
		each = max(fewestBytes, each*3/4)
	}
	var b strings.Builder
	for _, item := range items {
		long := len(item) > each
		if long {
			item = strings.ToValidUTF8(item[:max(0, each-len(ellipsis))], "") + ellipsis
		}
		if b.Len()+len(item) > room {
			break
		}
		b.WriteString(item)
		if shown++; long {
			shortened++
		}
	}
	return b.String(), shown, shortened
}

func item(c Color, text string) string { return diffLines(c, " "+Clean(text)) }

// diffLines makes clean text fit for a fenced diff. Each line starts with the mark that
// gives it its color, so text can forge no other; and one that starts with a backtick
// is indented too far to close the fence.
func diffLines(c Color, text string) string {
	mark := map[Color]string{Green: "+", Red: "-", Yellow: "!", Magenta: "!"}[c]
	var b strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case mark != "":
			b.WriteString(mark)
		case strings.HasPrefix(strings.TrimSpace(line), "`"):
			b.WriteString("    ")
		case line != "":
			b.WriteString(" ")
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

// unsigned drops the sign of a step's or a field's line, for which the diff's mark stands.
func unsigned(text string) string {
	for _, sign := range []string{"+", "-", "~", "±"} {
		if rest, found := strings.CutPrefix(text, "  "+sign+" "); found {
			return " " + rest
		}
		if rest, found := strings.CutPrefix(text, indent+sign+" "); found {
			return indent + rest
		}
	}
	return text
}

// codeSpan returns text as code within a line, after lead, or nothing if it is empty.
func codeSpan(lead, text string) string {
	const mostRunes = 300
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%s`%.*s`", lead, mostRunes, strings.NewReplacer("`", `\u0060`, "\n", `\n`).Replace(Clean(text)))
}
