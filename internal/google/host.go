package google

import (
	"context"
	"time"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Host lends a provider's connection and settings to package lifecycle.
type Host struct{ cloud *cloud }

// NewHosts is New for a caller that adds lifecycles of its own.
func NewHosts(options Options) func(provider.Config) (Host, error) {
	configure := New(options)
	return func(config provider.Config) (Host, error) {
		p, err := configure(config)
		if err != nil {
			return Host{}, err
		}
		return Host{p.(*cloud)}, nil
	}
}

// Plain returns the provider of plain types.
func (h Host) Plain() provider.Legacy { return h.cloud }

// Client returns the client, with its credentials, limits and log.
func (h Host) Client() *transport.Client { return h.cloud.client }

// Offline reports whether this is a preview that does not know the credentials yet.
func (h Host) Offline() bool { return h.cloud.offline }

// Default returns the configured value for an argument, which may be null or unknown.
func (h Host) Default(argument string) value.Value { return h.cloud.settings[settingFor(argument)] }

// Retrying paces the tries of one call.
func (h Host) Retrying(status func(string)) *transport.Backoff { return h.cloud.retrying(status) }

// Pages returns the pages of a list, as the client does.
func (h Host) Pages(ctx context.Context, req transport.Request) ([]value.Value, error) {
	return h.cloud.client.Pages(ctx, req, func() *transport.Backoff { return h.cloud.retrying(nil) })
}

// Polling paces a wait. A budget of 0 leaves the end to the context.
func (h Host) Polling(budget time.Duration) *transport.Backoff { return h.cloud.polling(budget) }

// SameProject reports whether two ids or numbers are of one project.
func (h Host) SameProject(ctx context.Context, a, b string) bool {
	return h.cloud.comparer(ctx, nil, nil).sameProject(a, b)
}

// Coerce checks inputs against a type's arguments, and puts them in wire form.
func Coerce(api *schema.API, resource *schema.Resource, inputs value.Object) (value.Object, error) {
	c := coercer{kind: bareKind(api, resource)}
	coerced := c.structure(nil, inputs.Value(), c.args, c.outputs)
	return coerced, c.err()
}

// MarkSecrets marks the fields of a read that its schema calls secret.
func MarkSecrets(api *schema.API, resource *schema.Resource, live value.Object) value.Object {
	return bareKind(api, resource).markSecrets(live)
}

func bareKind(api *schema.API, r *schema.Resource) *kind {
	return &kind{api: api, rest: r.REST, name: r.Name, args: r.Args, object: r.Object, outputs: api.Objects[r.Object].Fields, rules: &quirks.Rules{}}
}
