package kubernetes

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// logging lets the debug log show an apply that is free of secrets. Anyone may have
// put a secret into an object that exists, so a reply is shown only for a create, and
// a patch, which sends back values that it took, never.
func (s *subject) logging(ctx context.Context, body value.Value) context.Context {
	if s.provider.opts.Log == nil || s.patch || s.shape.api == nil || s.inputs.Value().HasSecret() || body.HasSecret() ||
		len(s.provider.neighbours.secrets(s.addr.identity())) > 0 ||
		slices.ContainsFunc(s.shape.object().Fields, func(f schema.Field) bool { return f.Flags.Has(schema.Secret) }) {
		return ctx
	}
	if body.Get("metadata", "resourceVersion").Text() == impossibleVersion {
		return httplog.Show(ctx, httplog.Request|httplog.Reply)
	}
	return httplog.Show(ctx, httplog.Request)
}
