package tofu

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Foreign is an object as a Terraform state holds it.
type Foreign struct {
	State, Identity protocol.Stored
	Private         []byte
	// Marked has the attributes of State, with marks on those that the configuration made sensitive.
	Marked value.Object
}

// Carrier takes objects over from a Terraform state. Every hosted provider is one.
type Carrier interface {
	// Configure gives the plugin its settings.
	Configure(ctx context.Context) error
	// Carry returns the object as it is now, with inputs that plan no change, or nil if it is gone.
	// Unlike an import it keeps what exists in state alone, such as a generated password.
	Carry(ctx context.Context, u urn.URN, foreign Foreign) (*provider.Object, error)
}

// ErrUnread is in the error of a Carry whose read has failed, for which the provider's settings may be to blame.
var ErrUnread = errors.New("it cannot be read")

// Configure implements Carrier.
func (h *hosted) Configure(ctx context.Context) error { return h.ready(ctx) }

// Carry implements Carrier.
func (h *hosted) Carry(ctx context.Context, u urn.URN, foreign Foreign) (*provider.Object, error) {
	k, err := h.resource(u.Type())
	if err != nil {
		return nil, err
	}
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	stored, err := h.upgradeForeign(ctx, k, foreign)
	if err != nil {
		return nil, err
	}
	known := model.MarkFromState(k.body.Outputs(stored.State), foreign.Marked)
	live, err := h.refresh(ctx, k, u, stored, h.report(k, known, foreign.Marked))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnread, err)
	}
	if live.State.IsNull() {
		return nil, nil
	}
	object, err := h.objectOf(k, u, live, nil, known)
	if err != nil {
		return nil, err
	}
	found := importer{h, k, object}.inputs(ctx)
	if better := h.asWritten(ctx, k, found, object.Outputs); !value.Equal(better.Value(), found.Value()) {
		object.Inputs = model.MarkLike(better, object.Outputs)
		if h.checkUnchanged(ctx, k, object) == nil {
			return object, nil
		}
	}
	object.Inputs = model.MarkLike(found, object.Outputs)
	return object, h.checkUnchanged(ctx, k, object)
}

// namingFields say what an object is called and where it is. A provider may choose them, but people mostly have.
var namingFields = []string{"name", "region", "zone", "location"}

// asWritten brings inputs closer to what a person wrote, by planning a create without their optional scalars. What that
// chooses anyway is left out. What it chooses otherwise is put in: an update would keep that unasked, but a replacement would not.
func (h *hosted) asWritten(ctx context.Context, k *kind, inputs, outputs value.Object) value.Object {
	bare := inputs.Clone()
	maps.DeleteFunc(bare, func(name string, _ value.Value) bool {
		f := k.body.Field(name)
		return !f.Required && f.Type.IsPrimitiveType()
	})
	d, err := k.declare(bare)
	if err != nil {
		return inputs
	}
	if _, err := h.client.ValidateResource(ctx, k.schema, d.config); err != nil { // a plugin may crash on what it has not accepted
		if d, err = k.declare(inputs); err != nil {
			return inputs
		}
		bare = inputs
	}
	create, err := h.askPlan(ctx, k, d, nil)
	if err != nil {
		return inputs
	}
	inputs = inputs.Clone()
	maps.DeleteFunc(inputs, func(name string, input value.Value) bool {
		return bare[name].IsNull() && value.Equal(input, create.outputs[name])
	})
	for _, change := range value.Diff(outputs.Value(), create.outputs.Value()) {
		isOwnChoice := !change.New.IsNull() && !change.New.HasUnknown()
		if isOwnChoice || slices.Contains(namingFields, change.Path.String()) && !change.Old.IsZero() {
			inputs = k.body.Pin(inputs, outputs, change.Path)
		}
	}
	return inputs
}

func (h *hosted) upgradeForeign(ctx context.Context, k *kind, foreign Foreign) (stored protocol.Object, err error) {
	if foreign.State.Version > k.schema.Version {
		return stored, h.refuseNewerForeign()
	}
	report := h.report(k, foreign.Marked)
	stored = protocol.Object{Private: foreign.Private, Identity: cty.NilVal}
	if stored.State, _, err = h.client.UpgradeState(ctx, k.schema, foreign.State); err != nil {
		return stored, report.error(err)
	}
	if k.schema.Identity == nil || len(foreign.Identity.JSON) == 0 {
		return stored, nil
	}
	if foreign.Identity.Version > k.schema.Identity.Version {
		return stored, h.refuseNewerForeign()
	}
	stored.Identity, err = h.identityFrom(ctx, k, foreign.Identity)
	return stored, report.error(err)
}

func (h *hosted) refuseNewerForeign() error {
	return &diag.Error{
		Cause: fmt.Errorf("a later version of the provider %s than %s has stored it", h.opts.Source, h.opts.Version),
		Next:  "use the version that Terraform does",
	}
}

// checkUnchanged fails unless the plugin accepts an object's inputs, and plans no change for them.
func (h *hosted) checkUnchanged(ctx context.Context, k *kind, object *provider.Object) error {
	d, err := k.declare(object.Inputs)
	if err != nil {
		return err
	}
	if _, err := h.client.ValidateResource(ctx, k.schema, d.config); err != nil {
		return h.report(k, object.Outputs).error(err)
	}
	p, err := h.askPlan(ctx, k, d, object)
	if err != nil {
		return err
	}
	var paths []string
	for _, change := range p.changes(k, object.Outputs, p.outputs) {
		paths = append(paths, change.Path.String())
	}
	if len(paths) == 0 {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("its provider plans a change to %s, whatever it is given", strings.Join(paths, ", ")),
		Next:  "apply with Terraform until its plan is empty, and run this again",
	}
}
