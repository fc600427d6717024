package model

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
)

// Propose returns the state that a plugin is asked to plan for: the configuration, with the
// prior value of each computed attribute that it leaves out. For a create the prior state is null.
func (b *Body) Propose(prior, config cty.Value) cty.Value {
	if config.IsNull() || !config.IsKnown() {
		return config
	}
	attributes := make(map[string]cty.Value, len(b.Fields))
	for _, f := range b.Fields {
		attributes[f.Name] = f.propose(attribute(prior, f.Name), config.GetAttr(f.Name))
	}
	return cty.ObjectVal(attributes)
}

func (f *Field) propose(prior, config cty.Value) cty.Value {
	switch {
	case f.WriteOnly:
		return cty.NullVal(f.Type)
	case f.Computed && config.IsNull() && !prior.IsNull() && !f.wasConfigured(prior):
		return prior
	case f.Body == nil, config.IsNull(), !config.IsKnown():
		return config
	case f.Nesting == protocol.NestingSingle, f.Nesting == protocol.NestingGroup:
		return f.Body.Propose(prior, config)
	case config.LengthInt() == 0:
		return config
	case f.Nesting == protocol.NestingMap:
		return f.proposeMap(prior, config)
	}
	priors, items := elements(prior), config.AsValueSlice()
	if f.Nesting == protocol.NestingSet {
		priors = f.Body.pair(priors, items)
	}
	for i, item := range items {
		before := cty.NullVal(f.Body.Type)
		if i < len(priors) {
			before = priors[i]
		}
		items[i] = f.Body.Propose(before, item)
	}
	switch {
	case config.Type().IsSetType() && cty.CanSetVal(items):
		return cty.SetVal(items)
	case config.Type().IsListType() && cty.CanListVal(items):
		return cty.ListVal(items)
	}
	return cty.TupleVal(items)
}

func (f *Field) proposeMap(prior, config cty.Value) cty.Value {
	var priors map[string]cty.Value
	if !prior.IsNull() {
		priors = prior.AsValueMap()
	}
	entries := config.AsValueMap()
	for key, entry := range entries {
		before, ok := priors[key]
		if !ok {
			before = cty.NullVal(f.Body.Type)
		}
		entries[key] = f.Body.Propose(before, entry)
	}
	if config.Type().IsMapType() && cty.CanMapVal(entries) {
		return cty.MapVal(entries)
	}
	return cty.ObjectVal(entries)
}

// wasConfigured reports whether the prior value of an optional nested attribute holds something that
// the plugin cannot have computed. The user has then removed the attribute, and the prior value must go.
func (f *Field) wasConfigured(prior cty.Value) bool {
	if !f.Optional || f.Body == nil {
		return false
	}
	return f.holdsUncomputed(prior)
}

func (f *Field) holdsUncomputed(v cty.Value) bool {
	objects := []cty.Value{v}
	if f.Nesting != protocol.NestingSingle && f.Nesting != protocol.NestingGroup {
		objects = elements(v)
	}
	for _, object := range objects {
		for _, inner := range f.Body.Fields {
			held := attribute(object, inner.Name)
			if held.IsNull() {
				continue
			}
			if !inner.Computed || inner.Body != nil && inner.holdsUncomputed(held) {
				return true
			}
		}
	}
	return false
}

// pair returns, for each configured element of a set, the prior element that it would leave as it is, or null.
func (b *Body) pair(priors, configs []cty.Value) []cty.Value {
	// Only elements that agree in what is not computed are compared, or else a large set would take quadratic time.
	candidates := map[string][]cty.Value{}
	for _, prior := range priors {
		key := b.pairingKey(prior)
		candidates[key] = append(candidates[key], prior)
	}
	paired := make([]cty.Value, len(configs))
	for i, config := range configs {
		key := b.pairingKey(config)
		paired[i] = cty.NullVal(b.Type)
		found := slices.IndexFunc(candidates[key], func(prior cty.Value) bool { return b.Propose(prior, config).RawEquals(prior) })
		if found >= 0 {
			paired[i] = candidates[key][found]
			candidates[key] = slices.Delete(candidates[key], found, found+1)
		}
	}
	return paired
}

func (b *Body) pairingKey(element cty.Value) string {
	var d decoder
	var key []byte
	for _, f := range b.Fields {
		if !f.Computed && f.Body == nil {
			key = append(key, d.field(f, attribute(element, f.Name)).JSON()...)
		}
	}
	return string(key)
}

func elements(collection cty.Value) []cty.Value {
	if collection.IsNull() || !collection.IsKnown() || !collection.CanIterateElements() {
		return nil
	}
	return collection.AsValueSlice()
}
