// Package defaults knows the values that Google gives fields which nobody set, so that
// the code for an adopted object can leave them out.
package defaults

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed defaults.yaml
var file []byte

// rule is the default of the fields that a pattern matches.
type rule struct {
	pattern value.Path
	value   value.Value
	// kept is the length of the path that stays even if nothing is left in it.
	kept int
}

// rules holds them by API and type: compute:Network.
var rules = sync.OnceValue(func() map[string][]rule {
	all, err := parse(file)
	if err != nil {
		panic(fmt.Sprintf("defaults.yaml: %v", err))
	}
	return all
})

func parse(text []byte) (map[string][]rule, error) {
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, err
	}
	tree, err := value.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	all := map[string][]rule{}
	for kind, fields := range tree.Get("types").Fields() {
		for _, written := range fields.Fields().Keys() {
			r := rule{value: fields.Get(written)}
			for i, step := range strings.Split(written, ".") {
				key, stays := strings.CutSuffix(step, "?")
				if r.pattern = r.pattern.Append(value.Key(key)); key == "*" {
					r.pattern[i], stays = value.Any(), true
				}
				if stays {
					r.kept = i + 1
				}
			}
			all[kind] = append(all[kind], r)
		}
	}
	return all, nil
}

// Strip returns an object's inputs without those that have the value which Google would give them.
func Strip(api *schema.API, r *schema.Resource, inputs value.Object) value.Object {
	tree := withoutUnset(api, r.Args, inputs).Value()
	for _, rule := range rules()[api.Name+":"+r.Name] {
		for _, path := range tree.Expand(rule.pattern) {
			if found := tree.At(path); !found.IsNull() && rule.matches(found) && !isRequired(r, path) {
				tree = without(tree, path, rule.kept)
			}
		}
	}
	return tree.Fields()
}

func isRequired(r *schema.Resource, path value.Path) bool {
	arg := r.Args.Find(path.Top())
	return len(path) == 1 && arg != nil && arg.Flags.Has(schema.Required)
}

// matches takes 10 for "10", since Google sends large integers as text.
func (r rule) matches(found value.Value) bool {
	switch {
	case r.value.Text() == "*":
		return true
	case found.Kind() == value.KindList || found.Kind() == value.KindObject:
		return value.Equal(found, r.value)
	}
	return found.Text() == r.value.Text()
}

// without removes a field, and the objects around it that this leaves empty.
func without(tree value.Value, path value.Path, kept int) value.Value {
	tree = tree.With(path, value.Value{})
	for n := len(path) - 1; n > kept && len(tree.At(path[:n]).Fields()) == 0; n-- {
		tree = tree.With(path[:n], value.Value{})
	}
	return tree
}

// withoutUnset removes what says nothing in any API. A false or a 0 stays: autoCreateSubnetworks needs its false.
func withoutUnset(api *schema.API, fields schema.Fields, object value.Object) value.Object {
	kept := value.Object{}
	for name, v := range object {
		field := fields.Find(name)
		switch {
		case field == nil || v.IsSecret():
			kept[name] = v
		case !field.Flags.Has(schema.Required) && isUnset(*field, v):
		default:
			kept[name] = inside(api, field.Type, v)
		}
	}
	return kept
}

func isUnset(field schema.Field, v value.Value) bool {
	switch v.Kind() {
	case value.KindList:
		return len(v.Items()) == 0
	case value.KindObject:
		return field.Type.Kind == schema.Map && len(v.Fields()) == 0
	}
	unspecified := len(field.Type.Enum) > 0 && strings.HasSuffix(v.Text(), "_UNSPECIFIED")
	isKind := field.Name == "kind" && v.Text() == field.Default
	return unspecified || isKind || field.Name == "description" && v.Text() == ""
}

func inside(api *schema.API, t schema.Type, v value.Value) value.Value {
	switch {
	case v.IsSecret():
	case t.Kind == schema.Struct && v.Kind() == value.KindObject:
		return withoutUnset(api, api.Fields(t.Ref), v.Fields()).Value()
	case t.Kind == schema.List && v.Kind() == value.KindList:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = inside(api, *t.Elem, items[i])
		}
		return value.List(items...)
	}
	return v
}
