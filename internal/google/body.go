package google

import (
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// draft builds the request of one step of an update, from a fresh read.
type draft struct {
	comparer
	step   step
	inputs value.Object
	live   value.Object // without output-only fields
	read   value.Object
	locks  value.Object // the read of the object that the call is addressed to
	// resends is set when an earlier update of the same field failed, so that a value that looks right is sent all the same.
	resends bool
}

// merged returns the live object with the step's edits made, so that whatever the
// program does not set stays as it is. With all, every input counts as edited.
func (d draft) merged(all bool) value.Object {
	merged := d.live
	for name, input := range d.inputs {
		if path := value.Keys(name); d.inBody(name) && !d.identifies(path) {
			merged = merged.With(path, d.overlay(path, merged[name], input, all))
		}
	}
	for _, e := range d.step.edits {
		if path := wholeList(e.Path); d.inBody(path.Top()) {
			v := d.inputs.At(path)
			if assumed := d.rules.Field(path).Assumed; v.IsNull() && assumed != "" && d.fieldAt(path).Type.Kind == schema.String {
				v = value.String(assumed)
			}
			merged = merged.With(path, v)
		}
	}
	for _, pattern := range d.rules.CreateOnly {
		for _, path := range merged.Value().Expand(pattern) {
			merged = merged.With(path, d.live.At(path))
		}
	}
	return merged
}

// copied returns the part of a read that a write sends back.
func (k *kind) copied(read, inputs value.Object) value.Object {
	live := k.prune(read.Value(), schema.Type{Kind: schema.Struct, Ref: k.object}, noRequest)
	for _, pattern := range k.rules.Update.Omit {
		for _, path := range slices.Backward(live.Expand(pattern)) {
			if inputs.At(path).IsNull() {
				live = live.With(path, value.Value{})
			}
		}
	}
	return live.Fields()
}

// overlay adds to a live value the inputs that reads leave out: input-only fields
// and zeros. Anything else that it lacks is another step's to set.
func (d draft) overlay(path value.Path, live, input value.Value, all bool) value.Value {
	switch {
	case d.rules.Projects.Has(path) && !all:
		return live
	case input.Kind() == value.KindObject && live.Kind() == value.KindObject:
		for key, inner := range input.Fields() {
			live = live.With(value.Keys(key), d.overlay(path.Append(value.Key(key)), live.Get(key), inner, all))
		}
		return live
	case all || !d.readable(path) || live.IsNull() && (d.holds(path, input, live) || d.fieldAt(path).Flags.Has(schema.Secret)):
		return input
	case input.Kind() == value.KindList && d.holds(path, input, live) && !d.unordered(path):
		for i, item := range input.Items() {
			step := value.Path{value.Index(i)}
			live = live.With(step, d.overlay(path.Append(step...), live.At(step), item, false))
		}
	}
	return live
}

// wholeList cuts a path at its first index, since a list is always sent whole.
func wholeList(path value.Path) value.Path {
	for i, step := range path {
		if _, ok := step.Index(); ok {
			return path[:i]
		}
	}
	return path
}

// general builds a call of the general update.
func (d draft) general(all bool) (transport.Request, error) {
	u := d.updater()
	req, err := d.request(u.Method, d.at, d.inputs)
	if err != nil {
		return req, err
	}
	merged, paths := d.merged(all), d.touched(u, all)
	body := merged
	if !u.whole {
		body = d.partial(u, merged, paths)
	}
	if u.wrapper == "" && u.Request != d.object {
		body = body.Clone()
		maps.DeleteFunc(body, func(name string, _ value.Value) bool { return u.fields.Find(name) == nil })
	}
	body = d.withLocks(body, u.fields, d.read)
	if u.wrapper != "" {
		body = d.withLocks(value.Object{u.wrapper: body.Value()}, d.fields(u.Request), d.read)
	}
	if u.mask != nil {
		mask, err := d.mask(paths, u.mask)
		if err != nil {
			return req, err
		}
		if u.Query.Find(u.mask.Name) != nil {
			setQuery(req.Query, u.mask.Name, mask)
		} else {
			body[u.mask.Name] = mask
		}
	}
	req.Body = body.Value()
	return req, nil
}

// partial returns a body with just the given paths. Without a mask it is a merge
// patch, in which null removes.
func (d draft) partial(u *updater, merged value.Object, paths []value.Path) value.Object {
	body := value.Object{}
	for _, path := range []value.Path{value.Keys("name"), d.idPath} {
		// A bare id that the server chose would fail the rule for names.
		if path != nil && d.outputs.Find(path.Top()) != nil && (d.idPath != nil || strings.Contains(d.read.At(path).Text(), "/")) {
			body = body.With(path, d.read.At(path))
		}
	}
	for _, path := range paths {
		v := merged.At(path)
		if v.IsNull() {
			if u.mask == nil {
				body = withNull(body, path)
			}
			continue
		}
		body = body.With(path, v)
		for _, companion := range d.rules.Update.With {
			if companion.Top() == path.Top() {
				body = body.With(companion, merged.At(companion))
			}
		}
	}
	return body
}

func withNull(object value.Object, path value.Path) value.Object {
	var inner value.Value
	if len(path) > 1 {
		inner = withNull(object[path.Top()].Fields(), path[1:]).Value()
	}
	object = object.Clone()
	object[path.Top()] = inner
	return object
}

// withLocks copies a read's etags and fingerprints into a body, wherever it has a place for them.
func (k *kind) withLocks(body value.Object, fields schema.Fields, read value.Object) value.Object {
	body = body.Clone()
	for _, f := range fields {
		switch inner := body[f.Name]; {
		case read[f.Name].IsNull():
		case f.Flags.Has(schema.Lock):
			body[f.Name] = read[f.Name]
		case f.Type.Kind == schema.Struct && inner.Kind() == value.KindObject:
			body[f.Name] = k.withLocks(inner.Fields(), k.fields(f.Type.Ref), read[f.Name].Fields()).Value().SecretIf(inner.IsSecret())
		}
	}
	return body
}
