package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Step is one move down a tree: an object key, a list index, or in a pattern, any child.
type Step struct {
	key   string
	index int // 0 for a key, -1 for any child, else the index plus one
}

// Key returns the step to an object's field.
func Key(key string) Step { return Step{key: key} }

// Index returns the step to a list's element.
func Index(i int) Step { return Step{index: i + 1} }

// Any returns the step that matches every child.
func Any() Step { return Step{index: -1} }

// Key returns the field that s names, if it names one.
func (s Step) Key() (string, bool) { return s.key, s.index == 0 }

// Index returns the element that s names, if it names one.
func (s Step) Index() (int, bool) { return s.index - 1, s.index > 0 }

// Path locates a value in a tree. It prints as a.b[0]["c.d"].
type Path []Step

// Keys returns the path through the given object keys.
func Keys(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = Key(key)
	}
	return path
}

// Append returns a new path that goes on from p.
func (p Path) Append(steps ...Step) Path { return slices.Concat(p, steps) }

// Top returns the top-level field that p starts with.
func (p Path) Top() string {
	if len(p) == 0 {
		return ""
	}
	return p[0].key
}

// Covers reports whether other is p or lies inside it. Either may hold wildcards.
func (p Path) Covers(other Path) bool {
	return len(p) <= len(other) && slices.EqualFunc(p, other[:len(p)], func(a, b Step) bool {
		return a == b || a == Any() || b == Any()
	})
}

// Overlaps reports whether either path covers the other.
func (p Path) Overlaps(other Path) bool { return p.Covers(other) || other.Covers(p) }

func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step == Any():
			b.WriteString("[*]")
		case step.index > 0:
			fmt.Fprintf(&b, "[%d]", step.index-1)
		case step.key == "" || strings.ContainsFunc(step.key, needsQuotes):
			fmt.Fprintf(&b, "[%s]", strconv.Quote(step.key))
		case i > 0:
			b.WriteString("." + step.key)
		default:
			b.WriteString(step.key)
		}
	}
	return b.String()
}

func needsQuotes(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`.[]"*\`, r) }

// ParsePath reads a path as String prints it. A bare * is a wildcard too.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != "" || len(path) == 0; {
		step, tail, ok := parseStep(rest, len(path) == 0)
		if !ok {
			return nil, fmt.Errorf(`%q is not a field path: write it like spec.ports[0].name, labels["a.b"] or rules[*].port`, text)
		}
		path, rest = append(path, step), tail
	}
	return path, nil
}

func parseStep(text string, first bool) (step Step, rest string, ok bool) {
	if inner, bracketed := strings.CutPrefix(text, "["); bracketed {
		return parseBracket(inner)
	}
	text, dotted := strings.CutPrefix(text, ".")
	end := strings.IndexAny(text, ".[")
	if end < 0 {
		end = len(text)
	}
	key := text[:end]
	if key == "*" {
		return Any(), text[end:], dotted != first
	}
	return Key(key), text[end:], dotted != first && key != "" && !strings.ContainsAny(key, `]"`)
}

func parseBracket(text string) (step Step, rest string, ok bool) {
	if strings.HasPrefix(text, `"`) {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return Step{}, "", false
		}
		key, err := strconv.Unquote(quoted)
		rest, closed := strings.CutPrefix(text[len(quoted):], "]")
		return Key(key), rest, err == nil && closed
	}
	inner, rest, closed := strings.Cut(text, "]")
	if inner == "*" {
		return Any(), rest, closed
	}
	index, err := strconv.ParseUint(inner, 10, 30)
	return Index(int(index)), rest, closed && err == nil
}

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p = nil
	if len(text) > 0 {
		*p, err = ParsePath(string(text))
	}
	return err
}
