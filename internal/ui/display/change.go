package display

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// change returns a field for each leaf that changes, in a resource of a type. Long text is shown by line.
func (p *page) change(token string, c value.Change, color Color, note string) (fields []field) {
	if !c.Old.IsNull() && !c.New.IsNull() {
		return []field{{path: c.Path, sign: "~", note: note, text: p.edited(token, c, color, note)}}
	}
	v, whole := VerbsOf(plan.Create), c.New
	if whole.IsNull() {
		v, whole = VerbsOf(plan.Delete), c.Old
	}
	leaves(c.Path, whole, func(at value.Path, leaf value.Value) {
		out := p.blank()
		switch {
		case bytesAt(token, at, leaf):
			out.line(v.Color, indent+"%s %s: %s%s", v.Sign, at, showBytes(leaf), note)
		case isLongText(leaf):
			out.line(v.Color, indent+"%s %s:%s", v.Sign, at, note)
			for line := range strings.Lines(leaf.Text()) {
				out.line(v.Color, indent+"    %s", strings.TrimSuffix(line, "\n"))
			}
		default:
			out.line(v.Color, indent+"%s %s: %s%s", v.Sign, at, show(leaf), note)
		}
		fields = append(fields, field{path: at, sign: v.Sign, note: note, text: out.String()})
	})
	return fields
}

// edited returns the lines for a value that gives way to another.
func (p *page) edited(token string, c value.Change, color Color, note string) string {
	out := p.blank()
	switch {
	case bytesAt(token, c.Path, c.Old, c.New):
		out.line(color, indent+"~ %s: %s → %s%s", c.Path, showBytes(c.Old), showBytes(c.New), note)
	case isText(c.Old) && isText(c.New) && (isLongText(c.Old) || isLongText(c.New)):
		out.line(color, indent+"~ %s:%s", c.Path, note)
		for _, line := range lineDiff(c.Old.Text(), c.New.Text()) {
			out.line(map[byte]Color{'+': Green, '-': Red, '@': Faint}[line[0]], indent+"    %s", line)
		}
	default:
		before, after := trimCommonEnds(show(c.Old), show(c.New))
		out.line(color, indent+"~ %s: %s → %s%s", c.Path, before, after, note)
	}
	return out.String()
}

// trimCommonEnds cuts from two long values what both start and end with, but for some context.
func trimCommonEnds(before, after string) (string, string) {
	const long, context = 200, 30
	if min(len(before), len(after)) <= long || before == after {
		return before, after
	}
	a, b := []rune(before), []rune(after)
	shorter, head, tail := min(len(a), len(b)), 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	cut := func(text []rune) string {
		if tail > 2*context {
			text = append(text[:len(text)-tail+context], '…')
		}
		if head > 2*context {
			return "…" + string(text[head-context:])
		}
		return string(text)
	}
	return cut(a), cut(b)
}

func lineDiff(before, after string) []string {
	const headerLines = 3
	lines := strings.Split(strings.TrimSuffix(string(diff.Diff("old", []byte(before), "new", []byte(after))), "\n"), "\n")
	return lines[min(headerLines, len(lines)):]
}

func leaves(at value.Path, v value.Value, visit func(value.Path, value.Value)) {
	nested := slices.ContainsFunc(v.Items(), func(item value.Value) bool { return item.Kind() == value.KindObject })
	switch {
	case v.IsSecret() || len(v.Fields()) == 0 && !nested:
		if len(at) > 0 {
			visit(at, v)
		}
	case nested:
		for i, item := range v.Items() {
			leaves(at.Append(value.Index(i)), item, visit)
		}
	default:
		for _, key := range v.Fields().Keys() {
			leaves(at.Append(value.Key(key)), v.Fields()[key], visit)
		}
	}
}

func isText(v value.Value) bool { return v.Kind() == value.KindString && !v.IsSecret() }

func isLongText(v value.Value) bool {
	return isText(v) && strings.Contains(strings.TrimSuffix(v.Text(), "\n"), "\n")
}

func show(v value.Value) string {
	switch {
	case v.IsUnknown():
		return "(known after apply)"
	case v.IsSecret():
		return secrets.Mask
	case v.Kind() == value.KindList && v.HasUnknown():
		items := make([]string, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = show(item)
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	return v.String()
}
