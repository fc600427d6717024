package google

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// logging lets the debug log show the calls about a resource if neither its type
// nor any of its versions has a secret, so that state keeps it in clear too.
func (s *shared) logging(ctx context.Context, resource urn.URN, versions ...*provider.Object) context.Context {
	if s.Log == nil {
		return ctx
	}
	k, err := s.kind(resource.Type())
	if err != nil || slices.ContainsFunc(versions, holdsSecret) || k.hasSecretField(slices.Concat(k.args, k.outputs), map[string]bool{}) {
		return ctx
	}
	return httplog.Show(ctx, httplog.Request|httplog.Reply)
}

func holdsSecret(object *provider.Object) bool {
	return object != nil && value.List(object.Inputs.Value(), object.Outputs.Value(), object.Private.Value()).HasSecret()
}

func (k *kind) hasSecretField(fields schema.Fields, seen map[string]bool) bool {
	return slices.ContainsFunc(fields, func(f schema.Field) bool {
		t := f.Type.Innermost()
		first := !seen[t.Ref]
		seen[t.Ref] = true
		return f.Flags.Has(schema.Secret) || first && k.hasSecretField(k.fields(t.Ref), seen)
	})
}
