package model

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/value"
)

// A record's Outputs are the plugin's state. Its Private holds the rest under these keys, each only if there is any.
const (
	// dataKey holds the plugin's private data, in base64.
	dataKey = "pluginData"
	// identityKey holds the plugin's identity of the object as JSON text, and identityVersionKey the version of its schema.
	identityKey        = "pluginIdentity"
	identityVersionKey = "pluginIdentityVersion"
	// listsKey holds the paths at which an object or nothing stands for a list of blocks. A later version
	// of the plugin wants the state as it was, and the schema that would tell is gone by then.
	listsKey = "blockLists"
	// exactKey holds, as JSON text, each attribute that Outputs cannot give back: one whose type
	// is dynamic, or that has a null in a map or a fraction of more than 64 bits.
	exactKey = "exactState"
	// secretOutputsKey holds the names in the SecretOutputs option.
	secretOutputsKey = "secretOutputs"
	// taintKey is set on an object whose create failed.
	taintKey = "tainted"
)

// Record is what state keeps of a plugin's object.
type Record struct{ Outputs, Private value.Object }

// Record returns what to keep of an object. Conceal has yet to mark what repeats a secret.
func (b *Body) Record(object protocol.Object, identity *protocol.Identity) (Record, error) {
	r := Record{Outputs: make(value.Object, len(b.Fields)), Private: value.Object{}}
	exact := value.Object{}
	for _, f := range b.Fields {
		var d decoder
		held := attribute(object.State, f.Name)
		if output := d.field(f, held); !output.IsNull() {
			r.Outputs[f.Name] = output
		}
		if !d.lossy {
			continue
		}
		text, err := ctyjson.Marshal(f.withoutWriteOnly(held), f.Type)
		if err != nil {
			return r, fmt.Errorf("storing %s: %w", f.Name, err)
		}
		exact[f.Name] = value.String(string(text))
	}
	if len(exact) > 0 {
		r.Private[exactKey] = exact.Value()
	}
	if lists := b.blockLists(nil, nil, r.Outputs); len(lists) > 0 {
		r.Private[listsKey] = value.List(lists...)
	}
	if len(object.Private) > 0 {
		r.Private[dataKey] = value.String(base64.StdEncoding.EncodeToString(object.Private))
	}
	if identity != nil && !object.Identity.IsNull() {
		text, err := ctyjson.Marshal(object.Identity, identity.Type())
		if err != nil {
			return r, fmt.Errorf("storing the identity: %w", err)
		}
		r.Private[identityKey], r.Private[identityVersionKey] = value.String(string(text)), value.Int(identity.Version)
	}
	return r, nil
}

// withoutWriteOnly removes the write-only values that a faulty plugin has left inside a field's value.
func (f *Field) withoutWriteOnly(v cty.Value) cty.Value {
	if f.Body == nil {
		return v
	}
	cleaned, _ := cty.Transform(v, func(path cty.Path, node cty.Value) (cty.Value, error) { // this callback does not fail
		inner := f
		for _, step := range path {
			if step, ok := step.(cty.GetAttrStep); ok && inner.Body != nil && inner.Body.Field(step.Name) != nil {
				inner = inner.Body.Field(step.Name)
			}
		}
		if inner.WriteOnly {
			return cty.NullVal(node.Type()), nil
		}
		return node, nil
	})
	return cleaned
}

// blockLists adds the paths for listsKey, each after those that lie inside it.
func (b *Body) blockLists(paths []value.Value, at value.Path, object value.Object) []value.Value {
	for _, f := range b.Fields {
		if f.Body == nil {
			continue
		}
		path, held := at.Append(value.Key(f.Name)), object[f.Name]
		inner := path
		if f.isCollection() || held.Kind() == value.KindList {
			inner = path.Append(value.Any())
		}
		f.mapObjects(held, func(nested value.Object) value.Object {
			paths = f.Body.blockLists(paths, inner, nested)
			return nested
		})
		if f.isOne() {
			text := value.String(path.String())
			paths = append(slices.DeleteFunc(paths, func(p value.Value) bool { return p.Text() == text.Text() }), text)
		}
	}
	return paths
}

// State returns the state of a record that was made with this schema.
func (b *Body) State(r Record) (cty.Value, error) {
	exact := r.Private[exactKey]
	var e encoder
	attributes := make(map[string]cty.Value, len(b.Fields))
	for _, f := range b.Fields {
		text := exact.Get(f.Name)
		if text.IsNull() {
			attributes[f.Name] = e.field(value.Keys(f.Name), f, r.Outputs[f.Name])
			continue
		}
		var err error
		if attributes[f.Name], err = ctyjson.Unmarshal([]byte(text.Text()), f.Type); err != nil {
			return cty.NilVal, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	e.refuseStrays(nil, r.Outputs.Value(), b.Type)
	return cty.ObjectVal(attributes), errors.Join(e.problems...)
}

// StateJSON returns the state as OpenTofu would have stored it, less its nulls. It needs no schema.
func (r Record) StateJSON() ([]byte, error) {
	state := r.Outputs.Value()
	for _, text := range r.Private[listsKey].Items() {
		path, err := value.ParsePath(text.Text())
		if err != nil {
			return nil, err
		}
		state = relist(state, path)
	}
	attributes := map[string]json.RawMessage{}
	for name, held := range state.Fields() {
		attributes[name] = held.JSON()
	}
	for name, text := range r.Private[exactKey].Fields() {
		attributes[name] = json.RawMessage(text.Text())
	}
	return json.Marshal(attributes)
}

// relist puts a list in the place of each object, or absence, that a path matches.
func relist(v value.Value, path value.Path) value.Value {
	switch {
	case len(path) == 0 && v.IsNull():
		return value.List()
	case len(path) == 0 && v.Kind() == value.KindObject:
		return value.List(v)
	case len(path) > 0 && v.Kind() == value.KindList:
		items := slices.Clone(v.Items())
		for i, item := range items {
			items[i] = relist(item, path[1:])
		}
		return value.List(items...)
	case len(path) == 0 || v.Kind() != value.KindObject:
		return v
	}
	fields := v.Fields().Clone()
	names := fields.Keys()
	if name, ok := path[0].Key(); ok {
		names = []string{name}
	}
	for _, name := range names {
		if inner := relist(fields[name], path[1:]); !inner.IsNull() {
			fields[name] = inner
		}
	}
	return fields.Value()
}

// Data returns the plugin's private data.
func (r Record) Data() ([]byte, error) {
	return base64.StdEncoding.DecodeString(r.Private[dataKey].Text())
}

// Identity returns the plugin's identity of the object. Its JSON is empty if there is none.
func (r Record) Identity() protocol.Stored {
	version, _ := r.Private[identityVersionKey].Int()
	return protocol.Stored{Version: version, JSON: []byte(r.Private[identityKey].Text())}
}

// Tainted reports whether the object's create failed, so that it must be replaced.
func (r Record) Tainted() bool { return r.Private[taintKey].Bool() }

// Taint marks a record that Body.Record has just returned as that of a failed create.
func (r Record) Taint() { r.Private[taintKey] = value.Bool(true) }

// name returns the text that best names an object: its id, or else its name.
func (r Record) name() (output value.Value, isID bool) {
	if id := r.Outputs["id"]; strings.TrimSpace(id.Text()) != "" {
		return id, true
	}
	return r.Outputs["name"], false
}
