package kubernetes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/value"
)

// valuesOf lays a release's values over each other in the provider's order. Its errors quote no value.
// Each value that a set gives passes through adjust.
func valuesOf(attributes value.Object, adjust func(value.Value) value.Value) (value.Object, error) {
	values := value.Object{}.Value()
	if attributes["reuse_values"].Bool() { // some come from earlier revisions
		deployed, _ := value.ParseJSON([]byte(block(attributes["metadata"]).Get("values").Text()))
		values = merged(values, withTextsSecret("", deployed))
	}
	documents := attributes["values"]
	for i, document := range documents.Items() {
		layer, err := parseValues(document.Text())
		if err != nil {
			return nil, fmt.Errorf("values[%d] is not a YAML mapping; declare the release with kube.NewChart", i)
		}
		if document.IsSecret() || documents.IsSecret() {
			layer = withTextsSecret("", layer)
		}
		values = merged(values, layer)
	}
	for _, attribute := range []string{"set", "set_list", "set_sensitive"} {
		entries := attributes[attribute]
		for _, entry := range entries.Items() {
			secret := attribute == "set_sensitive" || entries.IsSecret() || entry.HasSecret()
			assignments, ok := parseSet(entry.Get("name").Text(), textOf(entry.Get("value")), entry.Get("type").Text())
			if !ok {
				return nil, fmt.Errorf("%s %q cannot be read; declare the release with kube.NewChart", attribute, entry.Get("name").Text())
			}
			for _, a := range assignments {
				values = assigned(values, a.path, leavesSecretIf(secret, adjust(a.value)))
			}
		}
	}
	return values.Fields(), nil
}

func asItIs(v value.Value) value.Value { return v }

// largeAsText is for a chart that prints a number bare. Helm keeps one from --set whole, but
// makes a float of one from a file, which is how Purlin passes values, and prints 1000000 as 1e+06.
func largeAsText(v value.Value) value.Value {
	const firstWithExponent = 1_000_000
	if n, whole := v.Int(); whole && max(n, -n) >= firstWithExponent {
		return value.String(v.Text())
	}
	return v
}

// textOf writes the value of a set_list as Helm's --set has lists.
func textOf(given value.Value) string {
	if given.Kind() != value.KindList {
		return given.Text()
	}
	var items []string
	for _, item := range given.Items() {
		if item.Text() != "" {
			items = append(items, item.Text())
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

func parseValues(text string) (value.Value, error) {
	var layer map[string]any
	if err := yaml.Unmarshal([]byte(text), &layer); err != nil || layer == nil { // Helm's own parser, for which `yes` is true
		return value.Object{}.Value(), err
	}
	return value.FromAny(layer)
}

// merged keeps a null, by which Helm deletes one of the chart's defaults.
func merged(below, above value.Value) value.Value {
	if above.Kind() != value.KindObject {
		return below
	}
	fields := below.Fields().Clone()
	for key, upper := range above.Fields() {
		if upper.Kind() == value.KindObject {
			upper = merged(fields[key], upper)
		}
		fields[key] = upper
	}
	return fields.Value()
}

// namesAnObject matches the keys whose values go into objects' names and types, which cannot be secret.
var namesAnObject = regexp.MustCompile(`^(apiVersion|kind|name|namespace|nameOverride|fullnameOverride|namespaceOverride)$`)

// withTextsSecret is for a document that is sensitive as a whole, since the state does not say which part made it so.
func withTextsSecret(key string, v value.Value) value.Value {
	switch v.Kind() {
	case value.KindObject:
		fields := value.Object{}
		for key, field := range v.Fields() {
			fields[key] = withTextsSecret(key, field)
		}
		return fields.Value()
	case value.KindList:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = withTextsSecret(key, item)
		}
		return value.List(items...)
	case value.KindString:
		return v.SecretIf(v.Text() != "" && !namesAnObject.MatchString(key))
	}
	const longestSetting = 5 // the digits of a port; a longer number may be a code
	return v.SecretIf(v.Kind() == value.KindNumber && len(v.Text()) > longestSetting)
}

func leavesSecretIf(secret bool, v value.Value) value.Value {
	if v.Kind() != value.KindList {
		return v.SecretIf(secret && !v.IsNull())
	}
	items := slices.Clone(v.Items())
	for i, item := range items {
		items[i] = leavesSecretIf(secret, item)
	}
	return value.List(items...)
}

// assigned is Value.With as Helm has it: a null stays, and a list grows to any index.
func assigned(tree value.Value, path value.Path, leaf value.Value) value.Value {
	if len(path) == 0 {
		return leaf
	}
	if key, isKey := path[0].Key(); isKey {
		fields := tree.Fields().Clone()
		fields[key] = assigned(fields[key], path[1:], leaf)
		return fields.Value()
	}
	i, _ := path[0].Index()
	items := make([]value.Value, max(i+1, len(tree.Items())))
	copy(items, tree.Items())
	items[i] = assigned(items[i], path[1:], leaf)
	return value.List(items...)
}
