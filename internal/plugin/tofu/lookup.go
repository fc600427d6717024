package tofu

import (
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Lookup implements provider.Provider. The id is the one that `tofu import` takes.
func (h *hosted) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	return h.lookup(ctx, req, cty.NilVal)
}

// lookup goes by the identity if the request has no id.
func (h *hosted) lookup(ctx context.Context, req provider.LookupRequest, identity cty.Value) (*provider.Object, error) {
	k, err := h.resource(req.URN.Type())
	if err != nil {
		return nil, err
	}
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	var like value.Object
	if req.Like != nil {
		like = req.Like.Inputs
	}
	report := h.report(k, like)
	imported, err := h.client.Import(ctx, k.schema, req.ID, identity)
	switch {
	case err != nil:
		return nil, report.error(err)
	case len(imported.Objects) > 1:
		return nil, &diag.Error{Cause: fmt.Errorf("the id names %d objects", len(imported.Objects)), Next: "give an id that names one"}
	case len(imported.Objects) == 0 || imported.Objects[0].State.IsNull():
		return nil, nil
	}
	h.warn(req.URN.Label(), report.warnings(imported.Warnings))
	live, err := h.refresh(ctx, k, req.URN, imported.Objects[0], report)
	if err != nil || live.State.IsNull() {
		return nil, err
	}
	object, err := h.objectOf(k, req.URN, live, req.Like, like)
	if err != nil {
		return nil, err
	}
	h.memory.upgraded.put(req.URN, true) // no run has validated its inputs
	if req.Like != nil {
		if limits := like["timeouts"]; !limits.HasUnknown() && object.Outputs["timeouts"].IsZero() {
			object.Outputs = object.Outputs.With(value.Keys("timeouts"), limits) // they exist in state only
		}
		object.Inputs = k.body.InputsLike(like, object.Outputs)
	} else {
		object.Inputs = importer{h, k, object}.inputs(ctx)
	}
	return object, nil
}

// importer looks for inputs that plan no change to an object. The schema alone cannot tell: it has no defaults, and does not
// say which fields exclude each other. So it starts from the fewest, and lets the plugin's validation and plans correct them.
type importer struct {
	host   *hosted
	kind   *kind
	object *provider.Object
}

// mostRounds bounds the corrections, each of which costs two calls.
const mostRounds = 30

// inputs returns the best that it finds. If those do plan a change, the next plan shows it.
func (im importer) inputs(ctx context.Context) value.Object {
	inputs := im.kind.body.LeastInputs(im.object.Outputs)
	refused := map[string]bool{}
	for range mostRounds {
		next := im.correct(ctx, inputs, refused)
		if value.Equal(next.Value(), inputs.Value()) {
			break
		}
		inputs = next
	}
	return inputs
}

func (im importer) correct(ctx context.Context, inputs value.Object, refused map[string]bool) value.Object {
	body, outputs := im.kind.body, im.object.Outputs
	d, err := im.kind.declare(inputs)
	if err != nil {
		return inputs
	}
	_, err = im.host.client.ValidateResource(ctx, im.kind.schema, d.config)
	if diagnostics, ok := errors.AsType[protocol.Errors](err); ok {
		return im.mend(inputs, diagnostics, refused)
	}
	p, err := im.host.askPlan(ctx, im.kind, d, im.object)
	if err != nil {
		return inputs
	}
	for _, change := range p.changes(im.kind, outputs, p.outputs) {
		if !refused[change.Path.String()] {
			inputs = body.Pin(inputs, outputs, change.Path)
		}
	}
	return inputs
}

// mend deals with one field that the plugin has refused: it takes it out, or puts it in if it was missing.
// Of two fields that exclude each other both are refused, and one must stay.
func (im importer) mend(inputs value.Object, diagnostics protocol.Errors, refused map[string]bool) value.Object {
	body := im.kind.body
	for _, diagnostic := range diagnostics {
		path := body.Path(diagnostic.Path)
		if len(path) == 0 || refused[path.String()] {
			continue
		}
		mended := body.Pin(inputs, im.object.Outputs, path)
		if !inputs.At(path).IsNull() {
			mended, refused[path.String()] = inputs.With(path, value.Value{}), true
		}
		if _, err := im.kind.declare(mended); err == nil && !value.Equal(mended.Value(), inputs.Value()) {
			return mended
		}
	}
	return inputs
}
