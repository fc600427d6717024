package kubernetes

import (
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// largestIndex is Helm's limit on a position in a list.
const largestIndex = 65536

type assignment struct {
	path  value.Path
	value value.Value
}

// parseSet reads the syntax of Helm's --set: a.b[0].c=1,d\.e={x,y}. The provider's type "string" stands
// for --set-string. Its "literal" is not Helm's: the value is YAML, and the whole name is one key.
func parseSet(name, text, valueType string) (assignments []assignment, ok bool) {
	if valueType == "literal" {
		parsed, err := parseValues(name + ": " + text)
		return []assignment{{value.Keys(name), parsed.Get(name)}}, err == nil
	}
	s := &setScanner{rest: name + "=" + text, typed: valueType != "string"}
	for s.rest != "" {
		path, ok := s.path()
		if !ok {
			return nil, false
		}
		given, ok := s.value()
		if !ok {
			return nil, false
		}
		assignments = append(assignments, assignment{path, given})
	}
	return assignments, true
}

type setScanner struct {
	rest  string
	typed bool // a value may be a number, a bool or null
}

// until consumes the text up to the first of some characters, and that character, which is zero at the end.
func (s *setScanner) until(stops string) (text string, stop byte) {
	var read strings.Builder
	for s.rest != "" {
		c := s.rest[0]
		s.rest = s.rest[1:]
		switch {
		case strings.IndexByte(stops, c) >= 0:
			return read.String(), c
		case c != '\\':
			read.WriteByte(c)
		case s.rest != "":
			read.WriteByte(s.rest[0])
			s.rest = s.rest[1:]
		}
	}
	return read.String(), 0
}

func (s *setScanner) path() (path value.Path, ok bool) {
	for afterIndex := false; len(path) < value.MaxDepth; {
		key, stop := s.until("=[.")
		if stop == 0 || (key == "") != afterIndex {
			return nil, false
		}
		if !afterIndex {
			path = append(path, value.Key(key))
		}
		if stop == '=' {
			return path, true
		}
		if afterIndex = stop == '['; afterIndex {
			digits, _ := s.until("]")
			i, err := strconv.Atoi(digits)
			if err != nil || i < 0 || i > largestIndex {
				return nil, false
			}
			path = append(path, value.Index(i))
		}
	}
	return nil, false
}

func (s *setScanner) value() (v value.Value, ok bool) {
	if !strings.HasPrefix(s.rest, "{") {
		text, _ := s.until(",")
		return s.scalar(text), true
	}
	s.rest = s.rest[1:]
	var items []value.Value
	for {
		text, stop := s.until(",}")
		items = append(items, s.scalar(text))
		if stop != ',' {
			s.rest = strings.TrimPrefix(s.rest, ",")
			return value.List(items...), stop == '}'
		}
	}
}

// scalar keeps 007 and 1.5 as text, as Helm does.
func (s *setScanner) scalar(text string) value.Value {
	number, err := strconv.ParseInt(text, 10, 64)
	switch lower := strings.ToLower(text); {
	case !s.typed:
	case lower == "true", lower == "false":
		return value.Bool(lower == "true")
	case lower == "null":
		return value.Value{}
	case err == nil && (text == "0" || text[0] != '0'):
		return value.Int(number)
	}
	return value.String(text)
}
