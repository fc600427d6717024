package model

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// AfterCreate returns the outputs that are certain before a create.
func (k *Kind) AfterCreate(at Address, inputs value.Object) value.Object {
	outputs := k.Shape.arguments(inputs)
	if k.REST.IDStyle == schema.IDInBody && len(k.Names.IDPath) == 1 {
		outputs = outputs.With(k.Names.IDPath, inputs.At(k.Names.IDPath))
	}
	if link := k.Names.link(at); link != "" {
		outputs["selfLink"] = value.String(link)
	}
	return outputs
}

// AfterUpdate returns the outputs that are certain before an update.
func (d Differ) AfterUpdate(old provider.Object, inputs value.Object) value.Object {
	edits := d.Edits(old, inputs)
	outputs := d.kind.Shape.arguments(inputs)
	calls := old.Problem != "" || slices.ContainsFunc(edits, func(e Edit) bool { return e.Route.way != noCall })
	for _, f := range d.kind.Shape.Outputs {
		path := value.Keys(f.Name)
		live, input := old.Outputs[f.Name], inputs[f.Name]
		touched := slices.ContainsFunc(edits, func(e Edit) bool { return e.Path.Top() == f.Name })
		switch {
		case !calls || !touched && d.survives(path, edits):
			outputs = outputs.With(path, live)
		case !input.IsNull() && d.kind.readable(path) && old.Problem == "" && !d.kind.Routes.Staged(inputs) && !d.kind.Routes.Staged(old.Inputs):
			if predicted := d.predict(path, input, live, edits); !predicted.IsUnknown() {
				outputs[f.Name] = predicted.SecretLike(input).SecretLike(live)
			}
		}
	}
	return outputs
}

// survives reports whether an output keeps its value through edits of other fields.
func (d Differ) survives(output value.Path, edits []Edit) bool {
	if inputs, known := d.kind.Rules.Follows[output.Top()]; known {
		return !slices.ContainsFunc(edits, func(e Edit) bool { return slices.ContainsFunc(inputs, e.Path.Overlaps) })
	}
	return d.kind.Rules.Stable.Has(output) || d.kind.Names.identifies(output)
}

// predict returns what a read will show for an input, unknown wherever the service has a say.
func (d Differ) predict(path value.Path, input, live value.Value, edits []Edit) value.Value {
	t := d.kind.Shape.fieldAt(path).Type
	touched := slices.ContainsFunc(edits, func(e Edit) bool { return e.Path.Overlaps(path) })
	plain := t.Elem == nil || t.Elem.Kind != schema.Struct && t.Elem.Elem == nil
	switch {
	case input.IsNull() || input.IsUnknown() || !d.kind.readable(path):
	case t.Kind == schema.Struct:
		return d.predictFields(path, input, live, edits)
	case !plain:
	case !touched:
		if !live.IsNull() {
			return live
		}
	case t.Kind == schema.Map && d.kind.Rules.Echoed.Cover(path) && !input.IsZero():
		for _, e := range edits {
			if path.Covers(e.Path) {
				live = live.With(e.Path[len(path):], e.New)
			}
		}
		return live
	case t.Elem == nil && !d.kind.Shape.isZero(path, input) && (t.Kind == schema.Bool || d.kind.Rules.Echoed.Cover(path)):
		return input
	}
	return value.Unknown()
}

func (d Differ) predictFields(path value.Path, input, live value.Value, edits []Edit) value.Value {
	if live.Kind() != value.KindObject {
		return value.Unknown()
	}
	predicted := value.Object{}
	for _, f := range d.kind.Shape.Fields(d.kind.Shape.fieldAt(path).Type.Ref) {
		predicted[f.Name] = d.predict(path.Append(value.Key(f.Name)), input.Get(f.Name), live.Get(f.Name), edits)
	}
	return predicted.Value()
}
