package value

import "strings"

const (
	// largeText is the size from which looking for repeats pays.
	largeText = 16 << 10
	// opening is how many bytes a list or an object is found by. Shorter ones are parsed every time.
	opening = 96
)

// Decoder reads texts that may have much in common, as a resource's inputs and outputs have. A list
// or an object that it has met before, in the same text or an earlier one, is shared and not built
// again. The zero value is ready.
type Decoder struct{ met map[string]subtree }

type subtree struct {
	text  string
	depth int // at which it was within MaxDepth
	value Value
}

// Object reads the tagged form.
func (d *Decoder) Object(data []byte) (Object, error) { return asObject(d.parse(data, tagged)) }

// container reads a list or an object. Its text ends itself, so the same text is the same value.
func (p *parser) container(depth int, marked bool) (v Value, err error) {
	rest := p.text[p.at:]
	remembers := p.met != nil && !marked && len(rest) >= opening
	if remembers {
		if known, ok := p.met[rest[:opening]]; ok && depth <= known.depth && strings.HasPrefix(rest, known.text) {
			p.at += len(known.text)
			return known.value, nil
		}
	}
	start := p.at
	if rest[0] == '[' {
		v, err = p.list(depth)
	} else {
		v, err = p.object(depth, marked)
	}
	if remembers && err == nil && p.at-start >= opening {
		p.met[rest[:opening]] = subtree{p.text[start:p.at], depth, v}
	}
	return v, err
}

// keep returns a piece of the text for the tree. Little of a large stored text is new, so there the
// piece is a copy, which does not hold the whole text in memory.
func (p *parser) keep(piece string) string {
	if p.met != nil && p.form == tagged {
		return strings.Clone(piece)
	}
	return piece
}
