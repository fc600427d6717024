package google

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func setPaths(setter quirks.Setter) quirks.Paths {
	var paths quirks.Paths
	for _, set := range setter.Sets {
		paths = append(paths, set.Path)
	}
	return paths
}

// offers reports whether this version of the API has a setter's methods.
func (k *kind) offers(setter quirks.Setter) bool {
	names := append(slices.Collect(maps.Values(setter.Methods)), setter.Method)
	return !slices.ContainsFunc(names, func(name string) bool { return name != "" && k.sibling(name) == nil })
}

// methodFor returns the name of the method that sets a value, or "" if none does.
func (k *kind) methodFor(setter *quirks.Setter, v value.Value) string {
	return cmp.Or(setter.Method, setter.Methods[k.orAssumed(setter.Sets[0].Path, v).Text()])
}

// orAssumed returns v or, if it is unset, what a setter must send to unset it.
func (k *kind) orAssumed(path value.Path, v value.Value) value.Value {
	assumed, t := k.rules.Field(path).Assumed, k.fieldAt(path).Type
	switch {
	case !v.IsNull():
	case t.Kind == schema.Bool:
		return value.Bool(assumed == "true")
	case assumed != "":
		v, _ = scalar(value.String(assumed), t)
	}
	return v
}

// set builds the call of a setter.
func (d draft) set(setter *quirks.Setter) (transport.Request, error) {
	if setter.Methods != nil { // the method itself says the value
		return d.custom(d.methodFor(setter, d.inputs.At(setter.Sets[0].Path)), nil)
	}
	return d.custom(setter.Method, setter.Sets)
}

// custom builds a call of a method other than the general update.
func (d draft) custom(name string, sets []quirks.Set) (transport.Request, error) {
	m := d.sibling(name)
	if m == nil {
		return transport.Request{}, fmt.Errorf("%s has no method %s for %s", d.api.Module(), name, d.rest.Collection)
	}
	req, err := d.request(m, d.at, d.inputs)
	if err != nil {
		return req, err
	}
	merged, body := d.merged(false), d.withLocks(nil, d.fields(m.Request), d.locks)
	var masked []string
	for _, set := range sets {
		v, edited := d.toSet(set.Path, merged)
		place, t, inRequest := d.placeIn(m.Request, set.As)
		switch {
		case set.As == "": // a part of the resource, with a fingerprint of its own
			body = d.withLocks(v.Fields(), d.fields(m.Request), d.read.At(set.Path).Fields())
		case m.Query.Find(set.As) != nil:
			setQuery(req.Query, set.As, v)
		case !inRequest && !edited: // a field of a newer version
		case !inRequest:
			return req, fmt.Errorf("the method %s of %s takes no %s, which its quirk names", name, d.rest.Collection, set.As)
		case v.IsNull() && edited && len(place) > 1: // a wrapper with nothing in it asks for no change
			body = body.With(place, zeroOf(t))
		case t.Kind == schema.Int && !v.IsNull():
			v, _ = integer(v, t.Format)
			fallthrough
		default:
			body = body.With(place, v)
		}
		if inRequest && (edited || !v.IsNull()) {
			masked = append(masked, set.As)
		}
	}
	if mask := maskAmong(m.Query, ""); mask != nil && m.Request == d.object && masked != nil {
		req.Query.Set(mask.Name, strings.Join(masked, ","))
	}
	if m.Request != "" {
		req.Body = body.Value()
	}
	return req, nil
}

// toSet returns the value that a setter sends for a field, and whether this step changes it.
func (d draft) toSet(path value.Path, merged value.Object) (v value.Value, edited bool) {
	if v = merged.At(path); !d.inBody(path.Top()) {
		v = d.inputs.At(path)
	}
	if edited = slices.ContainsFunc(d.step.edits, func(e edit) bool { return e.Path.Overlaps(path) }); edited {
		v = d.orAssumed(path, v)
	}
	return v, edited
}

// placeIn follows a path into a type of request.
func (k *kind) placeIn(request, text string) (path value.Path, t schema.Type, ok bool) {
	path, err := value.ParsePath(text)
	t = schema.Type{Kind: schema.Struct, Ref: request}
	for _, step := range path {
		if key, _ := step.Key(); t.Kind == schema.Struct && k.fields(t.Ref).Find(key) == nil {
			return nil, t, false
		}
		t = k.child(t, step).Type
	}
	return path, t, err == nil && len(path) > 0
}

func zeroOf(t schema.Type) value.Value {
	switch t.Kind {
	case schema.Struct, schema.Map:
		return value.Object{}.Value()
	case schema.List:
		return value.List()
	case schema.Int, schema.Float:
		return value.Int(0)
	}
	if t.Enum != nil {
		return value.String(t.Enum[0])
	}
	return value.String("")
}
