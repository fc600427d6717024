package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// usualChildren is how many children are gathered without allocating, before their list or
// object is made at its final size.
const usualChildren = 16

var errSyntax = errors.New("the text is not JSON")

// parser builds a tree straight from the text, which the tree's strings mostly share. It
// leaves escapes, and the wording of syntax errors, to encoding/json. BenchmarkParse compares
// it with going through encoding/json, which every read of a cloud or of the state would pay for.
type parser struct {
	text string
	at   int
	form form
	met  map[string]subtree // nil for a small text
}

func parse(data []byte, f form) (Value, error) { return new(Decoder).parse(data, f) }

func (d *Decoder) parse(data []byte, f form) (Value, error) {
	if d.met == nil && len(data) >= largeText {
		d.met = map[string]subtree{}
	}
	p := parser{text: string(data), form: f, met: d.met}
	v, err := p.value(0, false)
	p.peek()
	if err == nil && p.at < len(p.text) {
		err = errors.New("text follows the JSON value")
	}
	if errors.Is(err, errSyntax) {
		if worded := json.Unmarshal(data, new(json.RawMessage)); worded != nil {
			err = worded
		}
	}
	if err != nil {
		return Value{}, err
	}
	return v, nil
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *parser) take(token string) bool {
	p.peek()
	if !strings.HasPrefix(p.text[p.at:], token) {
		return false
	}
	p.at += len(token)
	return true
}

// value reads any value. Marked says that it is the payload of a secret's mark.
func (p *parser) value(depth int, marked bool) (Value, error) {
	if depth > MaxDepth {
		return Value{}, tooDeep()
	}
	switch c := p.peek(); {
	case c == '"':
		text, err := p.quoted()
		return String(text), err
	case c == '{', c == '[':
		return p.container(depth, marked)
	case c == '-', '0' <= c && c <= '9':
		return p.number()
	case p.take("true"):
		return Bool(true), nil
	case p.take("false"):
		return Bool(false), nil
	case p.take("null"):
		return Value{}, nil
	}
	return Value{}, errSyntax
}

func tooDeep() error {
	return fmt.Errorf("the value is nested deeper than the limit of %d levels", MaxDepth)
}

func (p *parser) quoted() (string, error) {
	if p.peek() != '"' {
		return "", errSyntax
	}
	rest, escaped := p.text[p.at:], false
	for i := 1; i < len(rest) && rest[i] >= ' '; i++ {
		switch rest[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			p.at += i + 1
			if escaped || !utf8.ValidString(rest[1:i]) {
				return unescape(rest[:i+1])
			}
			return p.keep(rest[1:i]), nil
		}
	}
	return "", errSyntax
}

func unescape(literal string) (text string, err error) {
	// Most escapes mean the same in Go, whose reader is several times as fast.
	if onlyGoEscapes(literal) && utf8.ValidString(literal) {
		if text, err = strconv.Unquote(literal); err == nil {
			return text, nil
		}
	}
	err = json.Unmarshal([]byte(literal), &text)
	return text, err
}

// onlyGoEscapes reports whether each escape in a string is one that Go and JSON share.
func onlyGoEscapes(literal string) bool {
	for {
		_, after, found := strings.Cut(literal, `\`)
		if !found {
			return true
		}
		if strings.IndexByte(`"\bfnrtu`, after[0]) < 0 {
			return false
		}
		literal = after[1:]
	}
}

func (p *parser) number() (Value, error) {
	rest := p.text[p.at:]
	literal := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789+-.eE"))]
	p.at += len(literal)
	if !json.Valid([]byte(literal)) {
		return Value{}, errSyntax
	}
	return fromNumber(p.keep(literal))
}

func fromNumber(literal string) (Value, error) {
	if literal != "-0" && !strings.ContainsAny(literal, ".eE") {
		return Value{kind: KindNumber, text: literal}, nil
	}
	n, err := strconv.ParseFloat(literal, 64)
	return Float(n), err
}

func (p *parser) list(depth int) (Value, error) {
	p.at++
	items := make([]Value, 0, usualChildren)
	for !p.take("]") {
		if len(items) > 0 && !p.take(",") {
			return Value{}, errSyntax
		}
		item, err := p.value(depth+1, false)
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
	}
	return List(append(make([]Value, 0, len(items)), items...)...), nil
}

func (p *parser) object(depth int, marked bool) (Value, error) {
	p.at++
	keys := make([]string, 0, usualChildren)
	values := make([]Value, 0, usualChildren)
	for !p.take("}") {
		if len(keys) > 0 && !p.take(",") {
			return Value{}, errSyntax
		}
		key, err := p.quoted()
		if err != nil || !p.take(":") {
			return Value{}, errSyntax
		}
		if p.form == tagged && strings.HasPrefix(key, "$") {
			if !strings.HasPrefix(key, "$$") {
				return p.tag(key, len(keys) == 0, depth, marked)
			}
			key = key[1:]
		}
		field, err := p.value(depth+1, false)
		if err != nil {
			return Value{}, err
		}
		keys, values = append(keys, key), append(values, field)
	}
	fields := make(Object, len(keys))
	for i, key := range keys {
		fields[key] = values[i]
	}
	return fields.Value(), nil
}

// tag reads the rest of an object that has a tag for a key, which must be its only one.
func (p *parser) tag(tag string, first bool, depth int, marked bool) (v Value, err error) {
	known := true
	switch {
	case tag == tagUnknown && p.take("true"):
		v = Unknown()
	case tag == tagSealed && p.peek() == '"':
		v = Sealed("")
		v.text, err = p.quoted()
	case tag == tagSecret:
		// The mark is no level of the tree, but a chain of marks must not escape the limit.
		if marked {
			depth++
		}
		v, err = p.value(depth, true)
		v = v.Secret()
	default:
		known = false
	}
	if err == nil && (!known || !first || !p.take("}")) {
		err = fmt.Errorf("the tag %q is unknown or misused", tag)
	}
	return v, err
}
