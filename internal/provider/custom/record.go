package custom

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// repair is what an object needs after a create that did not end well.
type repair string

const (
	finish repair = "update"
	remake repair = "replace"
)

// notes are an object's Private.
type notes struct {
	// baseline holds what the service made of our last write of an input, where that differs from
	// what was written: a default, or another spelling. A null stands for a field that Read empties.
	baseline value.Object
	// written lists the paths that the last write had a say in.
	written    []string
	unfinished repair
}

func readNotes(private value.Object) notes {
	n := notes{baseline: value.Object{}, unfinished: repair(private["unfinished"].Text())}
	for name, boxed := range private["baseline"].Fields() {
		n.baseline[name] = boxed.At(value.Path{value.Index(0)})
	}
	for _, path := range private["written"].Items() {
		n.written = append(n.written, path.Text())
	}
	return n
}

func (n notes) private() value.Object {
	var written []value.Value
	for _, path := range n.written {
		written = append(written, value.String(path))
	}
	private := value.Object{"written": value.List(written...)}
	for name, baseline := range n.baseline {
		private = private.With(value.Keys("baseline", name), value.List(baseline)) // state keeps no bare null
	}
	if n.unfinished != "" {
		private["unfinished"] = value.String(string(n.unfinished))
	}
	return private
}

// neverWrote reports whether a path lies in one of a type's fields that the last write did not have.
func (n notes) neverWrote(fields []value.Path, path value.Path) bool {
	return slices.ContainsFunc(fields, func(field value.Path) bool {
		return field.Covers(path) && !slices.Contains(n.written, field.String())
	})
}

// object puts together what state keeps. Its outputs are the inputs, and the output fields of live.
func (s shape) object(inputs, live value.Object, n notes) *provider.Object {
	object := &provider.Object{Inputs: inputs, Outputs: s.join(inputs, live), Private: n.private(), AutoNamed: !s.isNamedAhead()}
	object.ID, object.Identity = s.idOf(object.Outputs)
	if object.ID == provider.SecretID && object.Outputs["id"].IsNull() {
		id, _ := s.idOf(object.Outputs.Value().Reveal().Fields())
		object.Outputs["id"] = value.String(id).Secret()
	}
	if n.unfinished == finish && s.has(wire.Update) {
		object.Problem = "its create did not finish"
	}
	return object
}

// afterWrite returns the object that a write of wanted has left. Before is nil for a create.
func (s shape) afterWrite(wanted, before, live value.Object) *provider.Object {
	n := notes{baseline: value.Object{}}
	for _, path := range s.Paths {
		n.written = append(n.written, path.String())
	}
	for _, f := range s.Fields {
		now := live[f.Name]
		if f.Role != wire.Input || value.Equal(now, wanted[f.Name]) {
			continue
		}
		// An update that has not taken shows as drift. For an unset field, the old value may well be the default.
		if before != nil && value.Equal(now, before[f.Name]) && !wanted[f.Name].IsNull() {
			continue
		}
		n.baseline[f.Name] = now
	}
	return s.object(wanted, live, n)
}

// afterRead returns a stored object with its drift. Baseline is that of its notes, as the struct holds it today.
func (s shape) afterRead(stored *provider.Object, baseline, live value.Object) *provider.Object {
	n, inputs := readNotes(stored.Private), s.pick(live, wire.Input)
	for name := range n.baseline {
		switch {
		case value.Equal(live[name], baseline[name]):
			inputs[name] = stored.Inputs[name]
		case !value.Equal(live[name], stored.Inputs[name]):
			delete(n.baseline, name)
		}
	}
	object := s.object(s.pick(inputs, wire.Input), live, n)
	if object.ID == "" { // the id has gained a part
		object.ID, object.Identity = stored.ID, stored.Identity
	}
	return object
}

// adopted returns an object that was found, and that a program wants with the given inputs.
func (s shape) adopted(wanted, live value.Object, unfinished repair) *provider.Object {
	n := notes{unfinished: unfinished}
	for _, path := range s.Paths {
		if len(wanted.Value().Expand(path)) > 0 {
			n.written = append(n.written, path.String())
		}
	}
	return s.object(s.pick(live, wire.Input), live, n)
}

// recovered returns the object that an interrupted create turns out to have made.
func (s shape) recovered(wanted, live value.Object) *provider.Object {
	isLost := func(f wire.Field) bool { return f.Role == wire.Output && f.Secret && live[f.Name].IsZero() }
	switch {
	case slices.ContainsFunc(s.Fields, isLost): // a key, say, that only the create's reply had
		return s.adopted(wanted, live, remake)
	case s.has(wire.Update):
		return s.adopted(wanted, live, finish)
	}
	return s.adopted(wanted, live, "")
}
