package pulumi

import (
	"context"
	"maps"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Plan implements provider.Provider. It is always inexact, since Pulumi holds no plugin to its previews.
func (p *hosted) Plan(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	if req.New == nil {
		if p.rules.holdsData(req.URN.Type()) {
			return provider.Plan{Destroys: provider.OwnData}, nil
		}
		return provider.Plan{}, nil
	}
	options := optionsOf(req.URN, req.New)
	s, err := p.session(ctx, options.Package, p.plain)
	if err != nil {
		return provider.Plan{}, err
	}
	result := provider.Plan{Inexact: true}
	if req.Old != nil {
		if result, err = p.planUpdate(ctx, s, req, options); err != nil || !req.InPlace(result.Changes) {
			return result, err
		}
	}
	if req.Effort == provider.ChangesOnly || !s.Configured || !s.Accepts.Previews {
		return result, nil
	}
	result.Outputs, err = s.preview(ctx, provider.Mutation{URN: req.URN, Old: req.Old, New: req.New})
	return result, err
}

func (p *hosted) planUpdate(ctx context.Context, s *session, req provider.PlanRequest, options Options) (provider.Plan, error) {
	result := provider.Plan{Inexact: true}
	if !s.Configured {
		result.Changes = changesOf(nil, req.Old, req.New.Inputs)
		for i := range result.Changes {
			result.Changes[i].Replace = result.Changes[i].New.HasUnknown() // only the plugin can rule that out
		}
		return result, nil
	}
	result.Restated = carried(req.New.Private, req.Old)
	moved, err := p.hasMoved(ctx, s, req.Old)
	if err != nil {
		return result, err
	}
	if moved {
		change := value.Change{Path: value.Keys("(provider)"), Old: req.Old.Private[settingsField], New: p.plain.Value()}
		result.Changes = []provider.Change{{Change: change, Replace: true, Note: "the provider's settings put it elsewhere"}}
		return result, nil
	}
	reply, err := askOnce(ctx, &s.diffs, s.Client.Diff, &pulumirpc.DiffRequest{
		Id: idOf(req.Old), Urn: string(req.URN), Name: req.URN.Name(), Type: req.URN.Type(), IgnoreChanges: options.IgnoreChanges,
		Olds: s.encode(req.Old.Outputs), OldInputs: s.encode(req.Old.Inputs), News: s.encode(req.New.Inputs),
	})
	if err != nil && !isUnimplemented(err) {
		return result, s.Explain(err, req.Old.Inputs, req.Old.Outputs, req.New.Inputs)
	}
	result.Changes = changesOf(reply, req.Old, req.New.Inputs)
	if reply.GetDeleteBeforeReplace() {
		result.Clash = "its provider says that the two cannot exist side by side"
	}
	if req.InPlace(result.Changes) {
		result.Outputs = value.Object{}
		for _, name := range reply.GetStables() {
			result.Outputs[name] = req.Old.Outputs[name]
		}
	}
	return result, nil
}

// carried returns a new Private, with what was learned of the object before.
func carried(private value.Object, old *provider.Object) value.Object {
	if old == nil || !old.Private[unreadField].Bool() {
		return private
	}
	return private.With(value.Keys(unreadField), value.Bool(true))
}

// preview asks what a create or an update would give.
func (s *session) preview(ctx context.Context, m provider.Mutation) (value.Object, error) {
	var reply interface{ GetProperties() *structpb.Struct }
	var err error
	if m.Old == nil {
		reply, err = s.Client.Create(ctx, s.createRequest(m, true))
	} else {
		reply, err = s.Client.Update(ctx, s.updateRequest(m, true))
	}
	if err != nil {
		return nil, s.Explain(err, treesOf(m)...)
	}
	outputs, err := s.outputs(reply.GetProperties(), m.New, m.Old)
	maps.DeleteFunc(outputs, func(_ string, output value.Value) bool { return output.IsNull() })
	return outputs, err
}

// outputs decodes an object's outputs, with every mark that its inputs, its options and its earlier outputs call for.
func (s *session) outputs(properties *structpb.Struct, of, earlier *provider.Object) (value.Object, error) {
	models := []value.Object{of.Inputs}
	if earlier != nil && !s.Accepts.Secrets {
		models = append(models, earlier.Outputs)
	}
	outputs, err := s.decode(properties, models...)
	for _, name := range of.Private[secretsField].Items() {
		if output := outputs[name.Text()]; !output.IsNull() {
			outputs[name.Text()] = output.Secret()
		}
	}
	return outputs, err
}
