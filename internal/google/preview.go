package google

import (
	"context"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Preview implements provider.Provider.
func (c *cloud) Preview(ctx context.Context, req provider.PreviewRequest) (provider.Preview, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return provider.Preview{}, err
	}
	inputs := req.New.Inputs
	at := k.addressIn(inputs)
	if req.Old != nil {
		return provider.Preview{Outputs: c.comparer(ctx, k, at).afterUpdate(*req.Old, inputs)}, nil
	}
	if _, named := k.nameAt(at); named && !req.Vacating && !req.Quick && !c.offline {
		live, err := c.get(ctx, k, at, nil)
		if live != nil {
			return provider.Preview{}, &provider.ExistsError{ID: k.id(at, live)}
		}
		// The same plan may make the project, enable the API or grant the right.
		if code := transport.Code(err); err != nil && code != http.StatusForbidden && code != http.StatusBadRequest {
			return provider.Preview{}, err
		}
	}
	return provider.Preview{Outputs: k.afterCreate(at, inputs)}, nil
}

// arguments returns the inputs that are outputs as they stand, since no read has such a field.
func (k *kind) arguments(inputs value.Object) value.Object {
	outputs := value.Object{}
	for name, input := range inputs {
		if k.outputs.Find(name) == nil {
			outputs[name] = input
		}
	}
	return outputs
}

func (k *kind) afterCreate(at address, inputs value.Object) value.Object {
	outputs := k.arguments(inputs)
	if k.rest.IDStyle == schema.IDInBody && len(k.idPath) == 1 {
		outputs = outputs.With(k.idPath, inputs.At(k.idPath))
	}
	if link := k.link(at); link != "" {
		outputs["selfLink"] = value.String(link)
	}
	return outputs
}

func (c comparer) afterUpdate(old provider.Object, inputs value.Object) value.Object {
	edits := c.edits(old, inputs)
	outputs := c.arguments(inputs)
	calls := old.Problem != "" || slices.ContainsFunc(edits, func(e edit) bool { return e.route.way != noCall })
	for _, f := range c.outputs {
		path := value.Keys(f.Name)
		live, input := old.Outputs[f.Name], inputs[f.Name]
		touched := slices.ContainsFunc(edits, func(e edit) bool { return e.Path.Top() == f.Name })
		switch {
		case !calls || !touched && (c.rules.Stable.Has(path) || c.identifies(path)):
			outputs = outputs.With(path, live)
		case !input.IsNull() && c.readable(path) && old.Problem == "" && !c.staged(inputs) && !c.staged(old.Inputs):
			if predicted := c.predict(path, input, live, edits); !predicted.IsUnknown() {
				outputs[f.Name] = predicted.SecretLike(input).SecretLike(live)
			}
		}
	}
	return outputs
}

// predict returns what a read will show for an input, unknown wherever the service has a say.
func (c comparer) predict(path value.Path, input, live value.Value, edits []edit) value.Value {
	t := c.fieldAt(path).Type
	touched := slices.ContainsFunc(edits, func(e edit) bool { return e.Path.Overlaps(path) })
	plain := t.Elem == nil || t.Elem.Kind != schema.Struct && t.Elem.Elem == nil
	switch {
	case input.IsNull() || input.IsUnknown() || !c.readable(path):
	case t.Kind == schema.Struct:
		predicted := value.Object{}
		for _, f := range c.fields(t.Ref) {
			predicted[f.Name] = c.predict(path.Append(value.Key(f.Name)), input.Get(f.Name), live.Get(f.Name), edits)
		}
		if live.Kind() == value.KindObject {
			return predicted.Value()
		}
	case !plain:
	case !touched:
		if !live.IsNull() {
			return live
		}
	case t.Kind == schema.Map && c.rules.Echoed.Cover(path) && !input.IsZero():
		for _, e := range edits {
			if path.Covers(e.Path) {
				live = live.With(e.Path[len(path):], e.New)
			}
		}
		return live
	case t.Elem == nil && !c.isZero(path, input) && (t.Kind == schema.Bool || c.rules.Echoed.Cover(path)):
		return input
	}
	return value.Unknown()
}
