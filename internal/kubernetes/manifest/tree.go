package manifest

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// place is how a node was reached.
type place struct {
	depth     int
	aliasLine int // of the outermost alias on the way, if there is one
	want      shape
	isEntry   bool // it is in a map or a list, and not a field, which a null leaves unset
}

func (at place) below(want shape) place {
	return place{depth: at.depth + 1, aliasLine: at.aliasLine, want: want}
}

// inside is below for a value in a container.
func (at place) inside(container, want shape) place {
	inner := at.below(want)
	inner.isEntry = container.Kind == schema.Map || container.Kind == schema.List
	return inner
}

func (p *parser) tree(node *yaml.Node, at place) (value.Value, error) {
	if at.depth > value.MaxDepth {
		return value.Value{}, textfile.TooDeep(p.name, node.Line)
	}
	if at.aliasLine > 0 {
		p.aliasBudget -= textfile.NodeCost + len(node.Value)
		if p.aliasBudget < 0 {
			return value.Value{}, textfile.TooManyAliases(p.name, at.aliasLine)
		}
	}
	switch node.Kind {
	case yaml.AliasNode:
		if at.aliasLine == 0 {
			at.aliasLine = node.Line
		}
		return p.tree(node.Alias, at)
	case yaml.MappingNode:
		return p.mapping(node, at)
	case yaml.SequenceNode:
		items := make([]value.Value, len(node.Content))
		for i, child := range node.Content {
			var err error
			if items[i], err = p.tree(child, at.inside(at.want, at.want.item())); err != nil {
				return value.Value{}, err
			}
		}
		return p.pool.share(value.List(items...)), nil
	}
	if at.isEntry && at.want.wantsText() && textfile.IsNull(node) { // the API server stores it as empty text
		return value.String(""), nil
	}
	if at.want.wantsText() && node.Style == 0 && !textfile.IsNull(node) {
		return value.String(node.Value), nil
	}
	return p.scalar(node)
}

func (p *parser) mapping(node *yaml.Node, at place) (value.Value, error) {
	fields, lines, want := make(value.Object, len(node.Content)/2), map[string]int{}, at.want.of(node)
	for i := 0; i < len(node.Content); i += 2 {
		keyNode, inner := node.Content[i], want
		if keyNode.Tag != "!!merge" {
			inner = want.field(keyNode.Value)
		}
		v, err := p.tree(node.Content[i+1], at.inside(want, inner))
		if err != nil {
			return v, err
		}
		if keyNode.Tag == "!!merge" {
			if err := p.merge(fields, v, keyNode.Line); err != nil {
				return v, err
			}
			continue
		}
		key, err := p.key(keyNode, at.below(want.key()))
		if err != nil {
			return v, err
		}
		// As in kubectl, the last of a repeated key counts. But two objects that lack --- between them would lose one.
		if first, repeated := lines[key]; repeated && isAnotherObject(node, key, fields[key], v) {
			return v, p.fail(keyNode.Line, fmt.Sprintf("this key is set on line %d too", first),
				"remove one of them, or put --- between two objects")
		}
		fields[key] = v
		if at.want.Kind == wholeObject {
			lines[key] = keyNode.Line
		}
	}
	maps.DeleteFunc(fields, func(_ string, v value.Value) bool { return v.IsNull() })
	return p.pool.share(fields.Value()), nil
}

// isAnotherObject reports whether a key that a document repeats, with these values, belongs to a second object.
func isAnotherObject(document *yaml.Node, key string, first, second value.Value) bool {
	kinds := 0
	for i := 0; i < len(document.Content); i += 2 {
		if document.Content[i].Value == "kind" {
			kinds++
		}
	}
	if key == "metadata" && !value.Equal(first.Get("name"), second.Get("name")) {
		return true
	}
	return kinds > 1 && !value.Equal(first, second)
}

// merge applies a << key. As in kubectl, it overrides the keys above it, and of several
// mappings the first wins.
func (p *parser) merge(fields value.Object, merged value.Value, line int) error {
	sources := []value.Value{merged}
	if merged.Kind() == value.KindList {
		sources = merged.Items()
	}
	for i := len(sources) - 1; i >= 0; i-- {
		if sources[i].Kind() != value.KindObject {
			return p.fail(line, "<< takes a mapping, or a list of mappings", "correct it")
		}
		maps.Copy(fields, sources[i].Fields())
	}
	return nil
}

func (p *parser) key(node *yaml.Node, at place) (string, error) {
	key, err := p.tree(node, at)
	if kind := key.Kind(); err == nil && (kind == value.KindNull || kind == value.KindList || kind == value.KindObject) {
		err = p.fail(node.Line, fmt.Sprintf("a key cannot be a %s", kind), "put it in quotes; if this is a template, render it first")
	}
	return key.Text(), err
}

func (p *parser) scalar(node *yaml.Node) (value.Value, error) {
	switch tag := node.ShortTag(); tag {
	case "!!str", "!!bool":
		if b, ok := oldBool(node.Value); ok && (node.Style == 0 || tag == "!!bool") {
			return value.Bool(b), nil
		} else if tag == "!!str" {
			return value.String(node.Value), nil
		}
	case "!!timestamp", "!!merge":
		return value.String(node.Value), nil
	case "!!null", "!!int", "!!float", "!!binary":
		if v, ok := decoded(node); ok {
			return v, nil
		}
	}
	return value.Value{}, p.fail(node.Line, "this value has no JSON form, or has a tag that is unknown or does not fit it", "put it in quotes")
}

func decoded(node *yaml.Node) (value.Value, bool) {
	if n, err := strconv.ParseInt(node.Value, 0, 64); err == nil && node.Tag == "!!int" {
		return value.Int(n), true
	}
	var plain any
	if node.Decode(&plain) != nil {
		return value.Value{}, false
	}
	switch plain := plain.(type) {
	case float64:
		return value.Float(plain), !math.IsNaN(plain) && !math.IsInf(plain, 0)
	case string:
		return value.String(plain), utf8.ValidString(plain)
	}
	v, err := value.FromAny(plain)
	return v, err == nil
}

// oldBool reads the booleans of YAML 1.1, which kubectl speaks.
func oldBool(text string) (b, ok bool) {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return false, true
	}
	return false, false
}
