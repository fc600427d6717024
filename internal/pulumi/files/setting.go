package files

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/value"
)

const secureKey = "secure"

// decodeSetting reads one setting. A scalar is text, as it was typed. Lists and objects
// reach a program as JSON, so inside them what JSON would call a number or a boolean is one.
func decodeSetting(node *yaml.Node) (value.Value, error) {
	switch node = target(node); {
	case node.ShortTag() == "!!null":
		return value.String(""), nil
	case node.Kind == yaml.ScalarNode:
		return value.String(node.Value), nil
	}
	return decodeTree(node, value.MaxDepth)
}

func decodeTree(node *yaml.Node, room int) (v value.Value, err error) {
	switch node = target(node); {
	case room == 0:
		return v, fmt.Errorf("it is nested deeper than the limit of %d levels", value.MaxDepth)
	case node.Kind == yaml.MappingNode:
		return decodeMapping(node, room)
	case node.Kind == yaml.SequenceNode:
		items := make([]value.Value, len(node.Content))
		for i, item := range node.Content {
			if items[i], err = decodeTree(item, room-1); err != nil {
				return v, err
			}
		}
		return value.List(items...), nil
	}
	switch node.ShortTag() {
	case "!!null":
		return v, nil
	case "!!bool", "!!int", "!!float":
		if typed, err := value.ParseJSON([]byte(strings.ToLower(node.Value))); err == nil {
			return typed, nil
		}
	}
	return value.String(node.Value), nil
}

func decodeMapping(node *yaml.Node, room int) (v value.Value, err error) {
	var entries map[string]yaml.Node
	if err := node.Decode(&entries); err != nil {
		return v, err
	}
	fields := value.Object{}
	for key, entry := range entries {
		if fields[key], err = decodeTree(&entry, room-1); err != nil {
			return v, err
		}
	}
	if secure := fields[secureKey]; len(fields) == 1 && secure.Kind() == value.KindString {
		return value.Sealed(secure.Text()), nil
	}
	return fields.Value(), nil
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

func target(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func sortedKeys(entries map[string]yaml.Node) []string { return slices.Sorted(maps.Keys(entries)) }
