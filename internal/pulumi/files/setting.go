package files

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

const secureKey = "secure"

// decodeSetting reads one setting. A scalar is text, as it was typed. Lists and objects
// reach a program as JSON, so inside them what JSON would call a number or a boolean is
// one, and a number keeps its digits.
func decodeSetting(node *yaml.Node) value.Value {
	node = textfile.Target(node)
	switch {
	case textfile.IsNull(node):
		return value.String("")
	case node.Kind == yaml.ScalarNode:
		return value.String(node.Value)
	}
	return decodeTree(node)
}

func decodeTree(node *yaml.Node) value.Value {
	node = textfile.Target(node)
	switch node.Kind {
	case yaml.MappingNode:
		return decodeMapping(node)
	case yaml.SequenceNode:
		items := make([]value.Value, len(node.Content))
		for i, item := range node.Content {
			items[i] = decodeTree(item)
		}
		return value.List(items...)
	}
	switch node.ShortTag() {
	case "!!null":
		return value.Value{}
	case "!!bool":
		return value.Bool(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		if number, ok := value.KeepingDigits(node.Value); ok {
			return number
		}
	}
	return value.String(node.Value)
}

func decodeMapping(node *yaml.Node) value.Value {
	fields := value.Object{}
	for _, e := range textfile.Entries(node) {
		fields[e.Key.Value] = decodeTree(e.Value)
	}
	if secure := fields[secureKey]; len(fields) == 1 && secure.Kind() == value.KindString {
		return value.Sealed(secure.Text())
	}
	return fields.Value()
}

// encodeSetting is the reverse of decodeSetting, for text and secrets.
func encodeSetting(v value.Value) *yaml.Node {
	if v.Kind() == value.KindSealed {
		return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{text(secureKey), text(v.Text())}}
	}
	return text(v.Text())
}

// text returns a scalar that every version of YAML reads as a string.
func text(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) ||
		slices.Contains([]string{"<<", "y", "n", "yes", "no", "on", "off"}, strings.ToLower(s)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
