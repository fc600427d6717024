package openapi

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// node is the part of a JSON Schema that the model has a use for.
type node struct {
	Ref         string           `json:"$ref"`
	AllOf       []*node          `json:"allOf"`
	Type        string           `json:"type"`
	Format      string           `json:"format"`
	Description string           `json:"description"`
	Pattern     string           `json:"pattern"`
	Enum        []any            `json:"enum"`
	Default     any              `json:"default"`
	Required    []string         `json:"required"`
	Properties  map[string]*node `json:"properties"`
	Items       *node            `json:"items"`
	Additional  additional       `json:"additionalProperties"`

	Kinds           []groupVersionKind      `json:"x-kubernetes-group-version-kind"`
	IntOrString     bool                    `json:"x-kubernetes-int-or-string"`
	PreserveUnknown bool                    `json:"x-kubernetes-preserve-unknown-fields"`
	Embedded        bool                    `json:"x-kubernetes-embedded-resource"`
	ListType        string                  `json:"x-kubernetes-list-type"`
	ListKeys        []string                `json:"x-kubernetes-list-map-keys"`
	MergeKey        string                  `json:"x-kubernetes-patch-merge-key"`
	Validations     []struct{ Rule string } `json:"x-kubernetes-validations"`
}

// additional is additionalProperties, which is a schema or a boolean.
type additional struct{ schema *node }

func (a *additional) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "true":
		a.schema = &node{}
	case "false":
	default:
		return json.Unmarshal(data, &a.schema)
	}
	return nil
}

// target returns the name of the schema that n stands for, if it is a reference.
// The server wraps one in allOf to put a description beside it.
func (n *node) target() string {
	ref := n.Ref
	if len(n.AllOf) == 1 && n.AllOf[0] != nil && ref == "" {
		ref = n.AllOf[0].Ref
	}
	return strings.TrimPrefix(ref, "#/components/schemas/")
}

// withTypeMeta returns a copy with the fields that every object has. A server puts
// them into what it publishes of a CRD, whatever the CRD itself says of them.
func (n *node) withTypeMeta() *node {
	whole := *n
	whole.Properties = map[string]*node{}
	maps.Copy(whole.Properties, n.Properties)
	maps.Copy(whole.Properties, typeMeta())
	whole.Required = append([]string{"apiVersion", "kind"}, n.Required...)
	return &whole
}

func typeMeta() map[string]*node {
	return map[string]*node{"apiVersion": {Type: "string"}, "kind": {Type: "string"}, "metadata": {Ref: objectMetaSchema}}
}

// bare reports whether n describes no field besides those that every object has.
func (n *node) bare() bool { return len(n.withTypeMeta().Properties) == len(typeMeta()) }

func (n *node) enum() []string {
	var values []string
	for _, v := range n.Enum {
		if text, ok := v.(string); ok && !slices.Contains(values, text) {
			values = append(values, text)
		}
	}
	return values
}

// defaultText returns a scalar default. Built-in kinds state Go's zero values as
// defaults, which says nothing.
func (n *node) defaultText() string {
	switch v := n.Default.(type) {
	case string:
		return v
	case bool:
		if v {
			return "true"
		}
	case float64:
		if v != 0 {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
	}
	return ""
}

func (n *node) listKeys() []string {
	if n.ListKeys == nil && n.MergeKey != "" && n.ListType == "" {
		return []string{n.MergeKey}
	}
	return n.ListKeys
}

// immutable recognises the rule by which a CRD forbids any change to a field.
func (n *node) immutable() bool {
	return slices.ContainsFunc(n.Validations, func(v struct{ Rule string }) bool {
		rule := strings.Join(strings.Fields(v.Rule), "")
		return rule == "self==oldSelf" || rule == "oldSelf==self"
	})
}

// quantity recognises the pattern that CRD generators give a quantity, by its suffixes.
func (n *node) quantity() bool { return strings.Contains(n.Pattern, "[KMGTPE]i") }
