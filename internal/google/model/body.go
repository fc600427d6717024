package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Draft builds the request of one step of an update, from a fresh read.
type Draft struct {
	kind    *Kind
	compare Comparer
	Step    Step
	inputs  value.Object
	live    value.Object // without output-only fields
	Read    value.Object
	Locks   value.Object // the read of the object that the call is addressed to
	// resends is set when an earlier update of the same field failed, so that a value that looks right is sent all the same.
	resends bool
}

// merged returns the live object with the step's edits made, so that whatever the
// program does not set stays as it is. With all, every input counts as edited.
func (d Draft) merged(all bool) value.Object {
	merged := d.live
	for name, input := range d.inputs {
		if path := value.Keys(name); d.kind.Shape.InBody(name) && !d.kind.Names.identifies(path) {
			merged = merged.With(path, d.overlay(path, merged[name], input, all))
		}
	}
	for _, e := range d.Step.Edits {
		if path := wholeList(e.Path); d.kind.Shape.InBody(path.Top()) {
			v := d.inputs.At(path)
			if assumed := d.kind.Rules.Field(path).Assumed; v.IsNull() && assumed != "" && d.kind.Shape.fieldAt(path).Type.Kind == schema.String {
				v = value.String(assumed)
			}
			merged = merged.With(path, v)
		}
	}
	return d.withCreateOnlyAsLive(merged)
}

// withCreateOnlyAsLive puts back the live value of each field that cannot change, but for its mutable parts.
func (d Draft) withCreateOnlyAsLive(merged value.Object) value.Object {
	rules, body := d.kind.Rules, merged
	for _, pattern := range rules.CreateOnly {
		for _, path := range merged.Value().Expand(pattern) {
			body = body.With(path, d.live.At(path))
		}
	}
	for _, pattern := range rules.Mutable {
		for _, path := range slices.Concat(merged.Value().Expand(pattern), d.live.Value().Expand(pattern)) {
			if rules.CreateOnly.Cover(path) && !isCreateOnly(rules, path) && innerSetter(rules, path) == nil {
				body = body.With(path, merged.At(path))
			}
		}
	}
	return body
}

// overlay adds to a live value the inputs that reads leave out: input-only fields
// and zeros. Anything else that it lacks is another step's to set.
func (d Draft) overlay(path value.Path, live, input value.Value, all bool) value.Value {
	switch {
	case d.kind.Rules.Projects.Has(path) && !all:
		return live
	case input.Kind() == value.KindObject && live.Kind() == value.KindObject:
		for key, inner := range input.Fields() {
			live = live.With(value.Keys(key), d.overlay(path.Append(value.Key(key)), live.Get(key), inner, all))
		}
		return live
	case all || !d.kind.readable(path):
		return input
	case live.IsNull() && (d.compare.holds(path, input, live) || d.kind.Shape.fieldAt(path).Flags.Has(schema.Secret)):
		return input
	case input.Kind() == value.KindList && d.compare.holds(path, input, live) && !d.compare.unordered(path):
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

// General builds a call of the general update.
func (d Draft) General(all bool) (transport.Request, error) {
	u := d.kind.Routes.Updater()
	req, err := d.kind.Requests.Request(u.Method, d.compare.At, d.inputs)
	if err != nil {
		return req, err
	}
	merged, paths := d.merged(all), d.touched(u, all)
	body := merged
	if !u.whole {
		body = d.partial(u, merged, paths)
	}
	if u.wrapper == "" && u.Request != d.kind.Shape.Object {
		body = body.Clone()
		maps.DeleteFunc(body, func(name string, _ value.Value) bool { return u.fields.Find(name) == nil })
	}
	body = d.kind.Shape.withLocks(body, u.fields, d.Read)
	if u.wrapper != "" {
		body = d.kind.Shape.withLocks(value.Object{u.wrapper: body.Value()}, d.kind.Shape.Fields(u.Request), d.Read)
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
func (d Draft) partial(u *Updater, merged value.Object, paths []value.Path) value.Object {
	body := value.Object{}
	for _, path := range []value.Path{value.Keys("name"), d.kind.Names.IDPath} {
		if path == nil || d.kind.Shape.Outputs.Find(path.Top()) == nil {
			continue
		}
		// A bare id that the server chose would fail the rule for names.
		if d.kind.Names.IDPath != nil || strings.Contains(d.Read.At(path).Text(), "/") {
			body = body.With(path, d.Read.At(path))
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
		for _, companion := range d.kind.Rules.Update.With {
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

// NewDraft starts the request of a step from a fresh read.
func (u *Update) NewDraft(s Step, read value.Object) Draft {
	d := Draft{kind: u.kind, compare: u.compare, Step: s, inputs: u.New.Inputs, live: u.kind.Requests.copied(read, u.New.Inputs), Read: read,
		Locks: read}
	d.inputs = growth{u.kind}.kept(u.Old.Inputs, u.New.Inputs, read)
	d.resends = updateFailed(u.Old) && slices.ContainsFunc(s.Paths(), storedPaths(u.Old.Private[privateUnfinished]).Overlap)
	return d
}
