package config

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/value"
)

// position returns the index of a key in a mapping's contents, or -1.
func position(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func entry(mapping *yaml.Node, key string) *yaml.Node {
	if i := position(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

// put sets a key in a mapping, keeping its place and comments. A nil node removes it.
func put(mapping *yaml.Node, key string, node *yaml.Node) {
	switch i := position(mapping, key); {
	case i >= 0 && node == nil:
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	case i >= 0:
		// The comment at a line's end belongs to a scalar, or to the key of a block.
		name := mapping.Content[i]
		comment := cmp.Or(mapping.Content[i+1].LineComment, name.LineComment)
		name.LineComment = ""
		if node.Kind == yaml.ScalarNode {
			node.LineComment = comment
		} else {
			name.LineComment = comment
		}
		mapping.Content[i+1] = node
	case node != nil:
		mapping.Content = append(mapping.Content, toNode(value.String(key)), node)
	}
}

func toNode(v value.Value) *yaml.Node {
	node := &yaml.Node{}
	switch v.Kind() {
	case value.KindNull:
		return nil
	case value.KindSealed:
		node.Kind, node.Tag, node.Value = yaml.ScalarNode, secretTag, v.Text()
	case value.KindList:
		node.Kind = yaml.SequenceNode
		for _, item := range v.Items() {
			if child := toNode(item); child != nil {
				node.Content = append(node.Content, child)
			}
		}
	case value.KindObject:
		node.Kind = yaml.MappingNode
		for _, key := range v.Fields().Keys() {
			put(node, key, toNode(v.Fields()[key]))
		}
	default:
		node.Kind, node.Tag, node.Value = yaml.ScalarNode, "!!str", v.Text()
		// The library's block and plain styles lose some white space and misread "<<".
		if !plainSafe(v.Text()) {
			node.Style = yaml.DoubleQuotedStyle
		}
	}
	return node
}

func plainSafe(text string) bool {
	return text != "<<" && !slices.ContainsFunc([]rune(text), func(r rune) bool { return r < ' ' || r > '~' })
}
