package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/coerce"
	"github.com/purlin-iac/purlin/internal/value"
)

func setPaths(setter quirks.Setter) quirks.Paths {
	var paths quirks.Paths
	for _, set := range setter.Sets {
		paths = append(paths, set.Path)
	}
	return paths
}

// Set builds the call of a setter.
func (d Draft) Set(setter *quirks.Setter) (transport.Request, error) {
	if setter.Methods != nil { // the method itself says the value
		return d.Custom(d.kind.Routes.methodFor(setter, d.inputs.At(setter.Sets[0].Path)), nil)
	}
	if setter.On != nil || setter.With != nil { // the call goes to another object, which does not share this one's locks
		d.Locks = nil
	}
	if setter.On != nil {
		return setOn(d, setter)
	}
	req, err := d.Custom(setter.Method, setter.Sets)
	if err != nil {
		return req, err
	}
	return withFixed(d, setter, req)
}

// Custom builds a call of a method other than the general update.
func (d Draft) Custom(name string, sets []quirks.Set) (transport.Request, error) {
	m := d.kind.Routes.Sibling(name)
	if m == nil {
		return transport.Request{}, fmt.Errorf("%s has no method %s for %s", d.kind.API.Module(), name, d.kind.REST.Collection)
	}
	req, err := d.kind.Requests.Request(m, d.compare.At, d.inputs)
	if err != nil {
		return req, err
	}
	merged, body := d.merged(false), d.kind.Shape.withLocks(nil, d.kind.Shape.Fields(m.Request), d.Locks)
	var masked []string
	for _, set := range sets {
		v, edited, err := d.toSet(set, merged)
		if err != nil {
			return req, err
		}
		place, t, inRequest := d.kind.Shape.placeIn(m.Request, set.As)
		switch {
		case set.As == "": // a part of the resource, with a fingerprint of its own
			body = d.kind.Shape.withLocks(v.Fields(), d.kind.Shape.Fields(m.Request), d.Read.At(set.Path).Fields())
		case m.Query.Find(set.As) != nil:
			setQuery(req.Query, set.As, v)
		case !inRequest && !edited: // a field of a newer version
		case !inRequest:
			return req, fmt.Errorf("the method %s of %s takes no %s, which its quirk names", name, d.kind.REST.Collection, set.As)
		case v.IsNull() && edited && len(place) > 1: // a wrapper with nothing in it asks for no change
			body = body.With(place, zeroOf(t))
		default:
			body = body.With(place, inFormOf(t, v))
		}
		if inRequest && (edited || !v.IsNull()) {
			masked = append(masked, set.As)
		}
	}
	if mask := d.kind.Routes.maskAmong(m.Query, ""); mask != nil && m.Request == d.kind.Shape.Object && masked != nil {
		req.Query.Set(mask.Name, strings.Join(masked, ","))
	}
	if m.Request != "" {
		req.Body = body.Value()
	}
	return req, nil
}

// toSet returns the value that a setter sends for a field, and whether this step changes it.
func (d Draft) toSet(set quirks.Set, merged value.Object) (v value.Value, edited bool, err error) {
	path := set.Path
	v = merged.At(path)
	if !d.kind.Shape.InBody(path.Top()) || inList(path) {
		v = d.inputs.At(path)
	}
	edited = slices.ContainsFunc(d.Step.Edits, func(e Edit) bool { return e.Path.Overlaps(path) })
	if edited {
		v = d.kind.Routes.orAssumed(path, v)
	}
	if set.Increase {
		v, err = increase(d, path, v)
	}
	return v, edited, err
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

// inFormOf returns a value as a request's field takes it. One may want an integer as text, where the resource has a number.
func inFormOf(t schema.Type, v value.Value) value.Value {
	if t.Kind == schema.Int && !v.IsNull() {
		v, _ = coerce.ProtoJSON(v, t)
	}
	return v
}
